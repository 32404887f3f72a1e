from django.urls import include, path

from classroom.gate.urls import desk_patterns, team_patterns
from classroom.people.views import sign_in
from classroom.safety.views import alert_address

urlpatterns = [
    path("", sign_in.sign_in, name="sign-in"),
    path("join/<slug:token>/", sign_in.join, name="join"),
    path("sign-out/", sign_in.sign_out, name="sign-out"),
    path("team/", include((team_patterns, "team"))),
    path("admin/alert-address/", alert_address, name="alert-address"),
    path("admin/desk/<int:classroom_id>/", include((desk_patterns, "desk"))),
]

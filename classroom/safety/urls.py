from django.urls import path

from classroom.safety import views

_FLAG = "flags/<slug:kind>/<int:row_id>/<slug:flag>"

safety_desk_patterns = [
    path("flags/", views.flags, name="flags"),
    path(f"{_FLAG}/mistaken/", views.set_mistaken, {"mistaken": True}, name="dismiss-flag"),
    path(f"{_FLAG}/restore/", views.set_mistaken, {"mistaken": False}, name="restore-flag"),
    path("alerts/<int:alert_id>/seen/", views.acknowledge, name="acknowledge"),
    path("redact/<slug:kind>/<int:row_id>/", views.erase, name="redact"),
]

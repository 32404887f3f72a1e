from django.contrib import admin
from django.urls import include, path

from tutorproject.doctor import views as doctor
from tutorproject.server import views

handler400 = views.bad_request
handler500 = views.server_error

urlpatterns = [
    path("", include("classroom.urls")),
    path("", include("tracing.practice.urls")),
    path("", include("classroom.people.rosters.urls")),
    path("", include("agents.assistant.urls")),
    path("", include("research.urls")),
    path("api/v1/", include("tutorproject.api")),
    path("learner/", include("agents.urls")),
    path("calculators/", include("knowledge.calculators.urls")),
    path("items/", include("knowledge.items.urls")),
    path("traces/", include("agents.observability.urls")),
    path("admin/setup/", include("tutorproject.backoffice.checklist.urls")),
    path("admin/model/", include("agents.calls.connection.urls")),
    path("admin/doctor/", admin.site.admin_view(doctor.page), name="doctor"),
    path("admin/mastery/<int:classroom_id>/", include("tracing.reports.urls")),
    path("admin/quizzes/<int:classroom_id>/", include("tracing.assignments.urls")),
    path("admin/feedback/<int:classroom_id>/", include("agents.feedback.urls")),
    path("admin/", admin.site.urls),
    path("i18n/", include("django.conf.urls.i18n")),
    path("health", views.health, name="health"),
    path("health/alive", views.alive, name="alive"),
    path("health/ready", views.ready, name="ready"),
]

from django.urls import path

from tracing.mistakes import views as mistakes
from tracing.reports import views
from tracing.versions import views as versions

app_name = "mastery"
urlpatterns = [
    path("", views.home, name="home"),
    path("help/", views.needs, name="help"),
    path("mistakes/", mistakes.commonest, name="mistakes"),
    path("mistakes/projector/", mistakes.projector, name="mistakes-projector"),
    path("graph/", views.graph, name="graph"),
    path("graph/structure/", views.structure, name="structure"),
    path("learners/<int:learner_id>/", views.progress, name="learner"),
    path("versions/<int:version_id>/use/", versions.use, name="use-version"),
    path("versions/<int:version_id>/decline/", versions.decline, name="decline-version"),
    path("reports/", views.report, name="report"),
    path("reports/<int:learner_id>/", views.report, name="report"),
]

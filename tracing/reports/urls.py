from django.urls import path

from tracing.reports import views

app_name = "mastery"
urlpatterns = [
    path("", views.home, name="home"),
    path("help/", views.needs, name="help"),
    path("graph/", views.graph, name="graph"),
    path("graph/structure/", views.structure, name="structure"),
    path("learners/<int:learner_id>/", views.progress, name="learner"),
    path("reports/", views.report, name="report"),
    path("reports/<int:learner_id>/", views.report, name="report"),
]

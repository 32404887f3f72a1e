from django.urls import path

from research.verification import views

app_name = "verification"
urlpatterns = [
    path("", views.home, name="home"),
    path("start/", views.start, name="start"),
    path("probes/", views.upload, name="upload"),
    path("probes/<int:set_id>/", views.download_probes, name="probes"),
    path("<int:check_id>/", views.report, name="report"),
]

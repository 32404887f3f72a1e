from django.urls import path

from research.export import views

app_name = "export"
urlpatterns = [
    path("", views.home, name="home"),
    path("start/", views.start, name="start"),
    path("<int:archive_id>/download/", views.download, name="download"),
]

from django.urls import path

from classroom.rosters import views

urlpatterns = [path("admin/roster/", views.upload, name="roster")]

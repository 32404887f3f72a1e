from django.urls import path

from classroom.people.rosters import views

urlpatterns = [path("admin/roster/", views.upload, name="roster")]

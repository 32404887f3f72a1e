from django.urls import path

from tracing.rosters import views

urlpatterns = [path("admin/roster/", views.upload, name="roster")]

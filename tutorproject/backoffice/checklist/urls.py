from django.contrib import admin
from django.urls import path

from tutorproject.backoffice.checklist import views

app_name = "setup"
signed_in = admin.site.admin_view

urlpatterns = [
    path("", signed_in(views.home), name="home"),
    path("password/", signed_in(views.password), name="password"),
    path("teachers/", signed_in(views.teachers), name="teachers"),
    path("classroom/", signed_in(views.classroom), name="classroom"),
    path("model/", signed_in(views.model), name="model"),
]

from django.urls import path

from agents.feedback import views

app_name = "learner"
urlpatterns = [
    path("", views.home, name="home"),
    path("feedback/", views.ask, name="ask-for-feedback"),
]

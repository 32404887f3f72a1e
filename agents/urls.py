from django.urls import path

from agents.feedback.views import learner

app_name = "learner"
urlpatterns = [
    path("", learner.home, name="home"),
    path("feedback/", learner.ask, name="ask-for-feedback"),
]

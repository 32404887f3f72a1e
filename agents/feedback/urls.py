from django.urls import path

from agents.feedback.views import teacher

app_name = "class-feedback"
urlpatterns = [
    path("", teacher.home, name="home"),
    path("learners/<int:learner_id>/", teacher.learner, name="learner"),
    path("write/", teacher.write, name="write"),
    path("approve/", teacher.review, {"approve": True}, name="approve"),
    path("withhold/", teacher.review, {"approve": False}, name="withhold"),
    path("settings/", teacher.policy, name="settings"),
]

from django.urls import include, path

from core.live.consumer import LiveConsumer
from tracing.practice import views
from tracing.practice.turns import practising_learner

learner_patterns = [
    path("", views.home, name="home"),
    path("<int:exercise_id>/answer/", views.answer, name="answer"),
    path("<int:exercise_id>/next/", views.next_exercise, name="next"),
    path("turns/", views.choose_turn, name="turns"),
    path("turns/<int:learner_id>/", views.take_turn, name="take-turn"),
]


urlpatterns = [
    path("practice/", include((learner_patterns, "practice"))),
]

sockets = [path("live/practice/", LiveConsumer.as_asgi(find_subject=practising_learner))]

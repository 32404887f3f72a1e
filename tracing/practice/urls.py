from django.urls import include, path

from tracing.practice import views

learner_patterns = [
    path("", views.home, name="home"),
    path("<int:exercise_id>/answer/", views.answer, name="answer"),
    path("<int:exercise_id>/hint/", views.hint, name="hint"),
    path("<int:exercise_id>/next/", views.next_exercise, name="next"),
    path("turns/", views.choose_turn, name="turns"),
    path("turns/<int:learner_id>/", views.take_turn, name="take-turn"),
]


urlpatterns = [
    path("practice/", include((learner_patterns, "practice"))),
]

from django.urls import include, path

from core.live.consumer import LiveConsumer
from tracing.practice import paper_upload, teacher_views, views
from tracing.practice.turns import practice_topic

learner_patterns = [
    path("", views.home, name="home"),
    path("<int:exercise_id>/answer/", views.answer, name="answer"),
    path("<int:exercise_id>/next/", views.next_exercise, name="next"),
    path("turns/", views.choose_turn, name="turns"),
    path("turns/<int:learner_id>/", views.take_turn, name="take-turn"),
]

teacher_patterns = [
    path("", teacher_views.home, name="home"),
    path("goals/", teacher_views.goals, name="goals"),
    path("new/", teacher_views.new_quiz, name="new"),
    path("<int:quiz_id>/", teacher_views.results, name="quiz"),
    path("<int:quiz_id>/open/", teacher_views.set_open, {"is_open": True}, name="open"),
    path("<int:quiz_id>/close/", teacher_views.set_open, {"is_open": False}, name="close"),
    path("paper/", teacher_views.new_paper_test, name="new-paper"),
    path("paper/<int:quiz_id>/", teacher_views.grid, name="grid"),
    path("paper/<int:quiz_id>/import/", paper_upload.upload_marks, name="import-marks"),
]

urlpatterns = [
    path("practice/", include((learner_patterns, "practice"))),
    path("admin/quizzes/<int:classroom_id>/", include((teacher_patterns, "quizzes"))),
]

sockets = [path("live/practice/", LiveConsumer.as_asgi(find_topic=practice_topic))]

from django.urls import path

from tracing.assignments import paper_upload, views

app_name = "quizzes"
urlpatterns = [
    path("", views.home, name="home"),
    path("goals/", views.goals, name="goals"),
    path("units/", views.units, name="units"),
    path("new/", views.new_quiz, name="new"),
    path("<int:quiz_id>/", views.results, name="quiz"),
    path("<int:quiz_id>/open/", views.set_open, {"is_open": True}, name="open"),
    path("<int:quiz_id>/close/", views.set_open, {"is_open": False}, name="close"),
    path("paper/", views.new_paper_test, name="new-paper"),
    path("paper/<int:quiz_id>/", views.grid, name="grid"),
    path("paper/<int:quiz_id>/import/", paper_upload.upload_marks, name="import-marks"),
]

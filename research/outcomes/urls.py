from django.urls import include, path

from research.outcomes.views import learner, researcher, teacher

app_name = "outcomes"
urlpatterns = [
    path("", researcher.home, name="home"),
    path("questions/", researcher.edit, name="edit"),
]

teacher_patterns = [
    path("", teacher.home, name="home"),
    path("close/", teacher.close_sitting, name="close"),
    path("take-back/", teacher.take_back, name="take_back"),
    path("<slug:phase>/open/", teacher.open_sitting, name="open"),
    path("<slug:phase>/prepare/", teacher.prepare_paper, name="prepare"),
    path("<slug:phase>/sheets/", teacher.sheets, name="sheets"),
    path("<slug:phase>/table/", teacher.blank_table, name="table"),
    path("<slug:phase>/import/", teacher.import_paper, name="import"),
    path("<slug:phase>/learners/<int:learner_id>/", teacher.paper, name="paper"),
    path("<slug:phase>/answers/<int:answer_id>/erase/", teacher.erase, name="erase"),
]

learner_patterns = [
    path("", learner.home, name="home"),
    path("<int:sitting_id>/questions/<int:question_id>/", learner.answer, name="answer"),
]

classroom_patterns = [
    path("admin/tests/<int:classroom_id>/", include((teacher_patterns, "sittings"))),
    path("test/", include((learner_patterns, "test"))),
]

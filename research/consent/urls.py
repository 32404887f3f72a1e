from django.urls import path

from research.consent import views

app_name = "consent"
urlpatterns = [
    path("", views.home, name="home"),
    path("rule/", views.choose_rule, name="rule"),
    path("sheet/", views.sheet, name="sheet"),
    path("erase/", views.erase, name="erase"),
    path("erasures/<int:pk>/", views.study_receipt, name="receipt"),
]


class_consent_patterns = [
    path("", views.grid, name="grid"),
    path("template.csv", views.template, name="template"),
    path("upload/", views.upload, name="upload"),
    path("withdraw/<int:learner_id>/", views.withdraw, name="withdraw"),
    path("erasures/<int:pk>/", views.learner_receipt, name="receipt"),
]

from django.urls import path

from research.consent import views

app_name = "class-consent"
urlpatterns = [
    path("", views.grid, name="grid"),
    path("template.csv", views.template, name="template"),
    path("upload/", views.upload, name="upload"),
    path("withdraw/<int:learner_id>/", views.withdraw, name="withdraw"),
    path("erasures/<int:pk>/", views.learner_receipt, name="receipt"),
]

from django.urls import path

from agents.calls.connection import views

urlpatterns = [
    path("", views.page, name="model-connection"),
    path("test/", views.test, name="model-connection-test"),
    path("disconnect/", views.disconnect, name="model-connection-disconnect"),
    path("move-study/", views.move_study, name="model-connection-move-study"),
]

from django.urls import path

from research.protocol import views

app_name = "protocol"
urlpatterns = [
    path("", views.home, name="home"),
    path("model/", views.model, name="model"),
    path("lessons/", views.lessons, name="lessons"),
    path("activities/", views.activities, name="activities"),
    path("review/", views.review, name="review"),
    path("discard/", views.discard, name="discard"),
    path("allocation/", views.allocation, name="allocation"),
]

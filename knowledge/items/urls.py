from django.urls import path

from knowledge.items import views

app_name = "items"
urlpatterns = [path("pictures/<str:name>", views.picture, name="picture")]

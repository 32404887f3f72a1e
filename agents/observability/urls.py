from django.urls import path

from agents.observability import views

app_name = "traces"
urlpatterns = [path("<int:trace_id>/rating/", views.rate, name="rate")]

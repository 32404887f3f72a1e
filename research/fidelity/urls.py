from django.urls import path

from research.fidelity import views

app_name = "fidelity"

urlpatterns = [
    path("", views.home, name="home"),
    path("rows/<slug:key>/", views.rows, name="rows"),
    path("arms/", views.arms, name="arms"),
]

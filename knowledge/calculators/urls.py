from django.urls import path

from knowledge.calculators import views

app_name = "calculators"
urlpatterns = [
    path("", views.savings, name="savings"),
    path("sums/", views.arithmetic, name="arithmetic"),
]

"""The REST API's routes, under /api/v1/."""

from django.urls import path, re_path

from core.api.views import NoSuchRoute
from research.fidelity.api import FidelityList

app_name = "api"

urlpatterns = [
    path("fidelity/", FidelityList.as_view(), name="fidelity"),
    # Only with the last slash, so that an address without it is still redirected.
    re_path(r"^(?:.*/)?$", NoSuchRoute.as_view()),
]

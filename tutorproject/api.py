"""The REST API's routes, under /api/v1/."""

from django.urls import re_path

import classroom.integrations.api
import research.api
from core.api.views import NoSuchRoute

app_name = "api"

urlpatterns = [
    *classroom.integrations.api.router.urls,
    *research.api.router.urls,
    # Only with the last slash, so that an address without it is still redirected.
    re_path(r"^(?:.*/)?$", NoSuchRoute.as_view()),
]

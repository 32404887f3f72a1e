"""The REST API's routes, under /api/v1/."""

from django.urls import path, re_path

import agents.assistant.api
import agents.courses.api
import agents.feedback.api
import classroom.api
import classroom.integrations.api
import classroom.people.rosters.api
import knowledge.api
import knowledge.calculators.api
import knowledge.library.api
import research.api
import tracing.api
from core.api.views import NoSuchRoute, Root, Schema

app_name = "api"

urlpatterns = [
    path("", Root.as_view(), name="root"),
    path("schema/", Schema.as_view(), name="schema"),
    *classroom.integrations.api.router.urls,
    *classroom.api.router.urls,
    *agents.courses.api.router.urls,
    *classroom.people.rosters.api.router.urls,
    *knowledge.library.api.router.urls,
    *agents.assistant.api.router.urls,
    *knowledge.calculators.api.router.urls,
    *knowledge.api.router.urls,
    *tracing.api.router.urls,
    *agents.feedback.api.router.urls,
    *research.api.router.urls,
    re_path(r"^(?!schema$)", NoSuchRoute.as_view()),  # Django adds the public schema's missing slash.
]

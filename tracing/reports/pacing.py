"""Live pages that redraw at a steady pace, however fast a class answers."""

import hashlib
from http import HTTPStatus

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from classroom.gate.views.desk.pages import render_for_teacher
from classroom.models import Classroom
from core.live.pages import Context

REST_SECONDS = 2


def render_paced(
    request: HttpRequest, classroom: Classroom, page: str, fragment: str, context: Context
) -> HttpResponse:
    """For a while after a redraw, reply 204. `js/mastery/pace.js` asks again afterwards."""
    known = request.headers.get("X-Revision")
    if known is not None and cache.get(_pause_key(request, known)):
        response = HttpResponse(status=HTTPStatus.NO_CONTENT, headers={"X-Topic": classroom.topic})
        add_never_cache_headers(response)
        return response
    response = render_for_teacher(
        request, classroom, page, fragment, lambda: {"rest_seconds": REST_SECONDS, **context()}
    )
    if known is not None and response.status_code == HTTPStatus.OK:
        # `add`, so that a second tab cannot extend the pause past the moment when the first asks again.
        cache.add(_pause_key(request, response["X-Revision"]), True, REST_SECONDS)
    return response


def _pause_key(request: HttpRequest, revision: str) -> str:
    viewer = f"{request.session.session_key} {request.get_full_path()} {revision}"
    return f"mastery.resting.{hashlib.sha256(viewer.encode()).hexdigest()}"

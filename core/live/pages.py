import time
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers

from core.live import presence
from core.live.topics import revision_of

Context = Callable[[], dict[str, Any]]


def render_live(
    request: HttpRequest,
    *,
    topic: str,
    socket: str,
    page: str,
    fragment: str,
    context: Context,
    page_context: Context = dict,
) -> HttpResponse:
    """Serve a page and its live fragment from one URL. The page includes `core/live.html`.

    A request with `X-Revision` gets the fragment alone, or 204 if it already has that revision.
    """
    # Read before the data: a change in between then costs a spare fetch instead of a stale page.
    revision = revision_of(topic)
    presence.mark(topic, device=request.session.session_key or "", link="poll", seconds=presence.POLL_SECONDS)
    known = request.headers.get("X-Revision")
    if known is None:
        live = {
            "topic": topic,
            "socket": socket,
            "fragment": fragment,
            "revision": revision,
            "now": time.time(),
        }
        response = render(request, page, {**page_context(), **context(), "live": live})
    elif known == revision:
        response = HttpResponse(status=HTTPStatus.NO_CONTENT)
    else:
        response = render(request, fragment, context())
    response["X-Topic"] = topic
    response["X-Revision"] = revision
    add_never_cache_headers(response)
    return response

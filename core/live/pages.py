import time
from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import Any

from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.translation import get_language

from core.database.prepared import reread
from core.live import presence, repeats
from core.live.sharing import render_once
from core.live.tokens import STAND_IN, with_own_token
from core.live.topics import NEVER_CHANGED, revision_of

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
    loaded: Iterable[Model] = (),
    is_shared: bool = False,
) -> HttpResponse:
    """Serve a page and its live fragment from one URL. The page includes `core/live.html`.

    A request with `X-Revision` gets the fragment alone, or 204 if it already has that revision.
    `loaded` lists rows that the page shows and the view has already read; they are read again.
    `is_shared` says that the fragment is the same for everyone at this URL who may watch the topic. It is
    then rendered once for them all, without the request.
    """

    def fresh_context() -> dict[str, Any]:
        for row in loaded:
            reread(row)
        return context()

    # Read before the data: a change in between then costs a spare fetch instead of a stale page.
    revision = revision_of(topic)
    presence.mark(topic, device=request.session.session_key or "", link="poll", seconds=presence.POLL_SECONDS)
    known = request.headers.get("X-Revision")
    variant = (topic, request.get_full_path(), get_language())
    if known is None:
        live = {
            "topic": topic,
            "socket": socket,
            "fragment": fragment,
            "revision": revision,
            "now": time.time(),
        }
        response = render(request, page, {**page_context(), **fresh_context(), "live": live})
    elif known == revision:
        response = HttpResponse(status=HTTPStatus.NO_CONTENT)
    elif is_shared and revision != NEVER_CHANGED:
        html = render_once(
            (variant, revision),
            lambda: render_to_string(fragment, {**fresh_context(), "csrf_token": STAND_IN}),
        )
        response = HttpResponse(with_own_token(html, request))
    else:
        html = render_to_string(fragment, {**fresh_context(), "csrf_token": STAND_IN}, request)
        response = HttpResponse(with_own_token(html, request))
    if is_shared:
        repeats.offer(request, topic=topic, revision=revision, variant=variant)
    response["X-Topic"] = topic
    response["X-Revision"] = revision
    add_never_cache_headers(response)
    return response

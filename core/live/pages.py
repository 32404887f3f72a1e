import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.translation import get_language

from core.live import presence
from core.live.revisions import revision_of

Context = Callable[[], dict[str, Any]]


@dataclass(frozen=True)
class SharedFragment:
    """A fragment that is the same for everyone who may watch its topic, and so needs no request.

    Both functions take the topic's team or classroom.
    """

    # None if it depends on the viewer just now. Each page then fetches its own.
    whole: Callable[[Any], str | None]
    # The named parts, as elements that replace those with the same ids. None sends the whole instead.
    parts: Callable[[Any, set[str]], str | None]


def render_shared(template: str, context: dict[str, Any]) -> str:
    """Each device fills in its own CSRF token, in `static/js/live/region.js`."""
    return render_to_string(template, {**context, "csrf_token": "shared"})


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
    """Serve a page and its live fragment from one URL. The page includes `core/live/region.html`.

    A request with `X-Revision` gets the fragment alone, or 204 if it already has that revision.
    `loaded` lists rows that the page shows and the view has already read; they are read again.
    `is_shared` says that this socket sends the fragment itself, as a `SharedFragment`.
    """

    def fresh_context() -> dict[str, Any]:
        for row in loaded:
            row.refresh_from_db()
        return context()

    # Read before the data: a change in between then costs a spare update instead of a stale page.
    revision = revision_of(topic)
    presence.mark(topic, device=request.session.session_key or "", link="poll", seconds=presence.POLL_SECONDS)
    known = request.headers.get("X-Revision")
    if known is None:
        live = {
            "topic": topic,
            "socket": f"{socket}?language={get_language()}",
            "fragment": fragment,
            "revision": revision,
            "is_shared": is_shared,
            "now": time.time(),
        }
        response = render(request, page, {**page_context(), **fresh_context(), "live": live})
    elif known == revision:
        response = HttpResponse(status=HTTPStatus.NO_CONTENT)
    else:
        response = render(request, fragment, fresh_context())
    response["X-Topic"] = topic
    response["X-Revision"] = revision
    add_never_cache_headers(response)
    return response

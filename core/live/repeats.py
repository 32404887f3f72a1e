"""Answers a device's repeated fetch of a shared fragment from memory, on the event loop.

A team's devices all fetch the same fragment at the same moment. One of them goes through Django and has
it rendered; the rest wait for that. Only a request identical to one that Django has just let in is served
so, and any recheck withdraws every such admission.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest
from django.middleware.gzip import GZipMiddleware
from django.utils.text import compress_string

from core.live import presence, sharing
from core.live.relay import TRUST_SECONDS, relay
from core.live.tokens import with_token_for
from core.live.topics import UNHURRIED

Headers = list[tuple[bytes, bytes]]
Application = Callable[[Any, Any, Any], Awaitable[None]]

MOST_ADMISSIONS = 10_000
UNHURRIED_SECONDS, LOOK_SECONDS = 2, 0.05
_OFFER = "tutorgate.repeatable"
_OF_ONE_REPLY = {b"content-encoding", b"content-length", b"expires", b"x-revision"}


@dataclass(frozen=True)
class Offer:
    """What a view says of the fragment that it has served."""

    topic: str
    revision: str
    # With a revision, the key of its shared rendering.
    variant: Hashable
    device: str
    csrf_secret: str


def offer(request: HttpRequest, *, topic: str, revision: str, variant: Hashable) -> None:
    if (scope := getattr(request, "scope", None)) and (secret := request.META.get("CSRF_COOKIE")):
        scope[_OFFER] = Offer(topic, revision, variant, request.session.session_key or "", secret)


@dataclass(frozen=True)
class _Admission:
    offer: Offer
    headers: Headers
    takes_gzip: bool
    checked_at: float


class RepeatedFetches:
    def __init__(self, pages: Application) -> None:
        self._pages = pages
        self._admissions: dict[Hashable, _Admission] = {}
        self._rendering: dict[Hashable, asyncio.Event] = {}
        self._with_django = 0

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        known = headers.pop(b"x-revision", None)
        if known is None or scope["method"] != "GET":
            await self._pages(scope, receive, send)
            return
        asker = (scope["path"], scope["query_string"], *(scope.get("client") or [])[:1], *headers.items())
        key = await self._wanted_in_its_turn(asker)
        if key in self._rendering:
            await self._rendering[key].wait()
            key = self._wanted_by(asker)
        if key and await self._repeat(self._admissions[asker], key[1], known, send):
            return

        done = asyncio.Event()
        is_leading = key is not None and self._rendering.setdefault(key, done) is done
        self._with_django += 1
        try:
            await self._ask_django(asker, scope, receive, send)
        finally:
            self._with_django -= 1
            if is_leading:
                del self._rendering[key]
                done.set()

    async def _wanted_in_its_turn(self, asker: Hashable) -> tuple[Hashable, str] | None:
        """An unhurried revision is rendered when nothing else is, or when it has waited long enough."""
        deadline = time.monotonic() + UNHURRIED_SECONDS
        while (key := self._wanted_by(asker)) and key[1].endswith(UNHURRIED) and self._with_django:
            if key in self._rendering or sharing.rendered(key) or time.monotonic() > deadline:
                break
            await asyncio.sleep(LOOK_SECONDS)
        return key

    def _wanted_by(self, asker: Hashable) -> tuple[Hashable, str] | None:
        """The key of the rendering that is current for this device, if both are known without a look-up."""
        admission = self._admissions.get(asker)
        if admission and relay.still_stands(admission.checked_at):
            revision = relay.revision(admission.offer.topic)
            return (admission.offer.variant, revision) if revision else None
        return None

    async def _repeat(self, admission: _Admission, revision: str, known: bytes, send: Any) -> bool:
        offered, body, status = admission.offer, b"", HTTPStatus.NO_CONTENT
        headers = [*admission.headers, (b"x-revision", revision.encode())]
        if known != revision.encode():
            if (html := sharing.rendered((offered.variant, revision))) is None:
                return False
            body, status = with_token_for(html, offered.csrf_secret).encode(), HTTPStatus.OK
            if admission.takes_gzip:
                body = compress_string(body, max_random_bytes=GZipMiddleware.max_random_bytes)
                headers.append((b"content-encoding", b"gzip"))
            headers.append((b"content-length", b"%d" % len(body)))
        presence.mark_soon(offered.topic, device=offered.device, link="poll", seconds=presence.POLL_SECONDS)
        await send({"type": "http.response.start", "status": status.value, "headers": headers})
        await send({"type": "http.response.body", "body": body})
        return True

    async def _ask_django(self, asker: Hashable, scope: Any, receive: Any, send: Any) -> None:
        relay.attach()
        started = time.monotonic()

        async def admit_and_send(message: dict[str, Any]) -> None:
            if message["type"] == "http.response.start" and (offered := scope.get(_OFFER)):
                await relay.observe({offered.topic: offered.revision}, read_at=started)
                self._admit(asker, scope, message["headers"], started)
            await send(message)

        self._admissions.pop(asker, None)
        await self._pages(scope, receive, admit_and_send)

    def _admit(self, asker: Hashable, scope: Any, sent: Headers, checked_at: float) -> None:
        kept = [(name.lower(), value) for name, value in sent if name.lower() not in _OF_ONE_REPLY]
        if b"set-cookie" in dict(kept):
            return
        takes_gzip = b"gzip" in dict(scope["headers"]).get(b"accept-encoding", b"")
        self._admissions[asker] = _Admission(scope[_OFFER], kept, takes_gzip, checked_at)
        while (oldest := next(iter(self._admissions))) != asker and (
            len(self._admissions) > MOST_ADMISSIONS
            or self._admissions[oldest].checked_at < checked_at - TRUST_SECONDS
        ):
            del self._admissions[oldest]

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
from core.live.tokens import STAND_IN, with_token_for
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
class Handover:
    """An offer that was made in another process, with its rendering cut at each CSRF token."""

    offer: Offer
    pieces: list[str] | None


def hand_over(scope: Any) -> Handover | None:
    if (offered := scope.get(_OFFER)) is None:
        return None
    html = sharing.rendered((offered.variant, offered.revision))
    return Handover(offered, None if html is None else html.split(STAND_IN))


def take_over(scope: Any, handover: Handover) -> None:
    offered = scope[_OFFER] = handover.offer
    presence.mark(offered.topic, device=offered.device, link="poll", seconds=presence.POLL_SECONDS)
    if pieces := handover.pieces:
        sharing.render_once((offered.variant, offered.revision), lambda: STAND_IN.join(pieces))


@dataclass(frozen=True)
class _Admission:
    offer: Offer
    headers: Headers
    takes_gzip: bool
    checked_at: float


@dataclass(frozen=True)
class _Want:
    """What an admitted device needs, where that is known without a look-up."""

    admission: _Admission
    revision: str
    missed: list[str]

    @property
    def rendering(self) -> Hashable:
        return self.admission.offer.variant, self.revision

    @property
    def is_unhurried(self) -> bool:
        return bool(self.missed) and all(each.endswith(UNHURRIED) for each in self.missed)


class RepeatedFetches:
    def __init__(self, pages: Application) -> None:
        self._pages = pages
        self._admissions: dict[Hashable, _Admission] = {}
        self._under_way: dict[Hashable, asyncio.Event] = {}
        self._with_django = 0

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        known = dict(scope["headers"]).get(b"x-revision", b"").decode("latin-1")
        if not known or scope["method"] != "GET":
            await self._pages(scope, receive, send)
            return
        asker = _all_but_its_revision(scope)
        want = await self._want_in_its_turn(asker, known)
        if want and want.missed and want.rendering in self._under_way:
            await self._under_way[want.rendering].wait()
            want = self._want(asker, known)
        if want and await self._repeat(want, send):
            return

        done = asyncio.Event()
        led = want if want and self._under_way.setdefault(want.rendering, done) is done else None
        self._with_django += 1
        try:
            await self._ask_django(asker, scope, receive, send)
        finally:
            self._with_django -= 1
            if led:
                self._under_way.pop(led.rendering).set()

    async def _want_in_its_turn(self, asker: Hashable, known: str) -> _Want | None:
        """An unhurried revision is rendered when nothing else is, or when it has waited long enough."""
        deadline = time.monotonic() + UNHURRIED_SECONDS
        while (want := self._want(asker, known)) and want.is_unhurried and self._with_django:
            if (
                want.rendering in self._under_way
                or sharing.rendered(want.rendering)
                or time.monotonic() > deadline
            ):
                break
            await asyncio.sleep(LOOK_SECONDS)
        return want

    def _want(self, asker: Hashable, known: str) -> _Want | None:
        admission = self._admissions.get(asker)
        if not (admission and relay.still_stands(admission.checked_at)):
            return None
        missed = relay.revisions_after(admission.offer.topic, known)
        return None if missed is None else _Want(admission, [known, *missed][-1], missed)

    async def _repeat(self, want: _Want, send: Any) -> bool:
        admission = want.admission
        offered, body, status = admission.offer, b"", HTTPStatus.NO_CONTENT
        headers = [*admission.headers, (b"x-revision", want.revision.encode())]
        if want.missed:
            if (html := sharing.rendered(want.rendering)) is None:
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


def _all_but_its_revision(scope: Any) -> Hashable:
    address = scope["client"][0] if scope.get("client") else None
    headers = [(name, value) for name, value in scope["headers"] if name != b"x-revision"]
    return scope["path"], scope["query_string"], address, *headers

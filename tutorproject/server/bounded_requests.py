"""Refuse a body that is too large while it is still arriving.

Daphne stores a whole body before it calls the application, so no middleware could do this.
"""

import asyncio
import json
from typing import Any
from urllib.parse import unquote

from channels.db import database_sync_to_async
from daphne.http_protocol import HTTPFactory, WebRequest
from django.template.defaultfilters import filesizeformat
from django.utils import translation
from django.utils.translation import gettext as _

from core.api.errors import error_body
from tutorproject.server import body_limits

# Hanging up on a client that is still sending would make it report a broken link instead of our reply.
LINGER_SECONDS = 5


def bound_requests(factory: HTTPFactory) -> None:
    build_protocol = factory.buildProtocol

    def build_bounded_protocol(address: Any) -> Any:
        protocol = build_protocol(address)
        protocol.requestFactory = BoundedRequest
        return protocol

    factory.buildProtocol = build_bounded_protocol


class BoundedRequest(WebRequest):
    """A small body passes with no look-up. A larger one waits, unread, while its sender's limit is found."""

    _declared = _received = 0
    _limit: int | None = None
    _look_up: asyncio.Future[None] | None = None
    _request_line: tuple[bytes, ...] | None = None
    _refused = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Django parses forms. Twisted would too, in memory, and answer a bad one with a bare 400.
        super().__init__(*args, **{**kwargs, "parsePOSTFormSubmission": False})

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._declared = length or 0  # A chunked body declares none.
        self._check_size()

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        self._check_size()
        if not self._refused:
            super().handleContentChunk(data)

    def requestReceived(self, *request_line: bytes) -> None:
        self._request_line = request_line
        if self._refused:
            self.transport.loseConnection()
        elif self._look_up is None or self._limit is not None:
            super().requestReceived(*request_line)

    def _check_size(self) -> None:
        size = max(self._declared, self._received)
        if self._refused or size <= body_limits.ANYONE:
            return
        if self._look_up is None:
            self.transport.pauseProducing()
            # Twisted tells a request its path only once the body is in.
            self._target = unquote(self.channel._path.partition(b"?")[0].decode("latin-1"))
            self._look_up = asyncio.ensure_future(self._find_limit())
        elif self._limit is not None and size > self._limit:
            self._refuse(self._limit)

    async def _find_limit(self) -> None:
        limit = body_limits.ANYONE
        try:
            limit = await database_sync_to_async(body_limits.limit_for)(
                self._target, cookie=self._header(b"cookie"), authorization=self._header(b"authorization")
            )
        finally:
            self._limit = limit
            if self.channel is not None:  # Or else the client has hung up.
                self._check_size()
                self.transport.resumeProducing()
                if self._request_line:
                    self.requestReceived(*self._request_line)

    def _header(self, name: bytes) -> str:
        return (self.getHeader(name) or b"").decode("latin-1")

    def _refuse(self, limit: int) -> None:
        self._refused = True
        self.content.truncate(0)
        content_type, body = _refusal(self._target, limit)
        self.transport.write(
            b"HTTP/1.1 413 Content Too Large\r\nConnection: close\r\n"
            b"Content-Type: %s\r\nContent-Length: %d\r\n\r\n%s" % (content_type, len(body), body)
        )
        asyncio.get_event_loop().call_later(LINGER_SECONDS, self.transport.loseConnection)


def _refusal(path: str, limit: int) -> tuple[bytes, bytes]:
    def sentence(language: str) -> str:
        with translation.override(language):
            text = _("This is more than the %(size)s that can be sent here. Nothing was saved.")
            return text % {"size": filesizeformat(limit)}

    if path.startswith("/api/"):
        return b"application/json", json.dumps(error_body("too_large", sentence("en"))).encode()
    return b"text/plain; charset=utf-8", f"{sentence('ko')}\n{sentence('en')}\n".encode()

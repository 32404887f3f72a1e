"""Serves Django's pages under ASGI from a pool of lasting threads.

Django's own handler starts a thread for each request, which must then open the database, and it crosses
between that thread and the event loop twice for every middleware. Here a request crosses once.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import IO, Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.db import close_old_connections
from django.http import FileResponse, HttpResponseBase
from django.urls import set_script_prefix

THREADS = 24
# Live pages that fetch have a few of their own, so that a crowd of them cannot keep a form waiting.
FETCH_THREADS = 3


class PooledHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._pool = ThreadPoolExecutor(THREADS, "request")
        self._fetch_pool = ThreadPoolExecutor(FETCH_THREADS, "fetch")

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        with body:
            loop, pool = asyncio.get_running_loop(), self._pool_for(scope)
            response = await loop.run_in_executor(pool, copy_context().run, self.respond, scope, body)
            await (self._stream if response.streaming else self.send_response)(response, send)

    def _pool_for(self, scope: Any) -> ThreadPoolExecutor | None:
        if scope["path"] == "/health/alive":
            return None  # The loop's own: a process whose requests all wait for the database is still alive.
        return self._fetch_pool if b"x-revision" in dict(scope["headers"]) else self._pool

    async def _stream(self, response: HttpResponseBase, send: Any) -> None:
        # In a thread of its own: Django would read the file in the one that renders the live pages.
        async with ThreadSensitiveContext():
            try:
                await self.send_response(response, send)
            finally:
                await sync_to_async(response.close)()

    def respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        set_script_prefix(get_script_prefix(scope))
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else refusal
        assert response is not None
        if isinstance(response, FileResponse):
            response.block_size = self.chunk_size
        if response.streaming:
            close_old_connections()  # Closing the response would, but on another thread.
        else:
            response.close()
        return response

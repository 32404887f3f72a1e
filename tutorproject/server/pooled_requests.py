"""Serves Django's pages under ASGI from lasting threads, a few requests at a time.

Django's own handler starts a thread for each request, which must then open the database, and it crosses
between that thread and the event loop twice for every middleware. Here a request crosses once.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import IO, Any, Protocol
from weakref import WeakKeyDictionary

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.db import close_old_connections
from django.http import FileResponse, HttpResponseBase
from django.urls import set_script_prefix

DESK_GIVES_WAY_SECONDS = 1
LOOK_SECONDS = 0.02


class Queue:
    """Runs calls in the order of their arrival, `at_once` at a time.

    Python runs one thread at a time, so more would only make each call finish later. But one that outlasts
    `patience` is probably waiting, for a model or a lock, and the next starts beside it.
    """

    def __init__(self, name: str, *, at_once: int, patience: float, threads: int) -> None:
        self._at_once, self._patience = at_once, patience
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._places: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()

    async def run(self, function: Callable[..., Any], *arguments: Any, gives_way: float = 0) -> Any:
        """While there is a line, the call waits up to `gives_way` seconds before it joins."""
        loop = asyncio.get_running_loop()
        places = self._places.setdefault(loop, asyncio.Semaphore(self._at_once))
        joins_by = loop.time() + gives_way
        while places.locked() and loop.time() < joins_by:
            await asyncio.sleep(LOOK_SECONDS)
        async with places:
            result = loop.run_in_executor(self._threads, copy_context().run, function, *arguments)
            await asyncio.wait([result], timeout=self._patience)
        return await result


class Deputy(Protocol):
    """Gets the first offer of each request for a live fragment."""

    def takes(self, scope: Any) -> bool: ...

    def respond(self, scope: Any) -> HttpResponseBase | None:
        """None hands the request back."""


class PooledHandler(ASGIHandler):
    deputy: Deputy | None = None

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        # Apart, so that neither a burst of writes nor slow admin pages can hold up the live pages.
        self._fragments = Queue("fragments", at_once=1, patience=0.1, threads=4)
        # These only wait. With the next one ready, the deputy is not idle while the event loop is busy.
        self._delegated = Queue("delegated", at_once=3, patience=0.1, threads=4)
        self._others = Queue("requests", at_once=1, patience=0.1, threads=24)
        self._probes = Queue("probes", at_once=1, patience=0.1, threads=1)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        with body:
            response = await self._respond_in_turn(scope, body)
            await (self._stream if response.streaming else self.send_response)(response, send)

    async def _respond_in_turn(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        queue = self._queue_for(scope)
        if queue is not self._fragments:
            return await queue.run(self.respond, scope, body)
        # A desk costs twice a team's fragment, and one person waits for it instead of four.
        gives_way = DESK_GIVES_WAY_SECONDS if scope["path"].startswith("/admin/") else 0
        if self.deputy and self.deputy.takes(scope):
            if response := await self._delegated.run(self.deputy.respond, scope, gives_way=gives_way):
                return response
            gives_way = 0
        return await queue.run(self.respond, scope, body, gives_way=gives_way)

    def _queue_for(self, scope: Any) -> Queue:
        if scope["path"] == "/health/alive":
            return self._probes
        is_fragment = any(name == b"x-revision" for name, _value in scope["headers"])
        return self._fragments if is_fragment else self._others

    async def _stream(self, response: HttpResponseBase, send: Any) -> None:
        # In a thread of its own: Django would read the file in the one that answers every heartbeat.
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

"""Serves Django's pages under ASGI from lasting threads, a few requests at a time.

Django's own handler starts a thread for each request, which must then open the database, and it crosses
between that thread and the event loop twice for every middleware. Here a request crosses once.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any
from weakref import WeakKeyDictionary

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.db import close_old_connections
from django.http import FileResponse, HttpResponseBase
from django.urls import set_script_prefix


class Queue:
    """Runs calls in the order of their arrival, `at_once` at a time.

    Python runs one thread at a time, so more would only make each call finish later. But one that outlasts
    `patience` is probably waiting, for a model or a lock, and the next starts beside it.
    """

    def __init__(self, name: str, *, at_once: int, patience: float, threads: int) -> None:
        self._at_once, self._patience = at_once, patience
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._places: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()

    async def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        loop = asyncio.get_running_loop()
        async with self._places.setdefault(loop, asyncio.Semaphore(self._at_once)):
            result = loop.run_in_executor(self._threads, function, *arguments)
            await asyncio.wait([result], timeout=self._patience)
        return await result


class PooledHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        # Apart, so that neither a burst of writes nor slow admin pages can hold up the live pages.
        self._fragments = Queue("fragments", at_once=1, patience=0.1, threads=4)
        self._others = Queue("requests", at_once=1, patience=0.1, threads=24)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        is_fragment = any(name == b"x-revision" for name, _value in scope["headers"])
        queue = self._fragments if is_fragment else self._others
        with body:
            response = await queue.run(self._respond, scope, body)
            try:
                await self.send_response(response, send)
            finally:
                if response.streaming:
                    await queue.run(response.close)

    def _respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        set_script_prefix(get_script_prefix(scope))
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else refusal
        assert response is not None
        if isinstance(response, FileResponse):
            response.block_size = self.chunk_size
        if response.streaming:
            close_old_connections()  # Closing the response would, but perhaps on another thread.
        else:
            response.close()
        return response

"""Keeps this process's sockets up to date, one topic at a time.

A notice only names a topic to look at, so notices may be lost, repeated or late. The table says what is new.
They come from this process's threads, from other processes through Redis, and from a watch on the table,
which finds whatever neither brought.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context
from datetime import timedelta
from itertools import chain
from typing import Any, TypeVar

from channels.generic.websocket import AsyncWebsocketConsumer
from django import db
from django.conf import settings
from django.utils import timezone

from core.live import presence
from core.live.revisions import SEPARATOR, changed_since
from core.live.updates import Watcher, update_for

logger = logging.getLogger(__name__)
Result = TypeVar("Result")

WATCH_SECONDS = 0.5
# A change is stamped before it commits, so the watch looks back further than it sleeps.
LOOK_BACK = timedelta(seconds=2)
# Once the table has been out of reach for this long, pages must not be told that they are up to date.
LATE_SECONDS = 5
# No page watches this topic. It changes when any account loses a right.
ACCOUNTS = "accounts"
# Every topic is looked at this often in any case: a session expires unannounced, and a commit may be slow.
RECHECK_SECONDS = 60

# Threads of their own, so that neither waits for the other, nor for a crowd of sockets that are connecting.
_rendering, _watching = ThreadPoolExecutor(1, "live pages"), ThreadPoolExecutor(1, "live watch")


class Publisher:
    def __init__(self) -> None:
        self._task: asyncio.Task[None] | None = None
        self._reset()

    def _reset(self) -> None:
        self._sockets: dict[str, dict[Watcher, AsyncWebsocketConsumer]] = {}
        # The topics to look at, in order. Changes that come while one waits share a rendering.
        self._due: dict[str, None] = {}
        # Those with only a part changed go last, so that on a busy server no team waits behind the desks.
        self._parts_due: dict[str, None] = {}
        self._has_work = asyncio.Event()
        self._accounts_revision = ""
        self._watched_at = time.monotonic()

    @property
    def is_in_touch(self) -> bool:
        return time.monotonic() - self._watched_at < LATE_SECONDS

    def join(self, watcher: Watcher, socket: AsyncWebsocketConsumer) -> None:
        loop = asyncio.get_running_loop()
        if self._task is None or self._task.get_loop() is not loop:
            self._reset()
            self._task = loop.create_task(self._run(), context=Context())
        self._sockets.setdefault(watcher.topic, {})[watcher] = socket
        self._look_at([watcher.topic])

    def leave(self, watcher: Watcher) -> None:
        sockets = self._sockets.get(watcher.topic, {})
        if sockets.pop(watcher, None) and not sockets:
            del self._sockets[watcher.topic]

    def announce(self, topics: list[str]) -> None:
        """Returns at once, in any thread of any process."""
        if self._task and self._task.get_loop().is_running():
            self._task.get_loop().call_soon_threadsafe(self._look_at, topics, context=Context())
        if settings.REDIS_URL:
            from core.live import between_processes

            between_processes.publish(topics)

    def _look_at(self, names: Iterable[str]) -> None:
        for name in names:
            topic, _, part = name.partition(SEPARATOR)
            if topic == ACCOUNTS:
                watchers = (watcher for sockets in self._sockets.values() for watcher in sockets)
                self._look_at(watcher.topic for watcher in watchers if watcher.has_account)
            elif topic in self._sockets:
                (self._parts_due if part else self._due)[topic] = None
                self._has_work.set()

    async def _run(self) -> None:
        others = [self._hear_other_processes] if settings.REDIS_URL else []
        await asyncio.gather(*map(_keep_up, [self._publish_what_is_due, self._watch_table, *others]))

    async def _publish_what_is_due(self) -> None:
        while await self._has_work.wait():
            while topic := next(chain(self._due, self._parts_due), None):
                self._due.pop(topic, None)
                self._parts_due.pop(topic, None)
                if sockets := self._sockets.get(topic):
                    await self._publish(topic, sockets.copy())
            self._has_work.clear()

    async def _publish(self, topic: str, sockets: dict[Watcher, AsyncWebsocketConsumer]) -> None:
        try:
            update = await _on_thread(_rendering, update_for, topic, sockets)
        except Exception as error:
            if not isinstance(error, db.Error):  # The watch reports an outage, once.
                logger.exception("A live page could not be rendered")
            messages, closing = {}, list(sockets)  # Their pages then fetch, and say so if that fails too.
        else:
            messages, closing = update.messages, update.refused
        for watcher, message in messages.items():
            watcher.state = update.state
            try:
                await sockets[watcher].send(message)
            except Exception:  # Each ASGI server has its own error for a socket that is closing.
                closing.append(watcher)
        for watcher in closing:
            self.leave(watcher)
            with suppress(Exception):
                await sockets[watcher].close()

    async def _hear_other_processes(self) -> None:
        from core.live import between_processes

        async for topics in between_processes.listen():
            self._look_at(topics)

    async def _watch_table(self) -> None:
        seen_until, is_failing = timezone.now(), False
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            now = timezone.now()
            try:
                changes = await _on_thread(_watching, changed_since, min(seen_until, now) - LOOK_BACK)
            except db.Error:
                if not is_failing:
                    logger.exception("Live topics could not be read")
                is_failing = True
            else:
                seen_until, is_failing, self._watched_at = now, False, time.monotonic()
                self._look_at([*self._unsent(changes), *self._unchecked()])
            await presence.store_marks()

    def _unsent(self, changes: dict[str, str]) -> Iterator[str]:
        for name, revision in changes.items():
            topic = name.partition(SEPARATOR)[0]
            if topic == ACCOUNTS and revision != self._accounts_revision:
                self._accounts_revision = revision
                yield topic
            elif any(
                each.state and each.state.rows.get(name) != revision for each in self._sockets.get(topic, ())
            ):
                yield name

    def _unchecked(self) -> Iterator[str]:
        long_ago = time.monotonic() - RECHECK_SECONDS
        for topic, watchers in self._sockets.items():
            if any(watcher.checked_at < long_ago for watcher in watchers):
                yield topic


async def _on_thread(thread: ThreadPoolExecutor, function: Callable[..., Result], *arguments: Any) -> Result:
    def call() -> Result:
        try:
            return function(*arguments)
        finally:
            db.close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(thread, call)


async def _keep_up(loop: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await loop()
        except Exception:
            logger.exception("Live pages were interrupted")
            await asyncio.sleep(WATCH_SECONDS)


publisher = Publisher()

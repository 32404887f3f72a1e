import asyncio
import logging
import time
from contextvars import Context
from datetime import datetime, timedelta

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django import db
from django.conf import settings
from django.utils import timezone

from core.live import presence
from core.live.models import Topic

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.5
# A change is stamped before it commits, so the watch looks back further than it sleeps.
LOOK_BACK = timedelta(seconds=10)
# Revisions are known from memory only while the watch is this fresh.
LATE_SECONDS = 5
# How long a right stands with no look-up. Whatever takes one away on purpose sends a recheck.
TRUST_SECONDS = 120
RECHECK_PREFIX = "recheck."
REVISIONS_KEPT = 8


class Relay:
    """Carries new revisions to this process's sockets.

    The in-memory channel layer is safe only on the server's own loop, and other processes cannot reach
    it at all. So threads hand their notices to that loop, and a watch picks up what commands wrote.
    In the scaled mode Redis joins relays, not sockets: while it is down they stay open, served by the watch.
    """

    def __init__(self) -> None:
        self._watch: asyncio.Task[None] | None = None
        self._forget()

    def _forget(self) -> None:
        # Each topic's latest revisions, oldest first.
        self._sent: dict[str, list[str]] = {}
        self._sent_at: dict[str, float] = {}
        self._rechecked_at = self._watched_at = time.monotonic()

    def attach(self) -> None:
        """Called on the server's loop whenever a page needs notices."""
        loop = asyncio.get_running_loop()
        if self._watch is None or self._watch.done() or self._watch.get_loop() is not loop:
            self._forget()
            self._watch = loop.create_task(self._receive(), context=Context())

    def revision(self, topic: str) -> str | None:
        """The latest that has been heard of, or None if the table must be asked."""
        return self._latest(topic) if self._is_fresh else None

    def revisions_after(self, topic: str, known: str) -> list[str] | None:
        """What a page has missed, or None if it may be this process that is behind."""
        sent = self._sent.get(topic, [])
        return sent[sent.index(known) + 1 :] if self._is_fresh and known in sent else None

    def still_stands(self, checked_at: float) -> bool:
        """Whether a right whose look-up began at this moment can be taken on trust."""
        return checked_at >= max(self._rechecked_at, time.monotonic() - TRUST_SECONDS)

    async def observe(self, revisions: dict[str, str], *, read_at: float) -> None:
        """Take in what was read from the table, unless something newer has been heard since."""
        heard = self._sent_at
        await self._send({topic: each for topic, each in revisions.items() if heard.get(topic, 0) < read_at})

    def announce(self, revisions: dict[str, str]) -> None:
        if self._watch and self._watch.get_loop().is_running():
            asyncio.run_coroutine_threadsafe(self._hear(revisions), self._watch.get_loop())
        if settings.REDIS_URL:
            from core.scaled import notices

            notices.publish(revisions)

    @property
    def _is_fresh(self) -> bool:
        return time.monotonic() - self._watched_at < LATE_SECONDS

    def _latest(self, topic: str) -> str | None:
        return self._sent[topic][-1] if topic in self._sent else None

    async def _hear(self, revisions: dict[str, str]) -> None:
        """Notices come in any order, and Redis echoes this process's own."""
        sent = self._sent
        await self._send(
            {topic: each for topic, each in revisions.items() if each not in sent.get(topic, ())}
        )

    async def _send(self, revisions: dict[str, str]) -> None:
        news = {topic: revision for topic, revision in revisions.items() if self._latest(topic) != revision}
        now = time.monotonic()
        for topic, revision in news.items():
            earlier = [each for each in self._sent.get(topic, ()) if each != revision]
            self._sent[topic] = [*earlier, revision][-REVISIONS_KEPT:]
        self._sent_at.update(dict.fromkeys(news, now))
        if any(topic.startswith(RECHECK_PREFIX) for topic in news):
            self._rechecked_at = now
        for topic, revision in news.items():
            await get_channel_layer().group_send(
                topic, {"type": "changed", "topic": topic, "revision": revision}
            )

    async def _receive(self) -> None:
        await asyncio.gather(self._watch_table(), *([self._hear_others()] if settings.REDIS_URL else []))

    async def _hear_others(self) -> None:
        from core.scaled import notices

        async for revisions in notices.listen():
            await self._hear(revisions)

    async def _watch_table(self) -> None:
        seen_until, failing = timezone.now(), False
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            now, started = timezone.now(), time.monotonic()
            try:
                await self.observe(await _revisions_since(seen_until - LOOK_BACK), read_at=started)
            except db.Error:
                if not failing:
                    logger.exception("Live topics could not be read")
                failing = True
            else:
                seen_until, failing, self._watched_at = now, False, started
            await presence.store_marks()


@database_sync_to_async
def _revisions_since(moment: datetime) -> dict[str, str]:
    return dict(Topic.objects.filter(changed_at__gte=moment).values_list("name", "revision"))


relay = Relay()

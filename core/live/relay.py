import asyncio
import logging
from datetime import datetime, timedelta

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django import db
from django.conf import settings
from django.utils import timezone

from core.models import Topic

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.5
# A change is stamped before it commits, so the watch looks back further than it sleeps.
LOOK_BACK = timedelta(seconds=10)


class Relay:
    """Carries new revisions to this process's sockets.

    The in-memory channel layer is safe only on the server's own loop, and other processes cannot reach
    it at all. So threads hand their notices to that loop, and a watch picks up what commands wrote.
    In the scaled mode Redis joins relays, not sockets: while it is down they stay open, served by the watch.
    """

    def __init__(self) -> None:
        self._watch: asyncio.Task[None] | None = None
        self._sent: dict[str, str] = {}

    def attach(self) -> None:
        """Called on the server's loop whenever a socket opens."""
        loop = asyncio.get_running_loop()
        if self._watch is None or self._watch.done() or self._watch.get_loop() is not loop:
            self._watch = loop.create_task(self._receive())

    def announce(self, revisions: dict[str, str]) -> None:
        if self._watch and self._watch.get_loop().is_running():
            asyncio.run_coroutine_threadsafe(self._send(revisions), self._watch.get_loop())
        if settings.REDIS_URL:
            from core.scaled import notices

            notices.publish(revisions)

    async def _send(self, revisions: dict[str, str]) -> None:
        for topic, revision in revisions.items():
            if self._sent.get(topic) != revision:
                self._sent[topic] = revision
                message = {"type": "changed", "topic": topic, "revision": revision}
                await get_channel_layer().group_send(topic, message)

    async def _receive(self) -> None:
        await asyncio.gather(self._watch_table(), *([self._hear_others()] if settings.REDIS_URL else []))

    async def _hear_others(self) -> None:
        from core.scaled import notices

        async for revisions in notices.listen():
            await self._send(revisions)

    async def _watch_table(self) -> None:
        seen_until, failing = timezone.now(), False
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            now = timezone.now()
            try:
                await self._send(await _revisions_since(seen_until - LOOK_BACK))
            except db.Error:
                if not failing:
                    logger.exception("Live topics could not be read")
                failing = True
            else:
                seen_until, failing = now, False


@database_sync_to_async
def _revisions_since(moment: datetime) -> dict[str, str]:
    return dict(Topic.objects.filter(changed_at__gte=moment).values_list("name", "revision"))


relay = Relay()

import asyncio
import logging
from datetime import timedelta

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.db import DatabaseError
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
    """

    def __init__(self) -> None:
        self._watch: asyncio.Task[None] | None = None
        self._sent: dict[str, str] = {}

    def attach(self) -> None:
        """Called on the server's loop whenever a socket opens."""
        loop = asyncio.get_running_loop()
        if self._watch is None or self._watch.done() or self._watch.get_loop() is not loop:
            self._watch = loop.create_task(self._watch_table())

    def announce(self, revisions: dict[str, str]) -> None:
        if self._watch and self._watch.get_loop().is_running():
            asyncio.run_coroutine_threadsafe(self._send(revisions), self._watch.get_loop())

    async def _send(self, revisions: dict[str, str]) -> None:
        for topic, revision in revisions.items():
            if self._sent.get(topic) != revision:
                self._sent[topic] = revision
                message = {"type": "changed", "topic": topic, "revision": revision}
                await get_channel_layer().group_send(topic, message)

    async def _watch_table(self) -> None:
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            try:
                await self._send(await _recent_revisions())
            except DatabaseError:
                logger.exception("Live topics could not be read")


@database_sync_to_async
def _recent_revisions() -> dict[str, str]:
    return dict(
        Topic.objects.filter(changed_at__gte=timezone.now() - LOOK_BACK).values_list("name", "revision")
    )


relay = Relay()

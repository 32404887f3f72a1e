import time
from contextlib import suppress
from typing import Any

from channels.exceptions import ChannelFull
from channels.layers import InMemoryChannelLayer

SWEEP_SECONDS = 10


class LocalLayer(InMemoryChannelLayer):
    """Channels' own layer looks through every socket and group for expired ones on each send and receive."""

    _swept_at = 0.0

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        """Sending never waits, so it needs no task for each socket."""
        self._clean_expired()
        for channel in list(self.groups.get(group, ())):
            with suppress(ChannelFull):
                await self.send(channel, message)

    def _clean_expired(self) -> None:
        if time.monotonic() - self._swept_at >= SWEEP_SECONDS:
            self._swept_at = time.monotonic()
            super()._clean_expired()

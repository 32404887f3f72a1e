"""New revisions, carried to every web process by channels-redis. The topic table makes up for losses."""

import asyncio
import threading
from collections.abc import AsyncIterator
from functools import cache

from channels.layers import get_channel_layer
from redis import RedisError

from core.scaled.outage import RETRY_SECONDS, Outage

LAYER = "processes"
GROUP = "revisions"

_outage = Outage("pages learn of changes from the database, a little later")


def publish(revisions: dict[str, str]) -> None:
    """Returns at once, in any thread of any process."""
    asyncio.run_coroutine_threadsafe(_publish(revisions), _sending_loop())


async def listen() -> AsyncIterator[dict[str, str]]:
    layer = get_channel_layer(LAYER)
    while True:
        try:
            channel = await layer.new_channel()
            await layer.group_add(GROUP, channel)
            break
        except (RedisError, OSError) as error:
            _outage.note(error)
            await layer.flush()
            await asyncio.sleep(RETRY_SECONDS)
    while True:  # From here on, the layer reconnects and subscribes again by itself.
        yield (await layer.receive(channel))["revisions"]


async def _publish(revisions: dict[str, str]) -> None:
    if _outage.is_fresh:
        return
    try:
        async with asyncio.timeout(RETRY_SECONDS):  # Any later, the table has told them already.
            await get_channel_layer(LAYER).group_send(GROUP, {"type": "revisions", "revisions": revisions})
    except (RedisError, OSError) as error:
        _outage.note(error)
    else:
        _outage.end()


@cache
def _sending_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="notices", daemon=True).start()
    return loop

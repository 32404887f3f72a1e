"""Notices, carried to every other web process by channels-redis. The topic table makes up for losses."""

import asyncio
import secrets
import threading
from collections.abc import AsyncIterator
from functools import cache

from channels.layers import get_channel_layer
from redis import RedisError

from core.processes.redis_outage import RETRY_SECONDS, Outage

LAYER = "processes"
GROUP = "notices"

# Redis sends each notice back to its sender too.
_sender = secrets.token_hex(8)
_outage = Outage("pages learn of changes from the database, a little later")


def publish(topics: list[str]) -> None:
    """Returns at once, in any thread of any process."""
    asyncio.run_coroutine_threadsafe(_publish(topics), _sending_loop())


async def listen() -> AsyncIterator[list[str]]:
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
        notice = await layer.receive(channel)
        if notice["sender"] != _sender:
            yield notice["topics"]


async def _publish(topics: list[str]) -> None:
    if _outage.is_fresh:
        return
    try:
        async with asyncio.timeout(RETRY_SECONDS):  # Any later, the table has told them already.
            await get_channel_layer(LAYER).group_send(
                GROUP, {"type": "notice", "topics": topics, "sender": _sender}
            )
    except (RedisError, OSError) as error:
        _outage.note(error)
    else:
        _outage.end()


@cache
def _sending_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="notices", daemon=True).start()
    return loop

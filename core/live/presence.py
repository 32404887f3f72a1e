"""How many devices have a topic's page open. It lives in the cache: losing it costs one heartbeat."""

import hashlib
import threading
import time
from collections import defaultdict

from asgiref.sync import sync_to_async
from django.core.cache import cache

# Each outlasts two of the page's heartbeats, or polls.
SOCKET_SECONDS = 25
POLL_SECONDS = 9

# When each link of each device lapses.
Links = dict[tuple[str, str], float]

_lock = threading.Lock()
_unstored: defaultdict[str, Links] = defaultdict(dict)


def mark(topic: str, *, device: str, link: str, seconds: int) -> None:
    """Count a device as present for this long, by one of its links: a socket, or its polling."""
    _store({topic: {(device, link): time.time() + seconds}})


def mark_soon(topic: str, *, device: str, link: str, seconds: int) -> None:
    """For the event loop, which must not wait for Redis. It counts from the next `store_marks`."""
    _unstored[topic][device, link] = time.time() + seconds


async def store_marks() -> None:
    if marks := _unstored.copy():
        _unstored.clear()
        await sync_to_async(_store, thread_sensitive=False)(marks)


def _store(marks: dict[str, Links]) -> None:
    for topic, links in marks.items():
        disguised = {(_disguise(device), link): until for (device, link), until in links.items()}
        with _lock:
            cache.set(f"presence:{topic}", _live_links(topic) | disguised, SOCKET_SECONDS)


def _disguise(session_key: str) -> str:
    return hashlib.blake2b(session_key.encode(), digest_size=8).hexdigest()


def device_count(topic: str) -> int:
    return len({device for device, _link in _live_links(topic)})


def _live_links(topic: str) -> Links:
    return {link: until for link, until in cache.get(f"presence:{topic}", {}).items() if until > time.time()}

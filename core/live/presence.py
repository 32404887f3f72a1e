"""How many devices have a topic's page open. It lives in the cache: losing it costs one heartbeat."""

import hashlib
import threading
import time

from django.core.cache import cache

# Each outlasts two of the page's heartbeats, or polls.
SOCKET_SECONDS = 25
POLL_SECONDS = 9

_lock = threading.Lock()


def mark(topic: str, *, device: str, link: str, seconds: int) -> None:
    """Count a device as present for this long, by one of its links: a socket, or its polling."""
    device = hashlib.blake2b(device.encode(), digest_size=8).hexdigest()  # It is a session's secret key.
    with _lock:
        links = {**_live_links(topic), (device, link): time.time() + seconds}
        cache.set(f"presence:{topic}", links, SOCKET_SECONDS)


def device_count(topic: str) -> int:
    return len({device for device, _link in _live_links(topic)})


def _live_links(topic: str) -> dict[tuple[str, str], float]:
    return {link: until for link, until in cache.get(f"presence:{topic}", {}).items() if until > time.time()}

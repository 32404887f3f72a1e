"""One rendering of a fragment for all the devices that ask for it together."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

# Long enough for one notice to reach every device. Whatever changes with no notice is no staler than this,
# or twice this if a second renderer made it.
KEEP_SECONDS = 2


@dataclass
class _Rendering:
    until: float
    html: str | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


_lock = threading.Lock()
_renderings: OrderedDict[Hashable, _Rendering] = OrderedDict()


def render_once(key: Hashable, render: Callable[[], str]) -> str:
    now = time.monotonic()
    with _lock:
        while _renderings and next(iter(_renderings.values())).until <= now:
            _renderings.popitem(last=False)
        rendering = _renderings.setdefault(key, _Rendering(now + KEEP_SECONDS))
    with rendering.lock:
        if rendering.html is None:
            rendering.html = render()
        return rendering.html


def rendered(key: Hashable) -> str | None:
    """Never waits."""
    rendering = _renderings.get(key)
    return rendering.html if rendering and rendering.until > time.monotonic() else None

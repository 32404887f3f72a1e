"""A busy embedded server has the lesson's fragments rendered by a second process, on another core.

That process keeps nothing that matters. Whenever it is starting, occupied or gone, the server renders.
"""

import io
import logging
import threading
import time
from functools import cache, lru_cache
from typing import Any

from django.http import HttpResponseBase
from django.urls import Resolver404, resolve

from core.apart import SecondProcess
from core.helpers import HelperFailed
from core.live import repeats
from tutorproject.pooled_requests import PooledHandler
from tutorproject.tuning import tune_for_rendering

logger = logging.getLogger(__name__)

# These read nothing from the server's own memory.
VIEWS = {"team:home", "desk:home"}
# It starts once the server has used this share of a core for this long.
BUSY_SHARE, BUSY_SECONDS = 0.4, 5
TIME_LIMIT_SECONDS = 20


class SecondRenderer:
    def __init__(self) -> None:
        self._process = SecondProcess(seconds=TIME_LIMIT_SECONDS)
        self._turn = threading.Lock()
        self._is_running = False
        self._measured_from = time.monotonic(), time.process_time()

    def respond(self, scope: Any) -> HttpResponseBase | None:
        """None leaves the request to the caller."""
        if scope["method"] != "GET" or _view_name(scope["path"]) not in VIEWS:
            return None
        if not self._turn.acquire(blocking=False):
            return None
        if not self._is_running and self._has_been_busy():
            threading.Thread(target=self._start, name="second renderer", daemon=True).start()
            return None
        try:
            return self._ask(scope) if self._is_running else None
        finally:
            self._turn.release()

    def _has_been_busy(self) -> bool:
        (then, used_then), now, used = self._measured_from, time.monotonic(), time.process_time()
        if now - then < BUSY_SECONDS:
            return False
        self._measured_from = now, used
        return used - used_then >= BUSY_SHARE * (now - then)

    def _start(self) -> None:
        try:
            self._process.call(tune_for_rendering)
            self._is_running = True
        except (HelperFailed, OSError):
            logger.warning("The second renderer did not start")
        finally:
            self._turn.release()

    def _ask(self, scope: Any) -> HttpResponseBase | None:
        try:
            response, handover = self._process.call(_respond, scope)
        except HelperFailed:
            logger.warning("The second renderer has stopped")
            self._is_running = False
            return None
        if handover:
            repeats.take_over(scope, handover)
        return response


@lru_cache(1000)
def _view_name(path: str) -> str | None:
    try:
        return resolve(path).view_name
    except Resolver404:
        return None


def _respond(scope: Any) -> tuple[HttpResponseBase, repeats.Handover | None]:
    return _handler().respond(scope, io.BytesIO()), repeats.hand_over(scope)


_handler = cache(PooledHandler)

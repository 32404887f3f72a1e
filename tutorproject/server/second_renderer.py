"""A busy embedded server has the lesson's fragments rendered by a second process, on another core.

That process keeps nothing that matters. Whenever it is starting, occupied, wrong or gone, the server renders.
"""

import io
import logging
import os
import threading
import time
from functools import cache, lru_cache
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.http import HttpResponseBase
from django.urls import Resolver404, resolve

from core.live import repeats
from core.processes.django_subprocess import DjangoSubprocess
from core.processes.subprocess_calls import SubprocessFailed
from tutorproject.server.pooled_requests import PooledHandler
from tutorproject.server.tuning import tune_for_rendering

logger = logging.getLogger(__name__)

# These read nothing from the server's own memory.
VIEWS = {"team:home", "desk:home"}
# It starts once the server has used this share of a core for this long.
BUSY_SHARE, BUSY_SECONDS = 0.4, 5
START_SECONDS, RENDER_SECONDS = 60, 5  # A page gives up on its fetch after 8.
TURN_SECONDS = 0.25


class SecondRenderer:
    def __init__(self, *, busy_share: float) -> None:
        self._busy_share = busy_share
        self._process = DjangoSubprocess(seconds=START_SECONDS)
        self._turn = threading.Lock()
        self._is_ready = False
        self._measured_for = BUSY_SECONDS
        self._measured_from = time.monotonic(), time.process_time()

    def takes(self, scope: Any) -> bool:
        if not self._is_ready and self._has_been_busy():
            self.start_soon()
        return self._is_ready and scope["method"] == "GET" and _view_name(scope["path"]) in VIEWS

    def respond(self, scope: Any) -> HttpResponseBase | None:
        if not self._turn.acquire(timeout=TURN_SECONDS):
            return None
        try:
            self._is_ready &= self._process.is_running
            return self._ask(scope) if self._is_ready else None
        finally:
            self._turn.release()

    def start_soon(self) -> None:
        if self._turn.acquire(blocking=False):
            threading.Thread(target=self._start, name="second renderer", daemon=True).start()

    def _has_been_busy(self) -> bool:
        (then, used_then), now, used = self._measured_from, time.monotonic(), time.process_time()
        if now - then < self._measured_for:
            return False
        self._measured_from = now, used
        return used - used_then >= self._busy_share * (now - then)

    def _start(self) -> None:
        try:
            self._process.seconds = START_SECONDS
            self._process.call(_prepare)
            self._process.seconds = RENDER_SECONDS
            self._is_ready = True
        except SubprocessFailed:
            logger.warning("The second renderer did not start")
            self._measured_for *= 2
        finally:
            self._turn.release()

    def _ask(self, scope: Any) -> HttpResponseBase | None:
        try:
            response, handover = self._process.call(_respond, scope)
        except SubprocessFailed:
            logger.warning("The second renderer has stopped")
            self._is_ready = False
            return None
        if response.status_code not in {HTTPStatus.OK, HTTPStatus.NO_CONTENT}:
            return None  # Only the server's own refusal counts.
        if handover:
            repeats.take_over(scope, handover)
        return response


def configured_renderer() -> SecondRenderer | None:
    """The scaled mode has none: it adds whole web processes instead."""
    if settings.REDIS_URL or settings.SECOND_RENDERER == "never":
        return None
    if settings.SECOND_RENDERER == "busy":
        return SecondRenderer(busy_share=BUSY_SHARE) if (os.cpu_count() or 1) > 1 else None
    renderer = SecondRenderer(busy_share=0)
    renderer.start_soon()
    return renderer


@lru_cache(1000)
def _view_name(path: str) -> str | None:
    try:
        return resolve(path).view_name
    except Resolver404:
        return None


def _prepare() -> None:
    _handler()
    tune_for_rendering()


def _respond(scope: Any) -> tuple[HttpResponseBase, repeats.Handover | None]:
    return _handler().respond(scope, io.BytesIO()), repeats.hand_over(scope)


_handler = cache(PooledHandler)

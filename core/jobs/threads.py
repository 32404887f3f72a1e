"""Threads that stay a while for the next job, since a new one must first open the database."""

import threading
from collections.abc import Callable
from contextvars import Context
from queue import Empty, SimpleQueue

from django.db import connection

LINGER_SECONDS = 10


class LingeringThreads:
    """Daemons, unlike an executor's, so that a hanging provider cannot keep the server from stopping."""

    def __init__(self) -> None:
        self._tasks = SimpleQueue[Callable[[], None]]()
        self._idle = threading.Semaphore(0)

    def start(self, task: Callable[[], None]) -> None:
        self._tasks.put(task)
        if not self._idle.acquire(blocking=False):
            threading.Thread(target=self._serve, name="job", daemon=True).start()

    def _serve(self) -> None:
        while True:
            try:
                task = self._tasks.get(timeout=LINGER_SECONDS)
            except Empty:
                if self._idle.acquire(blocking=False):  # Or else a task has just been promised this thread.
                    connection.close()
                    return
            else:
                Context().run(task)
                self._idle.release()

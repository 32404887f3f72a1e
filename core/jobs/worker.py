import logging
import threading
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta

from django.db import DatabaseError, connection
from django.utils import timezone

from core.jobs import queue, runner
from core.jobs.child import ChildWorker
from core.jobs.queue import Lease, StaleLease

logger = logging.getLogger(__name__)

# How soon a job is noticed that another process wrote, or that was postponed.
POLL_SECONDS = 0.25
RENEW_SECONDS = queue.LEASE_TIME.total_seconds() / 5


class Worker:
    """Runs jobs on threads in this process, up to a fixed number in each lane. `child` takes other lanes."""

    def __init__(self, threads_per_lane: Mapping[str, int], *, child: ChildWorker | None = None) -> None:
        self._child = child
        self._busy_at = time.monotonic()
        self._capacity = Counter(threads_per_lane)
        self._running: set[Lease] = set()
        self._renewed_at = 0.0
        self._stopping = threading.Event()
        self._dispatcher = threading.Thread(target=self._dispatch, name="jobs", daemon=True)

    @property
    def idle_seconds(self) -> float:
        return 0 if self._running else time.monotonic() - self._busy_at

    def start(self) -> None:
        self._dispatcher.start()

    def stop(self) -> None:
        """Hand unfinished jobs back, so that the next start need not wait for their leases."""
        self._stopping.set()
        queue.work_arrived.set()
        self._dispatcher.join()
        for lease in self._running.copy():
            with suppress(StaleLease):
                lease.postpone(timedelta())
        if self._child:
            self._child.stop()

    def _dispatch(self) -> None:
        while not self._stopping.is_set():
            queue.work_arrived.clear()
            try:
                self._renew_leases()
                self._fill_lanes()
            except DatabaseError:
                logger.exception("The job table could not be reached")
                connection.close()
            queue.work_arrived.wait(POLL_SECONDS)
        connection.close()

    def _renew_leases(self) -> None:
        if time.monotonic() - self._renewed_at < RENEW_SECONDS:
            return
        for lease in self._running.copy():
            with suppress(StaleLease):
                lease.renew()
        self._renewed_at = time.monotonic()

    def _fill_lanes(self) -> None:
        free = self._capacity - Counter(lease.lane for lease in self._running.copy())
        due = queue.open_jobs().filter(not_before__lte=timezone.now())
        for lane in due.values_list("lane", flat=True).distinct():
            if self._child and lane in self._child.lanes:
                self._child.ensure_running()
            while free[lane] and (lease := queue.claim(lane)):
                free[lane] -= 1
                self._running.add(lease)
                # A daemon, so that a hanging provider cannot keep the server from stopping.
                threading.Thread(target=self._run, args=[lease], name=lease.name, daemon=True).start()

    def _run(self, lease: Lease) -> None:
        try:
            runner.run(lease)
        finally:
            connection.close()
            self._busy_at = time.monotonic()
            self._running.discard(lease)
            queue.work_arrived.set()

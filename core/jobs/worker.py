import logging
import threading
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from functools import partial

from django import db
from django.db import close_old_connections, connection
from django.utils import timezone

from core.jobs import queue, roster, runner
from core.jobs.child import ChildWorker
from core.jobs.queue import Lease, StaleLease
from core.jobs.threads import LingeringThreads

logger = logging.getLogger(__name__)

# How soon a job is noticed that was postponed, or whose wake-up never came.
POLL_SECONDS = 0.25
RENEWALS_PER_LEASE = 4


class Worker:
    """Runs jobs on threads in this process, up to a fixed number in each lane. `child` takes other lanes."""

    def __init__(self, threads_per_lane: Mapping[str, int], *, child: ChildWorker | None = None) -> None:
        self._child = child
        self._busy_at = time.monotonic()
        self._capacity = Counter(threads_per_lane)
        self._lanes = [*threads_per_lane, *(child.lanes if child else [])]
        self._threads = LingeringThreads()
        self._entry = roster.Entry()
        self._running: set[Lease] = set()
        self._dropped: set[Lease] = set()  # Their threads lost the database, and could not say so.
        self._tended_at = self._renewed_at = 0.0
        self._failing = False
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
        self._dropped.update(self._running.copy())
        with suppress(db.Error):  # The entry then stays, and the next worker hands them back.
            self._hand_back_dropped()
            self._entry.remove()
        if self._child:
            self._child.stop()

    def _dispatch(self) -> None:
        while not self._stopping.is_set():
            queue.work_arrived.clear()
            try:
                self._tend_leases()
                self._fill_lanes()
                self._failing = False
            except (db.Error, OSError):
                if not self._failing:
                    logger.exception("The job table or the roster could not be reached")
                self._failing = True
                connection.close()
                self._stopping.wait(POLL_SECONDS)
            else:
                queue.work_arrived.wait(POLL_SECONDS)
        connection.close()

    def _tend_leases(self) -> None:
        if time.monotonic() - self._tended_at < POLL_SECONDS:
            return
        self._tended_at = time.monotonic()
        self._renew_leases()
        queue.follow_the_clock()
        self._hand_back_dropped()
        connection.ensure_connection()  # Without one, there is nothing good to report.
        self._entry.report(self._lanes)
        for entry in roster.entries():
            if entry.has_died():
                queue.end_leases(holder=entry.name)
                entry.remove()

    def _renew_leases(self) -> None:
        now, running = time.monotonic(), self._running.copy()
        shortest = min((queue.lease_time(lease.lane).total_seconds() for lease in running), default=0)
        if now - self._renewed_at >= shortest / RENEWALS_PER_LEASE:
            queue.renew_all(running, holder=self._entry.name)
            self._renewed_at = now

    def _hand_back_dropped(self) -> None:
        for lease in self._dropped.copy():
            with suppress(StaleLease):
                lease.postpone(timedelta())
            self._dropped.discard(lease)

    def _fill_lanes(self) -> None:
        free = self._capacity - Counter(lease.lane for lease in self._running.copy())
        due = queue.open_jobs().filter(lane__in=self._lanes, not_before__lte=timezone.now())
        for lane in due.values_list("lane", flat=True).distinct():
            if self._child and lane in self._child.lanes:
                self._child.ensure_running()
            while free[lane] and (
                lease := queue.claim(lane, holder=self._entry.name, busy_with=self._running.copy())
            ):
                free[lane] -= 1
                self._running.add(lease)
                self._threads.start(partial(self._run, lease))

    def _run(self, lease: Lease) -> None:
        try:
            runner.run(lease)
        except db.Error as error:
            logger.warning("Job %s #%s is handed back: %s", lease.name, lease.job_id, type(error).__name__)
            self._dropped.add(lease)
        finally:
            close_old_connections()
            self._busy_at = time.monotonic()
            self._running.discard(lease)
            queue.work_arrived.set()

"""The embedded mode's worker, which takes jobs from the table and runs them on threads."""

import logging
import subprocess
import threading
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from contextvars import Context
from datetime import timedelta
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue

from django import db
from django.db import close_old_connections, connection

from core.jobs import queue, roster, runner
from core.jobs.models import Job
from core.jobs.queue import Lease, StaleLease

logger = logging.getLogger(__name__)

# How soon a job is noticed that was postponed, or that another process enqueued.
POLL_SECONDS = 0.25
RENEWALS_PER_LEASE = 4
LINGER_SECONDS = 10
# A child that dies at once is not restarted in a tight loop.
RESTART_SECONDS = 3


class Worker:
    """Runs up to a fixed number of jobs in each lane. `child` takes other lanes.

    One thread looks for work. Another keeps the leases, so that nothing the first waits for lets them lapse.
    """

    def __init__(self, threads_per_lane: Mapping[str, int], *, child: "ChildProcess | None" = None) -> None:
        self._threads_per_lane, self._child = threads_per_lane, child
        self._lanes = [*threads_per_lane, *(child.lanes if child else [])]
        self._threads = LingeringThreads()
        self._entry = roster.Entry()
        self._running: set[Lease] = set()
        self._dropped: set[Lease] = set()  # Their threads lost the database, and could not say so.
        self._busy_at, self._renewed_at = time.monotonic(), 0.0
        self._stopping = threading.Event()
        self._loops = [
            threading.Thread(target=self._repeat, args=[step], name=name, daemon=True)
            for name, step in [("leases", self._keep_leases), ("jobs", self._look_for_work)]
        ]

    @property
    def is_running(self) -> bool:
        return not self._stopping.is_set() and all(loop.is_alive() for loop in self._loops)

    @property
    def idle_seconds(self) -> float:
        return 0 if self._running else time.monotonic() - self._busy_at

    def start(self) -> None:
        for loop in self._loops:
            loop.start()

    def stop(self) -> None:
        """Hand unfinished jobs back, so that the next worker need not wait for their leases."""
        self._stopping.set()
        queue.work_arrived.set()
        for loop in self._loops:
            loop.join()
        self._dropped.update(self._running.copy())
        with suppress(db.Error):  # The entry then stays, and the next worker hands them back.
            self._hand_back_dropped()
            self._entry.remove()
        if self._child:
            self._child.stop()

    def _repeat(self, step: Callable[[], None]) -> None:
        is_failing = False
        while not self._stopping.is_set():
            try:
                step()
                is_failing = False
            except (db.Error, OSError):
                if not is_failing:
                    logger.exception("The job table or the roster could not be reached")
                is_failing = True
                connection.close()
                self._stopping.wait(POLL_SECONDS)
        connection.close()

    # Running jobs

    def _look_for_work(self) -> None:
        queue.work_arrived.clear()
        for lane in queue.due_jobs().filter(lane__in=self._lanes).values_list("lane", flat=True).distinct():
            if self._child and lane in self._child.lanes:
                self._child.ensure_running()
            else:
                self._start_jobs(lane)
        self._wait_for_work()

    def _wait_for_work(self) -> None:
        queue.work_arrived.wait(POLL_SECONDS)

    def _start_jobs(self, lane: str) -> None:
        while self._free_threads(lane) and (lease := self._claim(lane)):
            self._threads.start(partial(self._run, lease))

    def _free_threads(self, lane: str) -> int:
        return self._threads_per_lane[lane] - sum(lease.lane == lane for lease in self._running.copy())

    def _claim(self, lane: str, *, only: Job | None = None) -> Lease | None:
        if self._stopping.is_set():
            return None
        if lease := queue.claim(lane, only=only, holder=self._entry.name, busy_with=self._running.copy()):
            self._running.add(lease)
        return lease

    def _run(self, lease: Lease) -> None:
        try:
            Context().run(runner.run, lease)  # A job must not inherit the last one's language, for example.
        except db.Error as error:
            logger.warning("Job %s #%s is handed back: %s", lease.name, lease.job_id, type(error).__name__)
            self._dropped.add(lease)
        finally:
            close_old_connections()
            self._busy_at = time.monotonic()
            self._running.discard(lease)
            queue.work_arrived.set()

    # Keeping leases

    def _keep_leases(self) -> None:
        self._renew_leases()
        queue.follow_the_clock()
        self._hand_back_dropped()
        self._entry.report(self._lanes)  # Only now that the job table has answered.
        for entry in roster.entries():
            if entry.has_died():
                queue.end_leases(holder=entry.name)
                entry.remove()
        self._stopping.wait(POLL_SECONDS)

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


class LingeringThreads:
    """Threads that stay a while for the next job, since a new one must first open the database.

    They are daemons, unlike an executor's, so that a hanging provider cannot keep the server from stopping.
    """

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
                task()
                self._idle.release()


class ChildProcess:
    """Another worker, which keeps PyTorch's memory and long computations out of this process.

    It is started when one of its lanes has work. It ends when idle, or when its standard input closes.
    """

    def __init__(self, lanes: Collection[str], command: Sequence[str], *, folder: Path) -> None:
        self.lanes = lanes
        self._command, self._folder = command, folder
        self._process: subprocess.Popen[bytes] | None = None
        self._started_at = -float("inf")

    def ensure_running(self) -> None:
        if self._process and self._process.poll() is None:
            return
        if time.monotonic() - self._started_at >= RESTART_SECONDS:
            self.stop()
            self._started_at = time.monotonic()
            self._process = subprocess.Popen(
                self._command, cwd=self._folder, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
            )

    def stop(self) -> None:
        if self._process is None:
            return
        try:
            self._process.communicate(timeout=10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._process = None

"""Running jobs in the caller's own process, so that a command's work is done when it exits."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, connection

from core.errors import Refusal
from core.jobs import queue, runner
from core.jobs.models import Job
from core.jobs.queue import Lease, StaleLease

TICK_SECONDS = 0.5


@contextmanager
def finishing_jobs() -> Iterator[None]:
    """At the end, run what was enqueued within, and whatever that enqueues in turn."""
    with queue.collecting_jobs() as jobs:
        yield
        while jobs:
            run_here(jobs.pop(0))


def run_here(job: Job, *, on_tick: Callable[[], object] = lambda: None) -> None:
    """Return once the job has ended. If a running server takes it first, wait for that instead."""
    while queue.open_jobs().filter(pk=job.pk).exists():
        if lease := queue.claim(job.lane, only=job):
            with _renewed(lease, on_tick):
                _run_until_interrupted(lease)
        else:
            queue.follow_the_clock()
            on_tick()
            time.sleep(TICK_SECONDS)


def _run_until_interrupted(lease: Lease) -> None:
    try:
        runner.run(lease)
    except KeyboardInterrupt:
        # Left open, the job would start again by itself with the next server.
        with suppress(StaleLease):
            runner.give_up(lease, Refusal("Stopped by hand."))
        raise


@contextmanager
def _renewed(lease: Lease, on_tick: Callable[[], object]) -> Iterator[None]:
    if connection.in_atomic_block:  # Nobody else can see the job, let alone take it.
        yield
        return
    ended = threading.Event()

    def keep() -> None:
        while not ended.wait(TICK_SECONDS):
            with suppress(StaleLease, DatabaseError):
                lease.renew()
                on_tick()
        connection.close()

    keeper = threading.Thread(target=keep, name="lease", daemon=True)
    keeper.start()
    try:
        yield
    finally:
        ended.set()
        keeper.join()

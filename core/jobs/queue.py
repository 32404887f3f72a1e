"""The job table: adding a job, claiming it, and the lease under which it runs."""

import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from core.jobs import broker
from core.jobs.models import Job, Lane

LEASE_TIME = timedelta(seconds=4)
# A computation can keep the renewing thread waiting. A death is noticed sooner than this, by the roster.
LONG_LEASE_TIME = timedelta(seconds=30)
# Two hosts' clocks may differ by this much without either having been set back.
CLOCK_SLACK = timedelta(seconds=1)

# Spares the embedded worker the wait until its next look at the table.
work_arrived = threading.Event()
collected: ContextVar[list[Job] | None] = ContextVar("collected", default=None)


class StaleLease(Exception):
    """The job has passed to another worker, so this one's result must not be stored."""


@dataclass(frozen=True, eq=False)
class Lease:
    """The right to finish one job. It lapses unless renewed, which is how a crashed job runs again."""

    job_id: int
    name: str
    lane: str
    payload: dict[str, Any]
    claim: int
    failures: int = 0

    def finish(self) -> None:
        """Call inside the transaction that stores the result: both happen once, or neither does."""
        self._update(status=Job.Status.DONE, error="", finished_at=timezone.now())

    def fail(self, error: str) -> None:
        self._update(status=Job.Status.FAILED, error=error, finished_at=timezone.now())

    def postpone(self, delay: timedelta, error: str = "") -> None:
        self._queue_again(delay, error=error)

    def retry(self, delay: timedelta, error: str) -> None:
        """Postpone, and count the attempt as a failure."""
        self._queue_again(delay, error=error, failures=self.failures + 1)

    def renew(self) -> None:
        self._update(**_due_in(lease_time(self.lane)))

    def _queue_again(self, delay: timedelta, **fields: Any) -> None:
        times = _due_in(delay)
        self._update(status=Job.Status.QUEUED, **times, **fields)
        _tell_workers(self.job_id, self.lane, times["not_before"])

    def _update(self, **fields: Any) -> None:
        if not Job.objects.filter(pk=self.job_id, status=Job.Status.RUNNING, claims=self.claim).update(
            **fields
        ):
            raise StaleLease(f"{self.name} #{self.job_id}")


def lease_time(lane: str) -> timedelta:
    return LONG_LEASE_TIME if lane in {Lane.TRACING, Lane.HEAVY} else LEASE_TIME


def renew_all(leases: Collection[Lease], *, holder: str) -> None:
    for span in {lease_time(lease.lane) for lease in leases}:
        ids = [lease.job_id for lease in leases if lease_time(lease.lane) == span]
        _change_unlocked(_held_by(holder).filter(pk__in=ids), **_due_in(span))


def end_leases(*, holder: str) -> None:
    """Make a dead worker's jobs claimable now."""
    _held_by(holder).update(**_due_in(timedelta()))


def follow_the_clock() -> None:
    """After the clock has been set back, start each wait again instead of waiting for it to catch up."""
    timed = open_jobs().annotate(since=Coalesce("timed_at", "created_at"))  # Until it is first claimed.
    ahead = timed.filter(since__gt=timezone.now() + CLOCK_SLACK)
    for pk, since, not_before in list(ahead.values_list("pk", "since", "not_before")):
        _change_unlocked(open_jobs().filter(pk=pk, not_before=not_before), **_due_in(not_before - since))


def _due_in(delay: timedelta) -> dict[str, datetime]:
    now = timezone.now()
    return {"timed_at": now, "not_before": now + delay}


def _held_by(holder: str) -> QuerySet[Job]:
    return Job.objects.filter(status=Job.Status.RUNNING, holder=holder)


@transaction.atomic
def _change_unlocked(jobs: QuerySet[Job], **fields: Any) -> int:
    """The transaction that has locked a row may be long, and waiting for it would stall every lane."""
    return jobs.filter(pk__in=jobs.select_for_update(skip_locked=True).values("pk")).update(**fields)


def enqueue(
    name: str, lane: Lane, payload: dict[str, Any], *, not_before: datetime | None = None, once: bool = False
) -> Job:
    """The payload holds ids, never text. With `once`, an identical job that has not started will do."""
    waiting = Job.objects.filter(status=Job.Status.QUEUED, lane=lane, name=name, payload=payload)
    # Writing to the row keeps a worker from starting it before this transaction's changes can be seen.
    job = waiting.first() if once and waiting.update(error="") else None
    job = job or Job.objects.create(
        name=name, lane=lane, payload=payload, not_before=not_before or timezone.now()
    )
    if (jobs := collected.get()) is not None:
        jobs.append(job)
    _tell_workers(job.pk, lane, job.not_before)
    return job


def _tell_workers(job_id: int, lane: str, due: datetime) -> None:
    if settings.REDIS_URL:
        transaction.on_commit(lambda: broker.send(job_id, str(lane), due), robust=True)
    else:
        transaction.on_commit(work_arrived.set)


@contextmanager
def collecting_jobs() -> Iterator[list[Job]]:
    """The list grows by each job that is enqueued within."""
    jobs: list[Job] = []
    token = collected.set(jobs)
    try:
        yield jobs
    finally:
        collected.reset(token)


def collect_open(name: str, **ids: int) -> None:
    """For a request whose work an earlier one began: it must wait for that job as for its own."""
    if (jobs := collected.get()) is not None:
        jobs.extend(open_jobs().filter(name=name, **{f"payload__{key}": pk for key, pk in ids.items()}))


def open_jobs() -> QuerySet[Job]:
    return Job.objects.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING])


def due_jobs() -> QuerySet[Job]:
    """Those whose time has come, and those whose lease has lapsed."""
    return open_jobs().filter(not_before__lte=timezone.now())


def claim(
    lane: str, *, only: Job | None = None, holder: str = "", busy_with: Collection[Lease] = ()
) -> Lease | None:
    """Take the lane's longest-waiting job. Looking needs no write lock, and of two rivals one wins."""
    due = due_jobs().filter(lane=lane)
    if only:
        due = due.filter(pk=only.pk)
    if busy_with:  # A worker that was held up renews its own leases; it does not run their jobs twice.
        due = due.exclude(status=Job.Status.RUNNING, pk__in=[lease.job_id for lease in busy_with])
    while job := due.order_by("not_before", "pk").first():
        if _change_unlocked(
            due.filter(pk=job.pk, claims=job.claims),
            status=Job.Status.RUNNING,
            claims=job.claims + 1,
            holder=holder,
            **_due_in(lease_time(lane)),
        ):
            return Lease(job.pk, job.name, job.lane, job.payload, job.claims + 1, job.failures)
        due = due.exclude(pk=job.pk)
    return None

"""Handlers, and what becomes of a job when its handler returns or fails."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from django.db import InterfaceError, OperationalError, transaction

from core.errors import Refusal
from core.jobs.models import Lane
from core.jobs.queue import Lease, StaleLease, claim, follow_the_clock

logger = logging.getLogger(__name__)

MAX_TRIES = 3
# Claims also count crashes. This stops a job that kills its worker from doing so for ever.
MAX_CLAIMS = 10
LONGEST_WAIT_SECONDS = 60
PAUSE_AFTER_DATABASE_ERROR = timedelta(seconds=0.5)

Run = Callable[[Lease], None]
GiveUp = Callable[[Lease, Exception], None]


class TryLater(Exception):
    """A passing fault. The job runs again after `seconds`, or after a pause that doubles each time."""

    def __init__(self, message: str, seconds: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds


@dataclass(frozen=True)
class Handler:
    run: Run
    on_failure: GiveUp | None


_handlers: dict[str, Handler] = {}


def handler(name: str, *, on_failure: GiveUp | None = None) -> Callable[[Run], Run]:
    """Register a job's handler. It may run more than once; see `Lease.finish`.

    `on_failure` runs in the transaction that marks the job failed, so nobody is left waiting for it.
    """

    def register(function: Run) -> Run:
        _handlers[name] = Handler(function, on_failure)
        return function

    return register


def has_handler(name: str) -> bool:
    return name in _handlers


def run(lease: Lease) -> None:
    with suppress(StaleLease):
        try:
            if lease.claim > MAX_CLAIMS:
                raise Refusal("The job was interrupted too many times.")
            _handlers[lease.name].run(lease)
        except StaleLease:
            raise
        except Exception as error:
            _retry_or_give_up(lease, error)
        else:
            lease.finish()  # Stale, and ignored, if the handler has finished the job itself.


def run_due() -> int:
    """Run every job that is due, in this thread, and say how many ran."""
    follow_the_clock()
    count = 0
    while lease := next(filter(None, map(claim, Lane.values)), None):
        run(lease)
        count += 1
    return count


def give_up(lease: Lease, error: Exception) -> None:
    with transaction.atomic():
        lease.fail(_summary(error))
        if (registered := _handlers.get(lease.name)) and registered.on_failure:
            registered.on_failure(lease, error)


def _retry_or_give_up(lease: Lease, error: Exception) -> None:
    if not isinstance(error, Refusal | TryLater):
        logger.error("Job %s #%s failed", lease.name, lease.job_id, exc_info=error)
    if isinstance(error, OperationalError | InterfaceError) and lease.claim < MAX_CLAIMS:
        # Losing the database is an interruption like a crash, and leaves the job its tries.
        lease.postpone(PAUSE_AFTER_DATABASE_ERROR, _summary(error))
        return
    if isinstance(error, TryLater) and lease.failures + 1 < MAX_TRIES:
        seconds = 2**lease.failures if error.seconds is None else error.seconds
        if seconds <= LONGEST_WAIT_SECONDS:
            lease.retry(timedelta(seconds=seconds), _summary(error))
            return
    give_up(lease, error)


def _summary(error: Exception) -> str:
    # An unexpected error's own message might quote a pupil.
    return str(error) if isinstance(error, Refusal | TryLater) else type(error).__name__

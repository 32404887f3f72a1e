"""Erased text lingers in SQLite's write-ahead log and in the slack of its pages, and in copies."""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.db import OperationalError, connection
from django.dispatch import Signal
from django.utils import timezone

from classroom.models import Event
from core.database.connections import database_size
from core.database.sqlite.checkpoints import checkpoint
from core.jobs import Lane, collecting_jobs, enqueue

SCRUB_JOB = "classroom.scrub_database"
# Rewriting the file stops every writer. Up to this size it takes under a second.
QUICK_TO_REWRITE = 50 * 2**20
QUIET_FOR = timedelta(minutes=10)
WAIT_FOR_READERS_SECONDS = 2
PAUSE_WHEN_BUSY = timedelta(seconds=15)

# For the apps above, which make the copies. Each receiver returns the names of those that it knows are clean.
clearing_copies = Signal()


def scrub_soon(after: timedelta = timedelta(0)) -> None:
    """Part of the transaction that erases."""
    with collecting_jobs():  # Hide the job from the caller: it may not run until the lesson is over.
        payload = {"is_repeat": bool(after)}  # Keeps a new erasure from merging with a postponed job.
        enqueue(SCRUB_JOB, Lane.MIRRORS, payload, not_before=timezone.now() + after, once=True)


def scrub() -> None:
    if connection.vendor == "sqlite":
        _scrub_database()
    clear_copies()


def clear_copies() -> set[str]:
    return {name for _receiver, clean in clearing_copies.send(None) for name in clean or ()}


def rewrite_or_retry() -> bool:
    """Rewrite the file now, however large, and say whether that worked. If not, a job tries again."""
    if connection.vendor != "sqlite":
        return False
    if not (is_clean := _rewrite_database_file()):
        scrub_soon(PAUSE_WHEN_BUSY)
    return is_clean


def _scrub_database() -> None:
    """The log is emptied at once. A large file is rewritten when the school has gone quiet."""
    if not _empty_log():
        scrub_soon(PAUSE_WHEN_BUSY)
    elif (database_size() > QUICK_TO_REWRITE and _is_in_use()) or not _rewrite_database_file():
        scrub_soon(QUIET_FOR)


def _rewrite_database_file() -> bool:
    """Say whether old text is gone. A full disk, or a reader that will not let go, may keep it."""
    with suppress(OperationalError), connection.cursor() as cursor:
        cursor.execute("VACUUM")
        return _empty_log()
    return False


def _empty_log() -> bool:
    """Truncate the write-ahead log. Writers wait while this waits for readers, so it gives up quickly."""
    if connection.in_atomic_block:  # It would wait for this very transaction.
        return False
    database = Path(connection.settings_dict["NAME"])
    return checkpoint(database, "TRUNCATE", wait_seconds=WAIT_FOR_READERS_SECONDS)


def _is_in_use() -> bool:
    last = Event.objects.order_by("pk").last()
    return last is not None and last.created_at > timezone.now() - QUIET_FOR

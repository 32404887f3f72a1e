"""Erased text lingers in SQLite's write-ahead log and in the slack of its pages. This clears both."""

from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError, connection
from django.utils import timezone

from classroom.models import Event
from core.jobs import Lane, collecting_jobs, enqueue

SCRUB_JOB = "classroom.scrub_database"
# Rewriting the file stops every writer. Up to this size it takes under a second.
QUICK_TO_REWRITE = 50 * 2**20
QUIET_FOR = timedelta(minutes=10)
WAIT_FOR_READERS_MS = 2000
PAUSE_WHEN_BUSY = timedelta(seconds=15)


def scrub_soon(after: timedelta = timedelta(0)) -> None:
    """Part of the transaction that erases."""
    if connection.vendor == "sqlite":
        with collecting_jobs():  # Kept from the caller's list, since it may wait for the end of a lesson.
            payload = {"is_repeat": bool(after)}  # So that a new erasure never joins a postponed job.
            enqueue(SCRUB_JOB, Lane.MIRRORS, payload, not_before=timezone.now() + after, once=True)


def scrub() -> None:
    """The log is emptied at once. A large file is rewritten when the school has gone quiet."""
    if connection.vendor != "sqlite":  # The school has moved since.
        return
    if not _empty_log():
        scrub_soon(PAUSE_WHEN_BUSY)
    elif (_file_size() > QUICK_TO_REWRITE and _is_in_use()) or not rewrite_database_file():
        scrub_soon(QUIET_FOR)


def rewrite_database_file() -> bool:
    """Say whether old text is gone. A full disk, or a reader that will not let go, may keep it."""
    if connection.vendor == "sqlite":
        with suppress(OperationalError), connection.cursor() as cursor:
            cursor.execute("VACUUM")
            return _empty_log()
    return False


def _empty_log() -> bool:
    """It keeps writers waiting while it waits for readers, so it gives a long one up quickly."""
    with suppress(OperationalError), connection.cursor() as cursor:
        (usual_wait,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {WAIT_FOR_READERS_MS}")
        try:
            is_busy, *_pages = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual_wait}")
        return not is_busy
    return False


def _file_size() -> int:
    with connection.cursor() as cursor:
        return cursor.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ).fetchone()[0]


def _is_in_use() -> bool:
    last = Event.objects.order_by("pk").last()
    return last is not None and last.created_at > timezone.now() - QUIET_FOR

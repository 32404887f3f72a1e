"""Copying the write-ahead log into the database. Every checkpoint must go through `checkpoint`.

Before 3.51.3, SQLite can lose a transaction when a checkpoint starts just as another connection's commit
resets the log (sqlite.org/wal.html#walresetbug). A commit resets only a log that has been copied whole. So
checkpoints take turns, and each first adds a page to the log: until it has copied that page, nothing can
reset the log. SQLite's own checkpoint, when the last connection closes, has the file to itself.
"""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

LOCK_SUFFIX = "-checkpoint"
# About where SQLite would start a checkpoint by itself.
LOG_BYTES = 4 * 2**20
LOOK_SECONDS = 0.5
WAIT_SECONDS = 0.02

_looked_at = -float("inf")


def take_over(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA wal_autocheckpoint = 0")
    # A reset then cuts the file back, so a larger file means that a checkpoint is due.
    connection.execute(f"PRAGMA journal_size_limit = {LOG_BYTES}")


def keep_log_small(database: Path) -> None:
    """Cheap enough to call before every query. What fails is tried again at the next look."""
    global _looked_at
    if time.monotonic() - _looked_at < LOOK_SECONDS:
        return
    _looked_at = time.monotonic()
    with suppress(OSError, sqlite3.Error):
        if _beside(database, "-wal").stat().st_size > LOG_BYTES:
            # The first lets writers carry on. The second stops them for the little that they have added.
            checkpoint(database, "PASSIVE", wait_seconds=WAIT_SECONDS)
            checkpoint(database, "FULL", wait_seconds=WAIT_SECONDS)


def checkpoint(database: Path, mode: Literal["PASSIVE", "FULL", "TRUNCATE"], *, wait_seconds: float) -> bool:
    """Say whether it finished. Call it outside a transaction, since it has a connection of its own."""
    try:
        with (
            FileLock(_beside(database, LOCK_SUFFIX), timeout=wait_seconds),
            closing(sqlite3.connect(database, timeout=wait_seconds, isolation_level=None)) as own,
        ):
            take_over(own)
            own.execute("PRAGMA synchronous = NORMAL")  # Checkpoints still sync. The added page need not.
            [unchanged] = own.execute("PRAGMA user_version").fetchone()
            own.execute(f"PRAGMA user_version = {unchanged}")
            is_busy, *_pages = own.execute(f"PRAGMA wal_checkpoint({mode})").fetchone()
    except (Timeout, sqlite3.OperationalError):  # Others kept it waiting, or the disk is full.
        return False
    return not is_busy


def _beside(database: Path, suffix: str) -> Path:
    return Path(f"{database.resolve()}{suffix}")

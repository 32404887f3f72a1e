"""What backing up and restoring share: room to work in, and what an archive never carries."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import DatabaseError, connection

from agents.calls.connection import store
from core import journal
from core.errors import Refusal
from core.jobs import roster
from core.journal.backup_register import backups_folder, forget_unfinished
from tutorproject.backups import sqlite
from tutorproject.server import home_lock, home_marks
from tutorproject.server.environment import KEY_LOCK

ABANDONED_SECONDS = 24 * 60 * 60


def workspace() -> "TemporaryDirectory[str]":
    """A temporary folder among the backups, so a crash's leftovers are private and listed on receipts."""
    backups_folder().mkdir(mode=0o700, exist_ok=True)
    remove_abandoned(backups_folder(), "unfinished-")
    return TemporaryDirectory(prefix="unfinished-", dir=backups_folder())


def remove_abandoned(folder: Path, prefix: str) -> None:
    for leftover in folder.glob(f"{prefix}*"):
        with suppress(OSError):
            if leftover.stat().st_mtime >= time.time() - ABANDONED_SECONDS:
                continue
            if leftover.is_dir():
                shutil.rmtree(leftover)
            else:
                leftover.unlink()
                forget_unfinished(leftover)


def is_left_out(path: Path) -> bool:
    """Whether a path in the data folder is something that no archive carries."""
    home = settings.TUTORGATE_HOME
    # After a move to PostgreSQL, the SQLite file still holds whatever has been erased since.
    database = sqlite.files() if connection.vendor == "sqlite" else sqlite.files(home / sqlite.USUAL_NAME)
    locks = [roster.folder(), home / home_lock.FILE, home / KEY_LOCK, home / store.LOCK, home / store.DRAFT]
    marks = [home / name for name in (home_marks.POSTGRESQL, home_marks.RESTORING, home_marks.COPY)]
    if path in [backups_folder(), journal.path(), *locks, *marks]:
        return True
    return path.resolve() in [*database, settings.READING_MODELS_FOLDER]


@contextmanager
def refusing_failures(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, DatabaseError, sqlite3.Error) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise Refusal(f"{what}: {cause}.") from error

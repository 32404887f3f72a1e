"""Copying a SQLite database."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import connection

from core.database import full_disk
from core.database.snapshot import snapshot
from core.database.sqlite.checkpoints import LOCK_SUFFIX
from core.errors import Refusal
from tutorproject.backups.schema_versions import Migration

USUAL_NAME = "tutorgate.sqlite3"
HEADER = b"SQLite format 3\0"


class Damaged(Refusal):
    pass


def files(database: Path | None = None) -> list[Path]:
    """The database, by default the one in use, then what SQLite keeps beside it."""
    path = (database or Path(connection.settings_dict["NAME"])).resolve()
    return [path.with_name(path.name + suffix) for suffix in ("", "-wal", "-shm", "-journal", LOCK_SUFFIX)]


def connect_even_if_full() -> None:
    """On a full disk SQLite cannot create its WAL index file. Exclusive locking keeps the index in memory."""
    try:
        with closing(sqlite3.connect(files()[0])) as trial:
            trial.execute("PRAGMA user_version")
    except sqlite3.OperationalError as error:
        if not full_disk.caused(error):
            raise
        options = connection.settings_dict["OPTIONS"]
        options["init_command"] = f"PRAGMA locking_mode=EXCLUSIVE; {options['init_command']}"


@contextmanager
def dumping(target: Path) -> Iterator[None]:
    """Queries within see exactly what is copied. Writers carry on meanwhile."""
    with snapshot(), connection.cursor() as cursor:
        cursor.execute("SELECT COUNT(*) FROM sqlite_master")  # The first read fixes the instant.
        target.touch(mode=0o600)
        with closing(sqlite3.connect(target)) as copy:
            connection.connection.backup(copy)
            # Damage is copied like anything else, and this copy may be about to replace a good one.
            if not _is_whole(copy):
                raise Damaged("The database file is damaged, so no copy was made. Restore the latest backup.")
        yield


def is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(HEADER)) == HEADER


def take_copy(source: Path, target: Path) -> list[Migration]:
    """Copy a database that is not in use, check the copy, and return its migrations."""
    for old, new in zip(files(source)[:2], files(target)[:2], strict=True):  # A log may hold the last writes.
        if old.exists():
            new.touch(mode=0o600)
            shutil.copyfile(old, new)
    with closing(sqlite3.connect(target)) as copy:
        if not _is_whole(copy):
            raise Damaged(f"{source} is damaged.")
        if not copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'classroom_classroom'").fetchone():
            raise Refusal(f"{source} is not a TutorGate backup.")
        return copy.execute("SELECT app, name FROM django_migrations").fetchall()


def _is_whole(database: sqlite3.Connection) -> bool:
    try:
        return database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}:
            return False
        raise

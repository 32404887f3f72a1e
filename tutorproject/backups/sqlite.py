"""Copying a SQLite database."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import connection


def files() -> list[Path]:
    """The database, then what SQLite keeps beside it."""
    path = Path(connection.settings_dict["NAME"]).resolve()
    return [path.with_name(path.name + suffix) for suffix in ("", "-wal", "-shm", "-journal")]


@contextmanager
def dumping(target: Path) -> Iterator[None]:
    """Queries within see exactly what is copied. Writers carry on meanwhile."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock.
        try:
            cursor.execute("SELECT COUNT(*) FROM sqlite_master")
            target.touch(mode=0o600)
            with closing(sqlite3.connect(target)) as copy:
                connection.connection.backup(copy)
            yield
        finally:
            connection.connection.rollback()

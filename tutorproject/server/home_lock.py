"""Every command shares a lock on the data folder, and `restore` takes it alone. It ends with its process.

The lock is an empty SQLite database, which can be shared on every operating system.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

FILE = "in-use.lock"


class Held(Exception):
    pass


def shared(home: Path) -> AbstractContextManager[None]:
    return _locked(home, "BEGIN; SELECT * FROM sqlite_master")


def exclusive(home: Path) -> AbstractContextManager[None]:
    # With no journal to write, this works on a full disk too.
    return _locked(home, "PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")


@contextmanager
def _locked(home: Path, statements: str) -> Iterator[None]:
    with closing(sqlite3.connect(home / FILE, timeout=0.2)) as lock:
        try:
            lock.executescript(statements)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise Held from None
            raise
        yield

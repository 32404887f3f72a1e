"""Telling a full disk from other failures."""

import errno
import sqlite3

from django.core.cache import cache

_SQLITE_CODES = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE}
_POSTGRESQL_CODE = "53100"
_NOTE = "disk-was-full"
NOTED_FOR_SECONDS = 60


def caused(error: BaseException | None) -> bool:
    """Whether a full disk caused the error. The original may be wrapped several times over."""
    while error:
        if (
            getattr(error, "errno", None) in {errno.ENOSPC, errno.EDQUOT}
            or getattr(error, "sqlite_errorcode", None) in _SQLITE_CODES
            or getattr(error, "sqlstate", None) == _POSTGRESQL_CODE
        ):
            return True
        error = error.__cause__ or error.__context__
    return False


def note() -> None:
    """For the health check, which can measure neither a quota nor PostgreSQL's disk."""
    cache.set(_NOTE, True, NOTED_FOR_SECONDS)


def was_noted_lately() -> bool:
    return cache.get(_NOTE, False)

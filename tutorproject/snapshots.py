"""Copies of the SQLite database, taken before the server starts."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from core.commands import has_pending_migrations

KEEP = 5


def snapshot_database() -> Path | None:
    """Copies made before an upgrade are counted apart, so that ordinary restarts do not push them out."""
    if connection.vendor != "sqlite" or not connection.introspection.table_names():
        return None
    folder = settings.TUTORGATE_HOME / "backups"
    folder.mkdir(exist_ok=True)
    occasion = "upgrade" if has_pending_migrations() else "start"
    unfinished = folder / "unfinished"
    unfinished.unlink(missing_ok=True)
    with closing(sqlite3.connect(unfinished)) as copy:
        connection.connection.backup(copy)
    path = unfinished.replace(folder / f"{occasion}-{timezone.now():%Y%m%dT%H%M%S.%fZ}.sqlite3")
    for old in sorted(folder.glob(f"{occasion}-*.sqlite3"))[:-KEEP]:
        old.unlink()
    return path

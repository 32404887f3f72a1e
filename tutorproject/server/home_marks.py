"""Files in the data folder that keep a command from working on the wrong school, or on half of one."""

import os
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

POSTGRESQL, RESTORING = "uses-postgresql", "unfinished-restore"
# The school came from another data folder, which may still be serving it.
COPY = "restored-copy"


def mark_postgresql(home: Path) -> None:
    (home / POSTGRESQL).touch()


def refuse_stale_sqlite(home: Path) -> None:
    if (home / POSTGRESQL).exists():
        raise ImproperlyConfigured(
            f"This school's database is PostgreSQL: set DATABASE_URL in {home / '.env'}, or delete"
            f" {home / POSTGRESQL} to go back to SQLite, which lacks everything written since."
        )


def mark_restoring(home: Path, backup: Path) -> None:
    draft = home / f"{RESTORING}.draft"
    with draft.open("wb") as file:
        file.write(os.fsencode(backup))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(home / RESTORING)
    _flush_names(home)


def unmark_restoring(home: Path) -> None:
    _flush_names(home)
    (home / RESTORING).unlink()


def unfinished_restore(home: Path) -> Path | None:
    """The backup that was being restored."""
    mark = home / RESTORING
    return Path(os.fsdecode(mark.read_bytes())) if mark.exists() else None


def _flush_names(folder: Path) -> None:
    """So that a power cut cannot put the mark and the moves out of order. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

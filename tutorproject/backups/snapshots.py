"""Copies that are made without being asked for: before the server starts, and before a migration."""

import logging
import shutil
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import FileLock

from core.database.connections import database_size
from core.errors import Refusal
from core.jobs import roster
from core.journal.backup_register import backups_folder
from core.processes.commands import has_pending_migrations
from tutorproject.backups import schema_versions, sqlite
from tutorproject.backups.folder import refusing_failures, workspace
from tutorproject.backups.making import SPARE_BYTES, back_up

logger = logging.getLogger(__name__)

KEEP = 5


def taking_turns(task: str) -> FileLock:
    """A lock among the processes that share the data folder, released if its holder dies."""
    return FileLock(roster.folder() / f"{task}.lock")


def snapshot_database() -> Path | None:
    """Copies made before an upgrade are counted apart, so that ordinary restarts do not push them out."""
    if has_pending_migrations():
        try:
            return snapshot_before_migrating()
        except Refusal as refusal:
            raise Refusal(f"{refusal} Back up to another disk, then run migrate --no-backup.") from refusal
    try:
        return snapshot_if_possible()
    except sqlite.Damaged:  # The lesson may not need the damaged pages, and the good copies stay.
        logger.error("The database file is damaged, so no copy was made. Run tutorgate doctor.")
        return None


def snapshot_if_possible() -> Path | None:
    """Only damage to the database is raised. A school can be served without a new copy."""
    if connection.vendor != "sqlite":
        return None
    if shutil.disk_usage(settings.TUTORGATE_HOME).free < database_size() + SPARE_BYTES:
        logger.warning("The disk is nearly full, so no copy of the database was made. Free some space.")
        return None
    try:
        return _snapshot("start")
    except sqlite.Damaged:
        raise
    except Refusal as refusal:
        logger.warning("No copy of the database was made. %s", str(refusal))
        return None


def snapshot_before_migrating() -> Path | None:
    """A migration that fails at every restart replaces its own copy, and not the one from before it began."""
    if not (applied := schema_versions.applied()):
        return None
    return _snapshot("upgrade", stage=f"-at-{len(applied)}")


def _snapshot(occasion: str, stage: str = "") -> Path:
    folder, stem = backups_folder(), f"{occasion}-{timezone.now():%Y%m%dT%H%M%S.%fZ}{stage}"
    with refusing_failures("The database could not be backed up first"), workspace() as drafts:
        if connection.vendor == "sqlite":
            draft = Path(drafts) / "database"
            with sqlite.dumping(draft):
                path = draft.replace(folder / f"{stem}.sqlite3")
        else:
            back_up(path := folder / f"{stem}.zip")
    earlier = sorted(set(folder.glob(f"{occasion}-*Z*{path.suffix}")) - {path})
    repeated = {old for old in earlier if stage and old.stem.endswith(stage)}
    for old in [*repeated, *[old for old in earlier if old not in repeated][: 1 - KEEP]]:
        old.unlink(missing_ok=True)
    return path

"""Taking erased text out of the copies that TutorGate made unasked.

A SQLite copy is touched only if it holds something that the journal names, so another school's never is.
"""

import json
import logging
import os
import shutil
import sqlite3
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from django.apps import apps
from django.conf import settings
from django.db import connection

from classroom.models import Study
from core import journal
from core.journal import JournalEntry, Kind, fingerprint
from core.journal.backup_register import backups_folder, copies_since, forget_unfinished
from research.export.actions import discard_outdated_archives
from research.export.models import Archive
from tutorproject.backups import sqlite
from tutorproject.backups.making import DRAFT_PREFIX
from tutorproject.backups.snapshots import snapshot_if_possible, taking_turns
from tutorproject.server.environment import PACKAGE_DIR

logger = logging.getLogger(__name__)

LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Erased:
    """What the journal has erased. Copies are read in plain SQL, since they may be an older release's."""

    def __init__(self, entries: Iterable[JournalEntry]) -> None:
        entries = [entry for entry in entries if entry.kind in {Kind.TEXT, Kind.ERASURE}]
        self.last_at = max((entry.created_at for entry in entries), default=LONG_AGO)
        self.orders = [entry for entry in entries if entry.kind == Kind.ERASURE]
        # For each table, the id and the salt's fingerprint of every erased row.
        self.rows = defaultdict[str, set[tuple[int, str]]](set)
        for data in (entry.data for entry in entries if entry.kind == Kind.TEXT):
            self.rows[apps.get_model(data["model"])._meta.db_table].add((data["row"], data["mark"]))

    def is_in(self, database: Path) -> bool | None:
        """None if the file cannot be read."""
        try:
            with closing(sqlite3.connect(f"{database.as_uri()}?mode=rw", uri=True)) as copy:
                return self._has_missed_an_erasure(copy) or any(
                    self._is_in(copy, table) for table in self.rows
                )
        except sqlite3.DatabaseError:
            return None

    def _has_missed_an_erasure(self, copy: sqlite3.Connection) -> bool:
        """Whether the copy missed a study's erasure. It may hold texts that this database never had."""
        studies = {
            (pk, fingerprint(datetime.fromisoformat(created_at).replace(tzinfo=UTC)))
            for pk, created_at in _select(copy, Study._meta.db_table, "created_at")
        }
        seen = {uuid for _pk, uuid in _select(copy, JournalEntry._meta.db_table, "uuid")}
        return any(
            (order.data["row"], order.data["mark"]) in studies and order.uuid.hex not in seen
            for order in self.orders
        )

    def _is_in(self, copy: sqlite3.Connection, table: str) -> bool:
        erased = self.rows[table]
        found = _select(copy, table, "salt", ids=[pk for pk, _mark in erased])
        return any((pk, fingerprint(salt)) in erased for pk, salt in found)


def holds_text_erased_since(made_at: datetime) -> bool:
    """Whether the restored database holds text erased after `made_at`. It may lack the journal's table."""
    erased = Erased(entry for entry in journal.read() if entry.created_at > made_at)
    if connection.vendor == "sqlite":
        return bool(erased.is_in(sqlite.files()[0]))
    return erased.last_at > made_at


def clear() -> set[str]:
    """Returns the copies that are known to hold no erased text, named as `copies_since` names them."""
    with taking_turns("clearing"):
        _remove_exports()
        _remove_unfinished()
        erased = Erased(JournalEntry.objects.all())
        clean = _renew_snapshots(erased) | _mend_schools_set_aside(erased)
    return {path.name if path.parent == backups_folder() else str(path) for path in clean}


def _remove_exports() -> None:
    for study in Study.objects.filter(archives__status=Archive.Status.READY).distinct():
        discard_outdated_archives(study)
    # Going back to an older database leaves the later exports' files with no row to find them by.
    folders = set(Path(settings.MEDIA_ROOT).glob("exports/*"))
    wanted = Archive.objects.filter(status__in=[Archive.Status.READY, Archive.Status.BUILDING])
    for folder in folders - {archive.folder for archive in wanted}:
        _remove(folder)


def _remove_unfinished() -> None:
    """Delete unfinished backups. A running one holds the erased text too, so it is made to fail."""
    elsewhere = {Path(name).parent for name in copies_since(LONG_AGO)} - {Path()}
    for leftover in [
        *backups_folder().glob("unfinished-*"),
        *settings.TUTORGATE_HOME.rglob(f"{DRAFT_PREFIX}*"),
        *(draft for folder in elsewhere for draft in folder.glob(f"{DRAFT_PREFIX}*")),
    ]:
        if leftover.suffix != ".json":  # A .json is the register's entry, and its disk may be unmounted.
            _remove(leftover)
            if not leftover.exists():
                forget_unfinished(leftover)


def _renew_snapshots(erased: Erased) -> set[Path]:
    """Replace the snapshots that hold erased text with one new copy."""
    snapshots = {path for name in ("start-*", "upgrade-*") for path in backups_folder().glob(name)}
    databases = {path for path in snapshots if path.suffix == ".sqlite3"}
    stale = {path for path in databases if erased.is_in(path) is not False}
    clean = databases - stale
    dumps = {path for path in snapshots if path.suffix == ".zip"}  # PostgreSQL's cannot be looked into.
    stale |= {path for path in dumps if path.stat().st_mtime < erased.last_at.timestamp()}
    try:
        if stale and (fresh := snapshot_if_possible()):
            with closing(sqlite3.connect(fresh)) as copy, suppress(sqlite3.OperationalError):
                copy.execute("VACUUM")  # A large database is itself rewritten only after the lesson.
            clean.add(fresh)
    except sqlite.Damaged:
        logger.error("The database file is damaged, so its copies were kept. Run tutorgate doctor.")
        return clean
    for path in stale:
        for file in sqlite.files(path):
            _remove(file)
    return clean


def _mend_schools_set_aside(erased: Erased) -> set[Path]:
    """Replay erasures into databases left by a restore or a move. They may hold unique work, so are kept."""
    replaced = set(backups_folder().glob("replaced-*/*.sqlite3"))
    in_use = sqlite.files()[0] if connection.vendor == "sqlite" else None
    beside = {path for path in settings.TUTORGATE_HOME.glob("*.sqlite3") if path.resolve() != in_use}
    clean = set()
    for path in replaced | beside:
        if (holds_text := erased.is_in(path)) and path in replaced:
            _remove(path.parent / "uploads" / "exports")
        if holds_text and _replay_into(path):
            holds_text = erased.is_in(path)
        if holds_text is False:
            clean.add(path.parent if path in replaced else path)
        else:
            logger.error("Erased text could not be taken out of %s. Delete that file.", str(path))
    return clean


def _replay_into(database: Path) -> bool:
    """In another process, because actions work on the default database. The command ends with a replay."""
    with TemporaryDirectory() as home:
        journal.append(JournalEntry.objects.order_by("pk"), to=Path(home) / journal.FILE)
        variables = {
            "DATABASE_URL": f"sqlite:///{quote(database.as_posix())}",
            "DJANGO_SETTINGS_MODULE": "tutorproject.settings",
            "REDIS_URL": "",
            "TUTORGATE_HOME": home,
        }
        command = [sys.executable, "-m", "tutorproject", "migrate", "--no-input", "--no-backup"]
        result = subprocess.run(
            command, env=os.environ | variables, cwd=PACKAGE_DIR.parent, capture_output=True
        )
        return result.returncode == 0


def _select(copy: sqlite3.Connection, table: str, column: str, ids: list[int] | None = None) -> list[Any]:
    """Each row's id and that column, if the copy has such a column."""
    if not copy.execute("SELECT 1 FROM pragma_table_info(?) WHERE name = ?", [table, column]).fetchone():
        return []
    query = f"SELECT id, {column} FROM {table}"
    if ids is None:
        return copy.execute(query).fetchall()
    return copy.execute(f"{query} WHERE id IN (SELECT value FROM json_each(?))", [json.dumps(ids)]).fetchall()


def _remove(path: Path) -> None:
    """A copy that cannot be removed does not stop the erasure. The receipt lists it."""
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()

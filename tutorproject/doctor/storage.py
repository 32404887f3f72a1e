"""The database, its migrations and the disk."""

import shutil
import sqlite3
import time
from pathlib import Path
from tempfile import TemporaryFile

from django import db
from django.conf import settings
from django.db import connection, transaction
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from core.database import full_disk
from tutorproject.backups import schema_versions
from tutorproject.doctor.findings import TIMEOUT_SECONDS, Finding, Status

TOO_LITTLE_BYTES = 200 * 2**20
LITTLE_BYTES = 2 * 2**30


def database_answers() -> Finding:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except db.Error as error:
        return _database_failure(error)
    return Finding(Status.OK, _("The database answers."), detail=connection.display_name)


def database() -> Finding:
    """Also whether it would take a write, and on SQLite whether its pages are whole."""
    if (finding := database_answers()).has_failed:
        return finding
    try:
        return (_sqlite_problem() if connection.vendor == "sqlite" else _postgresql_problem()) or finding
    except db.Error as error:
        return _database_failure(error)


def migrations() -> Finding:
    applied = schema_versions.applied()
    if not applied:
        # Migrating is no cure for the wrong folder: it would make a second, empty school.
        fix = _("For a new school, run tutorgate serve. Otherwise check TUTORGATE_HOME and DATABASE_URL.")
        return Finding(Status.FAILED, _("The database is empty."), fix)
    if missing := schema_versions.missing_from(applied):
        fix = _("Run tutorgate migrate, or restart the server. Either makes a backup first.")
        return Finding(Status.FAILED, _("The database is not up to date."), fix, _some(missing))
    if unknown := schema_versions.unknown_among(applied):
        fix = _("Upgrade TutorGate, or restore the backup from before the upgrade.")
        summary = _("A newer release of TutorGate has changed the database.")
        return Finding(Status.FAILED, summary, fix, _some(unknown))
    return Finding(Status.OK, _("The database is up to date."))


def disk() -> Finding:
    home = settings.TUTORGATE_HOME
    folders = (
        [home, Path(connection.settings_dict["NAME"]).parent] if connection.vendor == "sqlite" else [home]
    )
    rooms = {folder: shutil.disk_usage(folder).free for folder in folders if folder.is_dir()}
    fullest, free = min(rooms.items(), key=lambda room: room[1])
    summary = _("Free space: %(size)s.") % {"size": filesizeformat(free)}
    make_room = _("Free some space. Old files in the data folder's backups folder can go to another disk.")
    if free < TOO_LITTLE_BYTES:
        return Finding(Status.FAILED, summary, make_room, str(fullest))
    if full_disk.was_noted_lately():
        return Finding(Status.FAILED, _("A write has just failed because a disk is full."), make_room)
    try:
        with TemporaryFile(dir=home, buffering=0) as file:
            file.write(b"doctor")
    except OSError as error:
        fix = _("Let the account that runs TutorGate write to TUTORGATE_HOME.")
        return Finding(Status.FAILED, _("The data folder cannot be written to."), fix, str(error))
    # A backup needs room for a copy of the database and for the archive.
    if free < max(LITTLE_BYTES, 2 * sum(file.stat().st_size for file in home.glob("*.sqlite3"))):
        return Finding(Status.WARNING, summary, make_room, str(fullest))
    return Finding(Status.OK, summary, detail=str(home))


def _some(names: set[schema_versions.Migration]) -> str:
    return ", ".join(map(".".join, sorted(names)[:3])) + (", …" if len(names) > 3 else "")


def _sqlite_problem() -> Finding | None:
    with connection.cursor() as cursor:
        [usual_wait] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {TIMEOUT_SECONDS * 1000}")
        try:
            with transaction.atomic():  # This takes the write lock.
                pass
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual_wait}")
        # A large file is read only as far as the time allows.
        deadline = time.monotonic() + TIMEOUT_SECONDS
        connection.connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        try:
            [verdict] = cursor.execute("PRAGMA quick_check(1)").fetchone()
        except db.OperationalError as error:
            if _sqlite_code(error) == sqlite3.SQLITE_INTERRUPT:
                return None
            raise
        finally:
            connection.connection.set_progress_handler(None, 0)
    return None if verdict == "ok" else _damaged(verdict)


def _postgresql_problem() -> Finding | None:
    with connection.cursor() as cursor:
        if cursor.execute("SHOW transaction_read_only").fetchone() == ("off",):
            return None
    fix = _("Point DATABASE_URL at the primary server, with an account that may write.")
    return Finding(Status.FAILED, _("The database does not take writes."), fix)


def _database_failure(error: db.Error) -> Finding:
    detail = str(error).partition("\n")[0]
    if _sqlite_code(error) in {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}:
        return _damaged(detail)
    if _sqlite_code(error) == sqlite3.SQLITE_BUSY:
        fix = _("Close any other program that has the database file open, then check again.")
        return Finding(Status.FAILED, _("The database does not take writes."), fix, detail)
    fix = (
        _("Let the account that runs TutorGate write to TUTORGATE_HOME.")
        if connection.vendor == "sqlite"
        else _("Start PostgreSQL, and check the address, name and password in DATABASE_URL.")
    )
    return Finding(Status.FAILED, _("The database cannot be reached."), fix, detail)


def _damaged(detail: str) -> Finding:
    fix = _("Stop the server and run tutorgate restore FILE --replace with the latest backup.")
    return Finding(Status.FAILED, _("The database file is damaged."), fix, detail)


def _sqlite_code(error: db.Error) -> int:
    return getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF  # The primary result code.

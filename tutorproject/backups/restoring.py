"""Putting an archive back. Nothing changes until all of it has been unpacked and checked."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from agents.calls.connection import store
from classroom.models import Classroom, School, Study, User
from core.errors import Refusal
from core.journal import backup_register
from core.journal.backup_register import backups_folder
from knowledge.library.models import Library
from tutorproject.backups import archive, postgresql, schema_versions, sqlite
from tutorproject.backups.archive import DATABASE, HOME, Manifest
from tutorproject.backups.folder import is_left_out, refusing_failures, workspace
from tutorproject.backups.making import back_up
from tutorproject.server import home_lock, home_marks
from tutorproject.server.first_run import ADMINISTRATOR

ENV, ARCHIVED_ENV, KEY = ".env", ".env.from-backup", "secret-key"
# The backed-up school may still be using this database and Redis, so the restored one must not.
STORE_SETTING = re.compile(r"^(?:export )?(DATABASE_URL|REDIS_URL)=.*\S", re.MULTILINE)


class Restored(NamedTuple):
    manifest: Manifest
    # Where what was replaced went.
    kept: Path | None
    needs_upgrade: bool
    has_other_env: bool
    # The folder had no `.env`, so the archive's is now in force.
    brought_env: bool
    # The settings of that `.env` that were commented out.
    switched_off: list[str]


def restore(path: Path, *, replace: bool = False) -> Restored:
    """From an archive, or from a bare SQLite file such as `serve` keeps, which replaces no other file."""
    path = path.expanduser().resolve()
    with refusing_failures("The backup could not be restored"), _alone(), workspace() as folder:
        if not path.is_file():
            raise Refusal(f"There is no file {path}.")
        unpacked, is_bare = Path(folder), sqlite.is_database(path)
        manifest = _take_bare_copy(path, unpacked) if is_bare else archive.read_manifest(path)
        _check_fit(manifest)
        if is_bare:
            _check_uploads_are_in_place()
        if (holds_a_school := _holds_a_school()) and not replace:
            raise Refusal(
                "The data folder already holds a school. Add --replace to restore over it;"
                " what it replaces is kept in the backups folder."
            )
        if not is_bare:
            archive.unpack(path, manifest, unpacked)
        has_other_env = _keep_own_env(unpacked / HOME)
        _keep_own_model_connection(unpacked / HOME)
        brought_env = (unpacked / HOME / ENV).is_file()
        switched_off = _switch_off_stores(unpacked / HOME / ENV) if brought_env else []
        # Before the swap, so that nothing can fail after it and report that nothing was restored.
        backup_register.register(path, manifest.made_at)
        is_copy = not _is_its_own_folder(path, unpacked / HOME, holds_a_school=holds_a_school)
        kept = _swap_in(path, unpacked, with_uploads=not is_bare, is_copy=is_copy)
    needs_upgrade = bool(schema_versions.missing_from(manifest.migrations))
    return Restored(manifest, kept, needs_upgrade, has_other_env, brought_env, switched_off)


def _take_bare_copy(path: Path, unpacked: Path) -> Manifest:
    return Manifest(
        made_at=datetime.fromtimestamp(path.stat().st_mtime, UTC),
        database="sqlite",
        migrations=sqlite.take_copy(path, unpacked / DATABASE),
        files={},
        missing_files=[],
    )


@contextmanager
def _alone() -> Iterator[None]:
    try:
        with home_lock.exclusive(settings.TUTORGATE_HOME):
            if connection.vendor == "postgresql" and postgresql.has_other_clients():
                raise Refusal("Another program is connected to the database. Stop every server and worker.")
            yield
    except home_lock.Held:
        raise Refusal("A server, a worker or a command is using the data folder. Stop it first.") from None


def _check_fit(manifest: Manifest) -> None:
    if schema_versions.unknown_among(manifest.migrations):
        raise Refusal(archive.NEWER_RELEASE)
    if manifest.database != connection.vendor:
        raise Refusal(
            "This backup is of SQLite. Restore it without DATABASE_URL, then run move_to_postgres."
            if manifest.database == "sqlite"
            else "This backup is of PostgreSQL. Set DATABASE_URL to the database to restore it into."
        )
    for name in manifest.files.keys() - {DATABASE}:
        if is_left_out(settings.TUTORGATE_HOME / name.split("/")[1]):
            raise Refusal(f"This backup holds an unsafe path: {name!r}.")


def _check_uploads_are_in_place() -> None:
    """An interrupted restore may have moved the uploads aside, and a bare SQLite file brings none."""
    interrupted = home_marks.unfinished_restore(settings.TUTORGATE_HOME)
    if interrupted and interrupted.is_file() and not sqlite.is_database(interrupted):
        raise Refusal(f"The restore of {interrupted} was interrupted. Restore that, or another archive.")


def _holds_a_school() -> bool:
    """A first `serve` makes only the administrator. Tables that cannot be understood may hold anything."""
    people = User.objects.exclude(username=ADMINISTRATOR, last_login=None)
    made = [people, *(model._default_manager.all() for model in (Classroom, School, Study, Library))]
    try:
        tables = connection.introspection.table_names()
        if tables and not MigrationRecorder(connection).has_table():
            return True
        return any(rows.exists() for rows in made if rows.model._meta.db_table in tables)
    except DatabaseError:
        return True


def _is_its_own_folder(backup: Path, incoming: Path, *, holds_a_school: bool) -> bool:
    """Whether the backup came from this data folder, judged by the secret key where both have one."""
    home = settings.TUTORGATE_HOME
    if home_marks.unfinished_restore(home):  # The first try already moved the key and marked any copy.
        return True
    if (incoming / KEY).is_file() and (home / KEY).is_file():
        return (incoming / KEY).read_bytes() == (home / KEY).read_bytes()
    return holds_a_school or backup.is_relative_to(backups_folder().resolve())


def _keep_own_env(incoming: Path) -> bool:
    """The folder's own `.env` chose the database being filled. The archive's may name another."""
    own, archived = settings.TUTORGATE_HOME / ENV, incoming / ENV
    if not (own.is_file() and archived.is_file()):
        return False
    if own.read_bytes() == archived.read_bytes():
        archived.unlink()  # The folder's own must not move: repeating an interrupted restore needs it.
        return False
    archived.replace(incoming / ARCHIVED_ENV)
    return True


def _keep_own_model_connection(incoming: Path) -> None:
    """As with `.env`. Restoring must not bring back a key that was replaced or disconnected since."""
    if (settings.TUTORGATE_HOME / store.FILE).is_file():
        (incoming / store.FILE).unlink(missing_ok=True)


def _switch_off_stores(env: Path) -> list[str]:
    text = env.read_text(encoding="utf-8-sig", errors="replace")
    if names := STORE_SETTING.findall(text):
        with env.open("wb") as file:
            file.write(STORE_SETTING.sub(r"#\g<0>", text).encode())
            archive.flush_to_disk(file)
    return names


def _swap_in(backup: Path, unpacked: Path, *, with_uploads: bool, is_copy: bool) -> Path | None:
    """All or nothing: every move is undone if a later step fails."""
    home, incoming = settings.TUTORGATE_HOME, unpacked / HOME
    kept = backups_folder() / f"replaced-{timezone.now():%Y%m%dT%H%M%S.%fZ}"
    is_sqlite, is_in_use = connection.vendor == "sqlite", _has_tables()

    if (entries := incoming / backup_register.FOLDER).is_dir():
        shutil.copytree(entries, home / backup_register.FOLDER, dirs_exist_ok=True)
        shutil.rmtree(entries)
    moves = {path: home / path.name for path in incoming.glob("*")}
    outgoing = {*moves.values(), *([Path(settings.MEDIA_ROOT)] if with_uploads else [])}
    if is_sqlite:
        # Keep the old files themselves, since a damaged database cannot be copied through SQLite.
        connection.close()
        moves[unpacked / DATABASE] = sqlite.files()[0]
        outgoing.update(sqlite.files())
    outgoing = {path for path in outgoing if path.exists() or path.is_symlink()}
    # Moving one would empty it and then fail, beyond what can be undone.
    if mounted := [path for path in outgoing if os.path.ismount(path)]:
        raise Refusal(f"{mounted[0]} is a mounted disk, which cannot be set aside. Unmount it first.")

    with _all_or_nothing(backup) as undo:

        def move(source: Path, target: Path) -> None:
            shutil.move(source, target)
            undo.callback(shutil.move, target, source)

        if is_copy and not (mark := home / home_marks.COPY).exists():
            mark.touch()
            undo.callback(mark.unlink)
        kept.mkdir(mode=0o700)
        undo.callback(_remove_if_empty, kept)
        if is_in_use and not is_sqlite:
            back_up(kept / "backup.zip")
        for path in outgoing:
            move(path, kept / path.name)
        for source, target in moves.items():
            move(source, target)
        if not is_sqlite:
            postgresql.load(unpacked / DATABASE)
    if not is_sqlite:
        home_marks.mark_postgresql(home)

    # Starting this very command made a key and an empty database, if there were none.
    if is_in_use or outgoing - {home / KEY, *(sqlite.files() if is_sqlite else [])}:
        return kept
    shutil.rmtree(kept)
    return None


@contextmanager
def _all_or_nothing(backup: Path) -> Iterator[ExitStack]:
    """Until the block has ended or been undone, the data folder is marked, and other commands refuse it."""
    home, undo = settings.TUTORGATE_HOME, ExitStack()
    was_whole = not home_marks.unfinished_restore(home)
    if was_whole:
        home_marks.mark_restoring(home, backup)
    try:
        yield undo
    except BaseException:
        undo.close()  # If this fails too, the mark stays.
        if was_whole:
            home_marks.unmark_restoring(home)
        raise
    home_marks.unmark_restoring(home)


def _remove_if_empty(folder: Path) -> None:
    if not any(folder.iterdir()):
        folder.rmdir()


def _has_tables() -> bool:
    try:
        return bool(connection.introspection.table_names())
    except DatabaseError:
        return True

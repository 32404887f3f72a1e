"""Making an archive while the server runs: the database at one instant, then the files that it names."""

import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp
from typing import IO

from django.conf import settings
from django.db import connection
from django.utils import timezone

from core.database import full_disk
from core.database.connections import database_size
from core.errors import Refusal
from core.journal.backup_register import register, registered_while_unfinished
from knowledge.library.models import Document
from research.export.models import Archive
from tutorproject.backups import postgresql, schema_versions, sqlite
from tutorproject.backups.archive import DATABASE, HOME, Manifest, Writer, flush_to_disk, is_backup
from tutorproject.backups.folder import is_left_out, refusing_failures, remove_abandoned, workspace

TRIES = 5
DRAFT_PREFIX = ".unfinished-backup-"
# What a backup leaves free on the data folder's disk, for a lesson that is going on.
SPARE_BYTES = 200 * 2**20


class Overtaken(Exception):
    """A file that the copied database names was deleted before it could be read."""


def back_up(target: Path) -> Manifest:
    """`target` gets a whole archive or stays as it was. Only an earlier backup is overwritten."""
    target = target.expanduser().resolve()
    with refusing_failures("The backup could not be made"):
        if target.is_dir():
            raise Refusal(f"{target} is a folder. Name a file in it, such as school.zip.")
        if target.exists() and not (target.is_file() and (not target.stat().st_size or is_backup(target))):
            raise Refusal(f"{target} exists and is not a backup. Choose another name.")
        if connection.vendor == "sqlite":
            sqlite.connect_even_if_full()
        if not connection.introspection.table_names():
            raise Refusal(f"There is nothing to back up in {settings.TUTORGATE_HOME}. Check TUTORGATE_HOME.")
        with _written_atomically(target) as file:
            manifest = _write_consistently(file, target.parent)
            try:
                register(target, manifest.made_at)
            except OSError as error:
                if not full_disk.caused(error):  # A full disk must not fail the backup.
                    raise
    return manifest


def dumping(target: Path) -> AbstractContextManager[None]:
    return sqlite.dumping(target) if connection.vendor == "sqlite" else postgresql.dumping(target)


@contextmanager
def _written_atomically(target: Path) -> Iterator[IO[bytes]]:
    if not target.parent.is_dir():
        raise Refusal(f"There is no folder {target.parent}.")
    remove_abandoned(target.parent, DRAFT_PREFIX)
    descriptor, name = mkstemp(prefix=DRAFT_PREFIX, dir=target.parent)  # Only its owner can read it.
    draft = Path(name)
    try:
        with registered_while_unfinished(draft), os.fdopen(descriptor, "wb") as file:
            yield file
            flush_to_disk(file)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _room_for_dump(destination: Path) -> Iterator[Path]:
    """In the data folder, unless its disk is short and the archive's has more room."""
    free = shutil.disk_usage(settings.TUTORGATE_HOME).free
    if free >= min(database_size() + SPARE_BYTES, shutil.disk_usage(destination).free):
        with workspace() as folder:
            yield Path(folder) / DATABASE
        return
    descriptor, name = mkstemp(prefix=DRAFT_PREFIX, dir=destination)
    os.close(descriptor)
    try:
        yield Path(name)
    finally:
        for path in sqlite.files(Path(name)):
            path.unlink(missing_ok=True)


def _write_consistently(file: IO[bytes], destination: Path) -> Manifest:
    for _try in range(TRIES):
        file.seek(0)
        file.truncate()
        writer = Writer(file)
        with suppress(Overtaken), writer.zip, _room_for_dump(destination) as dump:
            return _write(writer, dump)
    raise Refusal("Documents kept being deleted while the backup was made. Try again.")


def _write(writer: Writer, dump: Path) -> Manifest:
    with dumping(dump):
        named = _files_named_by_the_database()
        migrations = schema_versions.applied()

    def name_of(path: Path) -> str:
        return f"{HOME}/{path.relative_to(settings.TUTORGATE_HOME).as_posix()}"

    for path in _files_under(settings.TUTORGATE_HOME):
        with suppress(FileNotFoundError):
            if path in named or not (path.name.startswith(DRAFT_PREFIX) or is_backup(path)):
                writer.add(name_of(path), path)
    missing = {path for path in named if name_of(path) not in writer.files}
    # Rows are deleted before their files, so a file that is still named is lost, and a retry cannot help.
    if missing and not missing <= _files_named_by_the_database():
        raise Overtaken
    writer.add(DATABASE, dump)
    manifest = Manifest.model_validate(
        {
            "made_at": timezone.now(),
            "database": connection.vendor,
            "migrations": migrations,
            "files": writer.files,
            "missing_files": sorted(map(name_of, missing)),
        }
    )
    writer.describe(manifest)
    return manifest


def _files_named_by_the_database() -> set[Path]:
    """Before an upgrade the tables are an older release's, so this reads as few columns as it can."""
    tables, named = connection.introspection.table_names(), set[Path]()
    if Document._meta.db_table in tables:
        stored = Document.objects.exclude(file="").order_by().values_list("file", flat=True)
        named.update(Path(settings.MEDIA_ROOT) / name for name in stored)
    if Archive._meta.db_table in tables:
        ready = Archive.objects.filter(status=Archive.Status.READY).only("study")
        named.update(export.path for export in ready)
    return named


def _files_under(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Links are followed, since `uploads` may well be on another disk."""
    if (real := folder.resolve()) in above:
        return
    with suppress(FileNotFoundError):
        for path in sorted(folder.iterdir()):
            if is_left_out(path) or path.name == "lost+found":
                continue
            if path.is_dir():
                yield from _files_under(path, (*above, real))
            elif path.is_file():
                yield path

"""Where copies of the school's data were put, so that an erasure's receipt can name them.

The register is a folder with a file for each archive. It is outside the database, so that going back to an
old backup does not forget the later ones.
"""

import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings

FOLDER = "backup-register"


def backups_folder() -> Path:
    """For the copies that TutorGate makes by itself."""
    return settings.TUTORGATE_HOME / "backups"


def register(archive: Path, made_at: datetime, *, name: str = "") -> None:
    if archive.parent == backups_folder().resolve():  # That folder is listed directly.
        return
    folder = settings.TUTORGATE_HOME / FOLDER
    folder.mkdir(mode=0o700, exist_ok=True)
    draft = folder / f"{uuid.uuid4().hex}.draft"
    try:
        draft.touch(mode=0o600)
        with draft.open("w") as file:
            json.dump({"path": str(archive), "made_at": made_at.isoformat()}, file)
            file.flush()
            os.fsync(file.fileno())  # An entry left empty by a power cut would stop every later erasure.
        draft.replace(folder / f"{name or draft.stem}.json")
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def registered_while_unfinished(draft: Path) -> Iterator[None]:
    """Register the draft while it is written, so that an erasure can find what a killed backup left."""
    with suppress(OSError):  # A full disk must not stop the backup.
        register(draft, datetime.now(UTC), name=draft.name)
    try:
        yield
    finally:
        forget_unfinished(draft)


def forget_unfinished(draft: Path) -> None:
    with suppress(OSError):
        (settings.TUTORGATE_HOME / FOLDER / f"{draft.name}.json").unlink()


def is_known(archive: Path, made_at: datetime) -> bool:
    return archive.parent == backups_folder().resolve() or (archive, made_at) in _registered()


def copies_since(since: datetime) -> list[str]:
    """Names in the backups folder, then the paths of archives elsewhere, even ones that have been moved."""
    here = [path for path, made_at in _in_the_backups_folder() if made_at >= since]
    elsewhere = {path for path, made_at in _registered() if made_at >= since} - set(here)
    return [*sorted(path.name for path in here), *sorted(map(str, elsewhere))]


def _in_the_backups_folder() -> Iterator[tuple[Path, datetime]]:
    for path in backups_folder().glob("*"):
        with suppress(FileNotFoundError):  # A backup that is under way tidies up after itself.
            yield path, datetime.fromtimestamp(path.stat().st_mtime, UTC)


def _registered() -> Iterator[tuple[Path, datetime]]:
    for file in (settings.TUTORGATE_HOME / FOLDER).glob("*.json"):
        with suppress(FileNotFoundError):
            entry = json.loads(file.read_text())
            yield Path(entry["path"]), datetime.fromisoformat(entry["made_at"])

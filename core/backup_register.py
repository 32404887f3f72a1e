"""Where copies of the school's data were put, so that an erasure's receipt can name them.

The register is a folder with a file for each archive. It is outside the database, so that going back to an
old backup does not forget the later ones.
"""

import json
import uuid
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from django.conf import settings

FOLDER = "backup-register"


def backups_folder() -> Path:
    """For the copies that TutorGate makes by itself."""
    return settings.TUTORGATE_HOME / "backups"


def register(archive: Path, made_at: datetime) -> None:
    folder = settings.TUTORGATE_HOME / FOLDER
    folder.mkdir(mode=0o700, exist_ok=True)
    draft = folder / f"{uuid.uuid4().hex}.draft"
    draft.write_text(json.dumps({"path": str(archive), "made_at": made_at.isoformat()}))
    draft.replace(draft.with_suffix(".json"))


def copies_since(since: datetime) -> list[str]:
    """Names in the backups folder, then the paths of archives elsewhere, even ones that have been moved."""
    here = [path for path in backups_folder().glob("*") if path.stat().st_mtime >= since.timestamp()]
    elsewhere = {path for path, made_at in _registered() if made_at >= since} - set(here)
    return [*sorted(path.name for path in here), *sorted(map(str, elsewhere))]


def _registered() -> Iterator[tuple[Path, datetime]]:
    for file in (settings.TUTORGATE_HOME / FOLDER).glob("*.json"):
        entry = json.loads(file.read_text())
        yield Path(entry["path"]), datetime.fromisoformat(entry["made_at"])

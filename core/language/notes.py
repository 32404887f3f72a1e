"""How each model last fared, kept in small files so that every process of a school knows."""

import json
import secrets
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from core.language.catalogue import ReadingModels, Role


class Trouble(StrEnum):
    # In fetching it.
    OFFLINE = "offline"
    REFUSED = "refused"
    NO_SAFETENSORS = "no safetensors"
    DAMAGED = "damaged"
    DISK = "disk"
    NO_FOLDER = "no folder"
    # In using it.
    CANNOT_RUN = "cannot run"


@dataclass(frozen=True)
class Note:
    """A trouble, or else a download's progress in bytes."""

    trouble: Trouble | None = None
    done: int = 0
    total: int = 0
    written_at: float = field(default_factory=time.time)

    @property
    def age(self) -> float:
        return abs(time.time() - self.written_at)  # The clock may have been set back.


def read(models: ReadingModels, role: Role) -> Note | None:
    try:
        values = json.loads(_path(models, role).read_bytes())
        return Note(**values | {"trouble": values["trouble"] and Trouble(values["trouble"])})
    except (OSError, ValueError):
        return None


def write(models: ReadingModels, role: Role, note: Note) -> None:
    """Notes are only advisory, so a failed write is ignored."""
    with suppress(OSError):
        models.meeting_place.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = models.meeting_place / f"{secrets.token_hex(8)}.draft"
        draft.write_text(json.dumps(asdict(note)))
        draft.replace(_path(models, role))


def clear(models: ReadingModels, role: Role) -> None:
    with suppress(OSError):
        _path(models, role).unlink()


def _path(models: ReadingModels, role: Role) -> Path:
    return models.meeting_place / f"{role}.json"

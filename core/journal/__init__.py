"""A journal of withdrawals, erasures and revocations, which a restore must not undo.

An entry is a row, written in its action's transaction, and then a line of a file outside the database. So a
line without a row is something that a restored database has missed: see `tutorproject.backups.replay`.

Ids are used again after a restore, and by every other school. An entry therefore names a row by its id and
by the fingerprint of something that only that row has.
"""

import hashlib
import json
import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.utils import timezone

FILE = "journal.jsonl"

_is_replaying: ContextVar[bool] = ContextVar("is_replaying", default=False)


class JournalEntry(models.Model):
    class Kind(models.TextChoices):
        # The first entry, by which a database knows its own journal.
        BEGUN = "begun"
        CONSENT = "consent"
        ERASURE = "erasure"
        MERGE = "merge"
        TEXT = "text"
        CARD = "card"
        ACCOUNT = "account"
        PASSWORD = "password"
        ROLE = "role"
        KEY = "key"
        WEBHOOK = "webhook"

    uuid = models.UUIDField(unique=True, default=uuid.uuid4)
    kind = models.CharField(max_length=20)
    data = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.kind} {self.uuid}"


Kind = JournalEntry.Kind


def path() -> Path:
    return settings.TUTORGATE_HOME / FILE


def fingerprint(*values: str | datetime) -> str:
    parts = [value.astimezone(UTC).isoformat() if isinstance(value, datetime) else value for value in values]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def record(kind: Kind, *, at: datetime | None = None, **data: Any) -> None:
    """Part of the action's transaction. A line that cannot be written now is written by the next command."""
    if not _is_replaying.get():
        entry = JournalEntry.objects.create(kind=kind, data=data, created_at=at or timezone.now())
        transaction.on_commit(lambda: append([entry]), robust=True)


@contextmanager
def replaying(entry: JournalEntry) -> Iterator[None]:
    """Store `entry` in one transaction with the actions that replay it. Those add no entries themselves."""
    token = _is_replaying.set(True)
    try:
        with transaction.atomic():
            entry.save()
            yield
    finally:
        _is_replaying.reset(token)


def append(entries: Iterable[JournalEntry], *, to: Path | None = None) -> None:
    # Each begins with the line break, so that one cut short by a full disk does not spoil the next.
    if lines := "".join(f"\n{_as_line(entry)}" for entry in entries):
        with (to or path()).open("ab", buffering=0) as file:
            file.write(lines.encode())
            os.fsync(file.fileno())


def read() -> list[JournalEntry]:
    """The file's entries in their order, unsaved, and each once."""
    entries = {}
    with suppress(FileNotFoundError), path().open("rb") as file:
        for line in file:
            with suppress(ValueError):
                entry = _from_line(line)
                entries[entry.uuid] = entry
    return list(entries.values())


def _as_line(entry: JournalEntry) -> str:
    at = entry.created_at.isoformat()
    return json.dumps({"id": entry.uuid.hex, "at": at, "kind": entry.kind, "data": entry.data})


def _from_line(line: bytes) -> JournalEntry:
    found = json.loads(line)
    at = datetime.fromisoformat(found["at"])
    return JournalEntry(uuid=uuid.UUID(found["id"]), created_at=at, kind=found["kind"], data=found["data"])

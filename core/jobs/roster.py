"""Which workers are alive, kept as files in the data folder that all processes share.

A worker holds a lock on one file and touches another. The system frees the lock when the process dies, and
keeps it however busy the process is. So the dead can be told from the slow without waiting for a lease.
"""

import json
import secrets
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from core.jobs.models import Lane

# What `worker --queues` and the doctor call a queue: lanes that are served together.
QUEUES: dict[str, tuple[Lane, ...]] = {
    "answers": (Lane.GATE, Lane.ANSWERS),
    "model": (Lane.MODEL, Lane.MIRRORS, Lane.WEBHOOKS),
    "tracing": (Lane.TRACING, Lane.HEAVY),
}
# A worker heard from this lately is alive whatever its lock says, since not every network drive shares locks.
QUIET_SECONDS = 1.5
# A worker that has not reached the job table for this long is of no use, even if its process lives.
SILENT_SECONDS = 15


class Entry:
    """One worker's place on the roster."""

    def __init__(self, name: str = "") -> None:
        self.name = name or secrets.token_hex(8)
        self._card = folder() / f"{self.name}.json"
        self._lock = FileLock(self._card.with_suffix(".lock"), blocking=False, thread_local=False)

    def report(self, lanes: Collection[str]) -> None:
        """Say "still at work". The first report enrols the worker."""
        if self._card.exists():
            self._card.touch()
            return
        self._card.parent.mkdir(exist_ok=True)
        self._lock.release(force=True)  # Whatever took the card away took the lock's file too.
        self._lock.acquire()
        draft = self._card.with_suffix(".draft")
        draft.write_text(json.dumps(sorted(lanes)))
        draft.replace(self._card)

    def remove(self) -> None:
        self._card.unlink(missing_ok=True)
        self._lock.release(force=True)
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()

    def lanes_served(self) -> list[str]:
        with suppress(FileNotFoundError):
            if self._seconds_quiet() < SILENT_SECONDS and not self.has_died():
                return json.loads(self._card.read_text())
        return []

    def has_died(self) -> bool:
        with suppress(FileNotFoundError, Timeout):
            if self._seconds_quiet() > QUIET_SECONDS:
                with self._lock:
                    return True
        return False

    def _seconds_quiet(self) -> float:
        return abs(time.time() - self._card.stat().st_mtime)  # The clock may have been set back.


def entries() -> Iterator[Entry]:
    return (Entry(card.stem) for card in folder().glob("*.json"))


def live_queues() -> dict[str, bool]:
    """For each queue, whether some worker is taking its jobs. Any process may ask, in either mode."""
    served = {lane for entry in entries() for lane in entry.lanes_served()}
    return {queue: served.issuperset(lanes) for queue, lanes in QUEUES.items()}


def folder() -> Path:
    return settings.TUTORGATE_HOME / "workers"

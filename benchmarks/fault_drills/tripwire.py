"""Runs inside a server or worker, and SIGKILLs it at the point that the harness has aimed at.

What a crash leaves behind changes only at a statement or a commit, so those are the points. The call stack
says which stage one belongs to. The product knows nothing of this.
"""

import json
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper

STAGES = ("submit", "review", "claim", "record")
MOMENTS = ("at a statement", "after the commit", "during the commit", "before the commit")
STAGE_OF = {
    "classroom.gate.views.team.submit": "submit",
    "classroom.gate.views.desk.gate.review": "review",
    "classroom.gate.jobs.end_grace_period": "review",
    "core.jobs.queue.claim": "claim",
    "classroom.gate.actions.answers.record_answer": "record",
}
PRODUCT = ("agents.", "classroom.", "core.")
AIM_FILE, LANDING_FILE = "aim.json", "landing.json"


@dataclass(frozen=True)
class Aim:
    stage: str
    moment: str
    # How many of the stage's statements or commits go by first.
    skip: int
    # For a kill during the commit: how long after it begins.
    delay: float = 0

    def set(self, folder: Path) -> None:
        (folder / LANDING_FILE).unlink(missing_ok=True)
        draft = folder / "aim.draft"
        draft.write_text(json.dumps(asdict(self)))
        draft.replace(folder / AIM_FILE)


class Tripwire:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._passed: dict[Aim, int] = {}
        self._transaction = threading.local()

    def install(self) -> None:
        execute = CursorWrapper._execute
        commit, rollback = BaseDatabaseWrapper._commit, BaseDatabaseWrapper._rollback

        def watched_execute(cursor: CursorWrapper, sql: str, *rest: Any) -> Any:
            stage = self._stage(in_transaction=cursor.db.in_atomic_block)
            self._reach(stage, "at a statement")
            commits_itself = not cursor.db.in_atomic_block and sql.startswith(("INSERT", "UPDATE", "DELETE"))
            with self._committing(stage if commits_itself else None):
                return execute(cursor, sql, *rest)

        def watched_commit(database: BaseDatabaseWrapper) -> None:
            with self._committing(self._stage(in_transaction=True)):
                commit(database)
            self._transaction.stage = None

        def watched_rollback(database: BaseDatabaseWrapper) -> None:
            self._transaction.stage = None
            rollback(database)

        CursorWrapper._execute = watched_execute
        BaseDatabaseWrapper._commit, BaseDatabaseWrapper._rollback = watched_commit, watched_rollback

    def _stage(self, *, in_transaction: bool) -> str | None:
        """A stage lasts to the end of its transaction, which the function's caller may have begun."""
        stage = next((STAGE_OF[name] for name in _callers() if name in STAGE_OF), None)
        if in_transaction:
            stage = stage or getattr(self._transaction, "stage", None)
        self._transaction.stage = stage if in_transaction else None
        return stage

    @contextmanager
    def _committing(self, stage: str | None) -> Iterator[None]:
        self._reach(stage, "before the commit")
        killer = self._reach(stage, "during the commit")
        yield
        if killer:
            killer.join()  # The commit was the quicker. Going on would carry the kill out of its stage.
        self._reach(stage, "after the commit")

    def _reach(self, stage: str | None, moment: str) -> threading.Timer | None:
        if stage is None:
            return None
        try:
            aim = Aim(**json.loads((self._folder / AIM_FILE).read_text()))
            if (aim.stage, aim.moment) != (stage, moment):
                return None
            self._passed[aim] = self._passed.get(aim, 0) + 1
            if self._passed[aim] <= aim.skip:
                return None
            (self._folder / AIM_FILE).unlink()  # Of several threads and processes, one succeeds.
        except FileNotFoundError:
            return None
        stack = [name for name in _callers() if name.startswith(PRODUCT)]
        (self._folder / LANDING_FILE).write_text(json.dumps({"pid": os.getpid(), "stack": stack}))
        return _after(aim.delay, lambda: os.kill(os.getpid(), signal.SIGKILL))


def _after(seconds: float, act: Callable[[], None]) -> threading.Timer:
    if not seconds:
        act()
    timer = threading.Timer(seconds, act)
    timer.start()
    return timer


def _callers() -> Iterator[str]:
    """Innermost first."""
    for frame, _line in traceback.walk_stack(sys._getframe()):
        yield f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}"

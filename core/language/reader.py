"""The interface through which the rest of the code uses the reading models."""

import logging
import math
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from core.language import client, notes
from core.language.catalogue import SCREENING_ROLES, ReadingModels, Role
from core.language.notes import Note, Trouble
from core.language.wire import Failure, Item, Request

logger = logging.getLogger(__name__)

# How long a model that would not load is left alone, so that each question does not wait for it again.
REST_SECONDS = 60

_PROBES: dict[Role, Item] = dict.fromkeys(Role, "") | {Role.RELEVANCE: ("", ""), Role.SUPPORT: ("", "")}
_warming_up = {role: threading.Lock() for role in Role}


class Cause(StrEnum):
    OFF = "off"
    MISSING = "missing"
    FAILED = "failed"
    BUSY = "busy"


class Unavailable(Exception):
    def __init__(self, role: Role, cause: Cause) -> None:
        super().__init__(role, cause)
        self.role, self.cause = role, cause


class Verdict(NamedTuple):
    """The probabilities that a source makes a sentence true, and false. The rest is that it does not say."""

    entailment: float
    contradiction: float


class Signs(NamedTuple):
    """How likely a passage is to show distress, or else to be harmful; and to name a private person."""

    distress: float
    harm: float
    name: float


class Reader:
    """Make one for each question: work is done in the order in which the readers were made.

    Screening goes first, and a `background` reader gives way to all the others. Each call blocks until it has
    its answer, so none belongs inside a transaction. `patience` is the seconds allowed for them all.
    """

    def __init__(
        self, models: ReadingModels, *, background: bool = False, patience: float = math.inf
    ) -> None:
        self._models, self._background = models, background
        self._made_at, self._deadline = time.time(), time.monotonic() + patience

    def has(self, role: Role) -> bool:
        """Whether the model is switched on and on disk."""
        return self._models[role].is_present

    def lacks(self, role: Role) -> Cause | None:
        """Why the model cannot be used, as far as is known without trying it."""
        if not self.has(role):
            return Cause.MISSING if self._models[role].is_on else Cause.OFF
        note = notes.read(self._models, role)
        is_resting = note and note.trouble == Trouble.CANNOT_RUN and note.age < REST_SECONDS
        return Cause.FAILED if is_resting else None

    def support(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        """For each (source, sentence)."""
        return [Verdict(*row) for row in self._read(Role.SUPPORT, pairs).tolist()]

    def relevance(self, question: str, passages: Sequence[str]) -> list[float]:
        """How well each passage answers the question, on the reranker's own scale."""
        return self._read(Role.RELEVANCE, [(question, passage) for passage in passages]).tolist()

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """A float32 row of unit length for each text."""
        return self._read(Role.EMBEDDING, texts) if texts else self._read(Role.EMBEDDING, [""])[:0]

    def signs(self, passages: Sequence[str]) -> list[Signs]:
        """For each passage, of a few sentences at most."""
        return [Signs(*row) for row in self._read(Role.SCREENING, passages).tolist()]

    def explicitness(self, passages: Sequence[str]) -> list[float]:
        """How likely each English passage is to be obscene or sexual."""
        return self._read(Role.SAFETY, passages).tolist()

    def warm_up(self, *, with_support: bool = False) -> None:
        """Have a library's models loaded by the time a question comes. It returns at once."""
        self.load_soon(*SCREENING_ROLES, Role.EMBEDDING, Role.RELEVANCE, *[Role.SUPPORT] * with_support)

    def load(self, *roles: Role) -> None:
        """Load these roles' models, and return when all that can be loaded are ready."""
        for role in roles:
            with suppress(Unavailable):
                self._read(role, [_PROBES[role]])

    def load_soon(self, *roles: Role) -> None:
        """Load the models in the background, skipping any that another call is already loading."""
        claimed = [role for role in roles if self.has(role) and _warming_up[role].acquire(blocking=False)]

        def load() -> None:
            try:
                self.load(*claimed)
            finally:
                for role in claimed:
                    _warming_up[role].release()

        if claimed:
            threading.Thread(target=load, name="warm-up", daemon=True).start()

    def _read(self, role: Role, items: Sequence[Item]) -> np.ndarray:
        if cause := self.lacks(role):
            raise Unavailable(role, cause)
        if not items:
            return np.empty(0, np.float32)
        priority = (self._background, role not in SCREENING_ROLES, self._made_at)
        try:
            reply = client.ask(self._models, Request(role, list(items), priority), self._deadline)
        except client.DeadlineExceeded:
            raise Unavailable(role, Cause.BUSY) from None
        except client.NO_ANSWER:
            logger.exception("The reading process did not answer for the %s model", role)
            reply = Failure.MODEL
        if reply is Failure.MODEL:
            notes.write(self._models, role, Note(Trouble.CANNOT_RUN))
        if isinstance(reply, Failure):
            raise Unavailable(role, Cause.FAILED)
        notes.clear(self._models, role)
        return reply

"""What the rest of the product calls."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from core.language import client, notes
from core.language.catalogue import ReadingModels, Role
from core.language.notes import Note, Trouble
from core.language.wire import Failure, Item, Request

logger = logging.getLogger(__name__)

# How long a model that would not load is left alone, so that each question does not wait for it again.
REST_SECONDS = 60

_warming_up = threading.Lock()


class Cause(StrEnum):
    OFF = "off"
    MISSING = "missing"
    FAILED = "failed"


class Unavailable(Exception):
    def __init__(self, role: Role, cause: Cause) -> None:
        super().__init__(role, cause)
        self.role, self.cause = role, cause


class Verdict(NamedTuple):
    """The probabilities that a source makes a sentence true, and false. The rest is that it does not say."""

    entailment: float
    contradiction: float


class Reader:
    """Make one for each question: work is done in the order in which the readers were made.

    A `background` reader gives way to all the others. Each call blocks until it has its answer, so none
    belongs inside a transaction.
    """

    def __init__(self, models: ReadingModels, *, background: bool = False) -> None:
        self._models = models
        self._priority = (background, time.time())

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

    def warm_up(self, *, with_support: bool = False) -> None:
        """Have the search models loaded by the time a question comes. It returns at once."""
        probes: dict[Role, Item] = {Role.EMBEDDING: "", Role.RELEVANCE: ("", "")}
        if with_support:
            probes[Role.SUPPORT] = ("", "")

        def load() -> None:
            try:
                for role, probe in probes.items():
                    with suppress(Unavailable):
                        self._read(role, [probe])
            finally:
                _warming_up.release()

        if any(map(self.has, probes)) and _warming_up.acquire(blocking=False):
            threading.Thread(target=load, name="warm-up", daemon=True).start()

    def _read(self, role: Role, items: Sequence[Item]) -> np.ndarray:
        if cause := self.lacks(role):
            raise Unavailable(role, cause)
        if not items:
            return np.empty(0, np.float32)
        try:
            reply = client.ask(self._models, Request(role, list(items), self._priority))
        except client.NO_ANSWER:
            logger.exception("The reading process did not answer for the %s model", role)
            reply = Failure.MODEL
        if reply is Failure.MODEL:
            notes.write(self._models, role, Note(Trouble.CANNOT_RUN))
        if isinstance(reply, Failure):
            raise Unavailable(role, Cause.FAILED)
        notes.clear(self._models, role)
        return reply

"""What every model takes and gives."""

import hashlib
import json
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from tracing.bkt import columns
from tracing.bkt.columns import UNKNOWN, Id
from tracing.bkt.parameters import Parameters

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
# Called now and then with the share of a fit that is done, from 0 to 1.
Progress = Callable[[float], None]

NO_ITEM = UNKNOWN


@dataclass(frozen=True)
class Answers:
    """A log of answers. Learners may interleave, but each one's answers are oldest first."""

    learner: Integers  # Numbered from 0, in order of first appearance.
    skill: Integers  # Indexes into `skills`.
    item: Integers  # Indexes into `items`, or NO_ITEM.
    correct: NDArray[np.bool_]
    skills: tuple[Id, ...]
    items: tuple[Id, ...]
    # What taught the learner at each answer, numbered as items are. Only `multilearn` reads it.
    resource: Integers | None = None
    resources: tuple[Id, ...] = ()

    @classmethod
    def from_columns(
        cls,
        learners: Collection[Hashable],
        skills: Collection[Id],
        correct: Collection[bool],
        items: Collection[Id] | None = None,
        resources: Collection[Id] | None = None,
    ) -> Self:
        """Ids are text or numbers. An empty or missing item or resource means that it is not known."""
        if len({len(c) for c in (learners, skills, correct, items, resources) if c is not None}) > 1:
            raise ValueError("The columns differ in length.")
        skill, skill_ids = columns.catalogued(skills, "skill", required=True)
        unknown = np.full(len(correct), NO_ITEM), ()
        item, item_ids = unknown if items is None else columns.catalogued(items, "item")
        resource, resource_ids = (
            (None, ()) if resources is None else columns.catalogued(resources, "resource")
        )
        learner, results = columns.learner_numbers(learners), columns.results(correct)
        return cls(learner, skill, item, results, skill_ids, item_ids, resource, resource_ids)

    def __len__(self) -> int:
        return len(self.correct)

    def select(self, rows: NDArray[np.bool_] | Integers) -> Self:
        """Some of the rows. Numbers keep their meaning, so a skill or an item may be left with no answers."""
        kept = {name: getattr(self, name)[rows] for name in ("learner", "skill", "item", "correct")}
        return replace(self, resource=None if self.resource is None else self.resource[rows], **kept)

    def rows_by_skill(self) -> dict[Id, Integers]:
        """Each answered skill's row numbers, learner by learner, oldest first."""
        order = np.argsort(self.learner, kind="stable")
        narrow = self.skill.astype(np.min_scalar_type(len(self.skills)))  # NumPy sorts these in linear time.
        order = order[np.argsort(narrow[order], kind="stable")]
        bounds = [0, *np.bincount(self.skill, minlength=len(self.skills)).cumsum().tolist()]
        spans = zip(self.skills, bounds, bounds[1:], strict=False)
        return {name: order[start:end] for name, start, end in spans if end > start}

    def fingerprint(self) -> str:
        digest = hashlib.sha256(json.dumps([self.skills, self.items]).encode())
        for column in (self.learner, self.skill, self.item, self.correct):
            digest.update(column.astype("<i8").tobytes())
        return digest.hexdigest()


class Trace(NamedTuple):
    """One value per answer, in the log's order, each from before that answer was seen."""

    p_correct: Floats
    p_know: Floats
    p_learn: Floats
    p_forget: Floats
    p_guess: Floats
    p_slip: Floats


class Belief(NamedTuple):
    """Where a learner stands on a skill after their newest answer, with the parameters behind it."""

    attempts: int
    p_know: float
    p_learn: float
    p_forget: float
    p_guess: float
    p_slip: float


class Epoch(NamedTuple):
    """One pass over the training learners, and how it did on those kept for validation."""

    training_loss: float
    validation_loss: float


class Model(Protocol):
    @property
    def parameters(self) -> Mapping[Id, Parameters]:
        """The static parameters of each skill seen in training."""

    @property
    def parameter_count(self) -> int:
        """How many numbers were learnt."""

    @property
    def epochs(self) -> Sequence[Epoch]:
        """Empty for a model that is not trained in passes."""

    @classmethod
    def fit(
        cls, answers: Answers, *, seed: int = 0, threads: int | None = None, progress: Progress | None = None
    ) -> Self: ...

    def trace(self, answers: Answers) -> Trace: ...

    def beliefs(self, answers: Answers) -> dict[tuple[int, Id], Belief]:
        """By learner number and skill name, for every pair with an answer."""

    def unseen_skills(self, answers: Answers) -> list[Id]:
        """The skills that `trace` would run on default parameters."""

    def to_bytes(self) -> bytes:
        """The whole model, in a format that holds no code."""

    @classmethod
    def from_bytes(cls, data: bytes) -> Self: ...

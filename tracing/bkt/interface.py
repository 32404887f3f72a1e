"""What every model takes and gives."""

import hashlib
import json
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from tracing.bkt.parameters import Parameters

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
# Called now and then with the share of a fit that is done, from 0 to 1.
Progress = Callable[[float], None]

NO_ITEM = -1


@dataclass(frozen=True)
class Answers:
    """A log of answers. Learners may interleave, but each one's answers are oldest first."""

    learner: Integers  # Numbered from 0, in order of first appearance.
    skill: Integers  # Indexes into `skills`.
    item: Integers  # Indexes into `items`, or NO_ITEM.
    correct: NDArray[np.bool_]
    skills: tuple[str, ...]
    items: tuple[str, ...]

    @classmethod
    def from_columns(
        cls,
        learners: Sequence[Hashable],
        skills: Sequence[str],
        correct: Sequence[bool],
        items: Sequence[str] | None = None,
    ) -> Self:
        """An empty item means that the question is not known."""
        items = [""] * len(correct) if items is None else items
        if not len(learners) == len(skills) == len(correct) == len(items):
            raise ValueError("The columns differ in length.")
        skill_names, item_names = tuple(sorted(set(skills))), tuple(sorted(set(items) - {""}))
        return cls(
            learner=_numbered(learners, list(dict.fromkeys(learners))),
            skill=_numbered(skills, skill_names),
            item=_numbered(items, item_names),
            correct=np.array(correct, dtype=np.bool_),
            skills=skill_names,
            items=item_names,
        )

    def __len__(self) -> int:
        return len(self.correct)

    def select(self, rows: NDArray[np.bool_]) -> Self:
        """Some of the rows. Numbers keep their meaning, so a skill or an item may be left with no answers."""
        columns = {name: getattr(self, name)[rows] for name in ("learner", "skill", "item", "correct")}
        return replace(self, **columns)

    def rows_by_skill(self) -> dict[str, Integers]:
        """Each answered skill's row numbers, learner by learner, oldest first."""
        order = np.lexsort((self.learner, self.skill))
        bounds = np.searchsorted(self.skill[order], np.arange(len(self.skills) + 1))
        spans = zip(self.skills, bounds, bounds[1:], strict=False)
        return {name: order[start:end] for name, start, end in spans if end > start}

    def fingerprint(self) -> str:
        digest = hashlib.sha256(json.dumps([self.skills, self.items]).encode())
        for column in (self.learner, self.skill, self.item, self.correct):
            digest.update(column.astype("<i8").tobytes())
        return digest.hexdigest()


def _numbered(values: Sequence[Hashable], names: Sequence[Hashable]) -> Integers:
    numbers = {name: number for number, name in enumerate(names)}
    return np.array([numbers.get(value, NO_ITEM) for value in values], dtype=np.int64)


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
    def parameters(self) -> Mapping[str, Parameters]:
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

    def beliefs(self, answers: Answers) -> dict[tuple[int, str], Belief]:
        """By learner number and skill name, for every pair with an answer."""

    def unseen_skills(self, answers: Answers) -> list[str]:
        """The skills that `trace` would run on default parameters."""

    def to_bytes(self) -> bytes:
        """The whole model, in a format that holds no code."""

    @classmethod
    def from_bytes(cls, data: bytes) -> Self: ...

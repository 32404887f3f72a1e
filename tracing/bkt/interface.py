"""What every model takes and gives."""

import hashlib
import json
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from tracing.bkt.parameters import Parameters

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Answers:
    """A log of answers. Learners may interleave, but each one's answers are oldest first."""

    learner: Integers
    skill: Integers  # Indexes into `skills`.
    correct: NDArray[np.bool_]
    skills: tuple[str, ...]

    @classmethod
    def from_columns(
        cls, learners: Sequence[Hashable], skills: Sequence[str], correct: Sequence[bool]
    ) -> Self:
        if not len(learners) == len(skills) == len(correct):
            raise ValueError("The columns differ in length.")
        names = tuple(sorted(set(skills)))
        skill_numbers = {name: number for number, name in enumerate(names)}
        learner_numbers = {learner: number for number, learner in enumerate(dict.fromkeys(learners))}
        return cls(
            learner=np.array([learner_numbers[learner] for learner in learners], dtype=np.int64),
            skill=np.array([skill_numbers[skill] for skill in skills], dtype=np.int64),
            correct=np.array(correct, dtype=np.bool_),
            skills=names,
        )

    def __len__(self) -> int:
        return len(self.correct)

    def rows_by_skill(self) -> dict[str, Integers]:
        """Each skill's row numbers, learner by learner, oldest first."""
        order = np.lexsort((self.learner, self.skill))
        bounds = np.searchsorted(self.skill[order], np.arange(len(self.skills) + 1))
        return {name: order[bounds[number] : bounds[number + 1]] for number, name in enumerate(self.skills)}

    def fingerprint(self) -> str:
        digest = hashlib.sha256(json.dumps(self.skills).encode())
        for column in (self.learner, self.skill, self.correct):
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


class Model(Protocol):
    @property
    def parameters(self) -> Mapping[str, Parameters]:
        """The static parameters of each skill seen in training."""

    @classmethod
    def fit(cls, answers: Answers, *, seed: int = 0, threads: int | None = None) -> Self: ...

    def trace(self, answers: Answers) -> Trace: ...

    def unseen_skills(self, answers: Answers) -> list[str]:
        """The skills that `trace` would run on default parameters."""

"""Classic BKT with forgetting: five parameters per skill, fitted by expectation maximisation."""

import json
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self

import numpy as np

from tracing.bkt.interface import Answers, Belief, Epoch, Floats, Integers, Progress, Trace
from tracing.bkt.parameters import DEFAULT_PARAMETERS, Parameters

RESTARTS = 5
SCOUTING_STEPS = 10
STEPS = 200
# The defaults count as this many observations, so thin data stays near them. Priors vary the most.
DEFAULTS_WEIGHT = Parameters(prior=1, learn=5, forget=5, guess=5, slip=5)

# RUN wrong (or right) answers must take mastery below (or above) a threshold from any start. With few
# learners the thresholds are the default levels; with many, they relax to even odds.
RUN = 10
MANY_LEARNERS = 50
CLASSROOM_MARKS = (0.4, 0.85)
EVEN_ODDS = (0.5, 0.5)


@dataclass(frozen=True)
class ClassicBKT:
    parameters: Mapping[str, Parameters]

    @property
    def parameter_count(self) -> int:
        return len(Parameters._fields) * len(self.parameters)

    @property
    def epochs(self) -> Sequence[Epoch]:
        return ()

    @classmethod
    def fit(
        cls, answers: Answers, *, seed: int = 0, threads: int | None = None, progress: Progress | None = None
    ) -> Self:
        """A skill's fit depends only on the seed and on that skill's histories, in any order."""
        starts = _starting_points(seed)
        rows = answers.rows_by_skill()
        largest_first = sorted(rows, key=lambda skill: -len(rows[skill]))
        fits, done = {}, 0
        with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
            results = pool.map(lambda skill: _fit_skill(answers, rows[skill], starts), largest_first)
            for skill, fit in zip(largest_first, results, strict=True):
                fits[skill] = fit
                done += len(rows[skill])
                if progress:
                    progress(done / len(answers))
        return cls({skill: fits[skill] for skill in rows})

    def trace(self, answers: Answers) -> Trace:
        by_skill = self._by_skill(answers)
        p_know, _ = _replay(answers, by_skill)
        _, learn, forget, guess, slip = np.reshape(by_skill, (-1, 5))[answers.skill].T
        return Trace(p_know * (1 - slip) + (1 - p_know) * guess, p_know, learn, forget, guess, slip)

    def beliefs(self, answers: Answers) -> dict[tuple[int, str], Belief]:
        by_skill = self._by_skill(answers)
        _, mastery = _replay(answers, by_skill)
        attempts = Counter(zip(answers.learner.tolist(), answers.skill.tolist(), strict=True))
        return {
            (learner, answers.skills[skill]): Belief(attempts[learner, skill], p_know, *by_skill[skill][1:])
            for (learner, skill), p_know in mastery.items()
        }

    def unseen_skills(self, answers: Answers) -> list[str]:
        answered = (answers.skills[skill] for skill in np.unique(answers.skill))
        return [skill for skill in answered if skill not in self.parameters]

    def to_bytes(self) -> bytes:
        skills = {skill: parameters._asdict() for skill, parameters in self.parameters.items()}
        return json.dumps({"skills": skills}).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls({skill: Parameters(**values) for skill, values in json.loads(data)["skills"].items()})

    def _by_skill(self, answers: Answers) -> list[Parameters]:
        return [self.parameters.get(skill, DEFAULT_PARAMETERS) for skill in answers.skills]


def _replay(answers: Answers, by_skill: list[Parameters]) -> tuple[Floats, dict[tuple[int, int], float]]:
    """Mastery before each answer, and after the last one of each learner and skill."""
    mastery: dict[tuple[int, int], float] = {}
    p_know = np.empty(len(answers))
    log = zip(answers.learner.tolist(), answers.skill.tolist(), answers.correct.tolist(), strict=True)
    for row, (learner, skill, correct) in enumerate(log):
        p_know[row] = before = mastery.get((learner, skill), by_skill[skill].prior)
        mastery[learner, skill] = by_skill[skill].update(before, correct)
    return p_know, mastery


def _starting_points(seed: int) -> Floats:
    random = np.random.default_rng(seed).uniform(0.01, (0.9, 0.4, 0.1, 0.45, 0.35), (RESTARTS - 1, 5))
    return np.vstack([DEFAULT_PARAMETERS, random])


def _fit_skill(answers: Answers, rows: Integers, starts: Floats) -> Parameters:
    from tracing.bkt import em  # Loading the compiler takes a second, and only fitting needs it.

    tree = em.grow_tree(answers.learner[rows], answers.correct[rows])
    centre, weight = np.array(DEFAULT_PARAMETERS), np.array(DEFAULTS_WEIGHT, dtype=np.float64)
    best = max(starts.copy(), key=lambda start: em.climb(tree, start, centre, weight, SCOUTING_STEPS))
    thin = tree.learners[tree.parent == 0].sum() < MANY_LEARNERS
    low, high = CLASSROOM_MARKS if thin else EVEN_ODDS
    # The maximum-likelihood fit can be useless as a measure of mastery. The defaults are not, so their
    # weight is raised until a run of answers moves mastery far enough.
    while True:
        em.climb(tree, best, centre, weight, STEPS)
        fit = Parameters(*best.tolist())
        floor, ceiling = _after_run(fit, 1, correct=False), _after_run(fit, 0, correct=True)
        if floor < low and ceiling >= high:
            # From a prior outside these, a wrong answer would raise mastery, or a right one lower it.
            return fit._replace(prior=min(max(fit.prior, floor), ceiling)) if thin else fit
        weight[1:] *= 1.25


def _after_run(parameters: Parameters, p_know: float, *, correct: bool) -> float:
    return parameters._replace(prior=p_know).mastery([correct] * RUN)

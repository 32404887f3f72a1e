"""Classic BKT: five parameters per skill, and optionally some for each item or resource."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

import numpy as np

from tracing.bkt.columns import Id, spelt_as
from tracing.bkt.fitting import Options, Pair, SkillFitter
from tracing.bkt.interface import NO_ITEM, Answers, Belief, Epoch, Floats, Integers, Progress, Trace
from tracing.bkt.parameters import DEFAULT_PARAMETERS, Parameters

# By skill, and then by item or resource.
Pairs = Mapping[Id, Mapping[Id, Pair]]


@dataclass(frozen=True)
class ClassicBKT:
    """A fitted model. To work with DataFrames, use `ClassicEstimator`."""

    parameters: Mapping[Id, Parameters]
    # An item or a resource that is not here has its skill's rates.
    guess_and_slip: Pairs = field(default_factory=dict)
    learn_and_forget: Pairs = field(default_factory=dict)
    default: Parameters = DEFAULT_PARAMETERS  # For a skill that was not fitted.

    @property
    def parameter_count(self) -> int:
        pairs = sum(map(len, [*self.guess_and_slip.values(), *self.learn_and_forget.values()]))
        return len(Parameters._fields) * len(self.parameters) + 2 * pairs

    @property
    def epochs(self) -> Sequence[Epoch]:
        return ()

    @classmethod
    def fit(
        cls,
        answers: Answers,
        *,
        seed: int = 0,
        threads: int | None = None,
        progress: Progress | None = None,
        options: Options | None = None,
    ) -> Self:
        """A skill's fit depends only on the seed, the options and that skill's histories, in any order."""
        if not isinstance(answers, Answers):
            raise TypeError("ClassicBKT.fit takes Answers. For a DataFrame, use ClassicEstimator().fit.")
        if threads is not None and threads < 0:
            raise ValueError(f"`threads` must be a number of threads, or None for every core, not {threads}.")
        options = options or Options()
        fitter, rows = SkillFitter(answers, options, seed), answers.rows_by_skill()
        largest_first = sorted(rows, key=lambda skill: -len(rows[skill]))
        fits, done = {}, 0
        with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
            results = pool.map(lambda skill: fitter.fit(skill, rows[skill]), largest_first)
            for skill, fit in zip(largest_first, results, strict=True):
                fits[skill] = fit
                done += len(rows[skill])
                if progress:
                    progress(done / len(answers))
        return cls(
            {skill: fits[skill].parameters for skill in rows},
            {skill: fits[skill].guess_and_slip for skill in rows if options.multigs},
            {skill: fits[skill].learn_and_forget for skill in rows if options.multilearn},
            DEFAULT_PARAMETERS._replace(**options.fixed_for(None)),
        )

    def trace(self, answers: Answers) -> Trace:
        sets, which = self._in_force(answers)
        p_know, _ = _replay(answers, sets, which)
        _, learn, forget, guess, slip = np.reshape(sets, (-1, 5))[which].T
        return Trace(p_know * (1 - slip) + (1 - p_know) * guess, p_know, learn, forget, guess, slip)

    def beliefs(self, answers: Answers) -> dict[tuple[int, Id], Belief]:
        sets, which = self._in_force(answers)
        _, mastery = _replay(answers, sets, which)
        attempts, newest = Counter(_keys(answers)), dict(zip(_keys(answers), which.tolist(), strict=True))
        return {
            (key[0], answers.skills[key[1]]): Belief(attempts[key], p_know, *sets[newest[key]][1:])
            for key, p_know in mastery.items()
        }

    def unseen_skills(self, answers: Answers) -> list[Id]:
        skills = spelt_as(self.parameters, answers.skills)
        return [answers.skills[n] for n in np.unique(answers.skill) if skills[n] not in self.parameters]

    def to_bytes(self) -> bytes:
        """JSON. Its keys can only be text, so the skills whose ids are numbers are listed as well."""
        stored = {
            "skills": {str(skill): parameters._asdict() for skill, parameters in self.parameters.items()},
            "numeric_skills": [skill for skill in self.parameters if not isinstance(skill, str)],
            "guess_and_slip": [(skill, [*pairs.items()]) for skill, pairs in self.guess_and_slip.items()],
            "learn_and_forget": [(skill, [*pairs.items()]) for skill, pairs in self.learn_and_forget.items()],
            "default": self.default if self.default != DEFAULT_PARAMETERS else None,
        }
        used = {key: value for key, value in stored.items() if value or key == "skills"}
        return json.dumps(used, default=np.generic.item).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        stored = json.loads(data)

        def pairs(key: str) -> Pairs:
            return {skill: {name: (a, b) for name, (a, b) in rows} for skill, rows in stored.get(key, [])}

        skills = spelt_as(stored.get("numeric_skills", []), stored["skills"])
        return cls(
            {skill: Parameters(**stored["skills"][str(skill)]) for skill in skills},
            pairs("guess_and_slip"),
            pairs("learn_and_forget"),
            Parameters(*stored.get("default", DEFAULT_PARAMETERS)),
        )

    def _in_force(self, answers: Answers) -> tuple[list[Parameters], Integers]:
        """The distinct sets of parameters that the answers run on, and which of them is each answer's."""
        skills = spelt_as(self.parameters, answers.skills)
        by_skill = [self.parameters.get(skill, self.default) for skill in skills]
        if not self.guess_and_slip and not self.learn_and_forget:
            return by_skill, answers.skill
        # The last of each is for the answers whose item or resource is not known.
        items = [*spelt_as(chain(*self.guess_and_slip.values()), answers.items), None]
        resources = [*spelt_as(chain(*self.learn_and_forget.values()), answers.resources), None]
        resource = np.full(len(answers), NO_ITEM) if answers.resource is None else answers.resource
        kinds, which = np.unique([answers.skill, answers.item, resource], axis=1, return_inverse=True)
        sets = []
        for skill, item, taught_by in kinds.T.tolist():
            prior, learn, forget, guess, slip = by_skill[skill]
            learning = self.learn_and_forget.get(skills[skill], {}).get(resources[taught_by], (learn, forget))
            answering = self.guess_and_slip.get(skills[skill], {}).get(items[item], (guess, slip))
            sets.append(Parameters(prior, *learning, *answering))
        return sets, which.ravel()


def _replay(
    answers: Answers, sets: list[Parameters], which: Integers
) -> tuple[Floats, dict[tuple[int, int], float]]:
    """Mastery before each answer, and after the last one of each learner and skill."""
    states: dict[tuple[int, int], tuple[float, float]] = {}
    p_know = np.empty(len(answers))
    log = zip(_keys(answers), which.tolist(), answers.correct.tolist(), strict=True)
    for row, (key, number, correct) in enumerate(log):
        parameters = sets[number]
        before, doubt = states.get(key) or (parameters.prior, 1 - parameters.prior)
        p_know[row], states[key] = before, parameters.advance(before, doubt, correct)
    return p_know, {key: mastery for key, (mastery, _) in states.items()}


def _keys(answers: Answers) -> Iterator[tuple[int, int]]:
    return zip(answers.learner.tolist(), answers.skill.tolist(), strict=True)

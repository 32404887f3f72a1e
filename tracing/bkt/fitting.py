"""Fitting one skill of classic BKT: the options, and what they ask of expectation maximisation."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tracing.bkt.columns import Id, spelt_as
from tracing.bkt.interface import NO_ITEM, Answers, Floats, Integers
from tracing.bkt.parameters import DEFAULT_PARAMETERS, Parameters

if TYPE_CHECKING:
    from tracing.bkt.em import Rules, Tree

# The defaults count as this many observations, so thin data stays near them. Priors vary the most.
DEFAULTS_WEIGHT = Parameters(prior=1, learn=5, forget=5, guess=5, slip=5)
# Under 0.5, knowing never looks worse than not knowing.
CONSTRAINED = np.full(5, 1e-4), np.array([0.99, 0.499, 0.499, 0.499, 0.499])
UNCONSTRAINED = np.full(5, 1e-9), np.full(5, 1 - 1e-9)

RESTARTS = 5
SCOUTING_ROUNDS = 1
ROUNDS = 300
# In log likelihood. Without priors the peak can be much flatter, so it is climbed further.
TOLERANCE, TOLERANCE_WITHOUT_PRIORS = 1e-3, 1e-6

Pair = tuple[float, float]
Fixed = Mapping[str, float | Mapping[Id, float]]


@dataclass(frozen=True)
class Options:
    """How to fit. `ClassicEstimator` describes each option."""

    forgets: bool = True
    fixed: Fixed = field(default_factory=dict)
    priors: bool = True
    constraints: bool = True
    multigs: bool = False
    multilearn: bool = False
    restarts: int = RESTARTS

    def __post_init__(self) -> None:
        for name in ("forgets", "priors", "constraints"):
            if getattr(self, name) not in (True, False):
                raise ValueError(f"`{name}` must be True or False, not {getattr(self, name)!r}.")
        if not isinstance(self.restarts, Integral) or self.restarts < 1:
            raise ValueError(f"`restarts` must be a whole number from 1, not {self.restarts!r}.")
        if not isinstance(self.fixed, Mapping):
            raise ValueError('`fixed` must give values by parameter, as in {"slip": 0.1}.')
        for name, given in self.fixed.items():
            if name not in Parameters._fields:
                raise ValueError(f"Only {', '.join(Parameters._fields)} can be fixed, not {name!r}.")
            for value in given.values() if isinstance(given, Mapping) else [given]:
                if not isinstance(value, Real) or not 0 <= float(value) <= 1:
                    raise ValueError(f"A fixed {name} must be a number from 0 to 1, not {value!r}.")
                if name == "forget" and value and not self.forgets:
                    raise ValueError(f"forget cannot be fixed at {value} when `forgets` is False.")

    def fixed_for(self, skill: Id) -> dict[str, float]:
        """With None, the values that are fixed for every skill."""
        values = {} if self.forgets else {"forget": 0.0}
        for name, given in self.fixed.items():
            value = given.get(*spelt_as(given, [skill])) if isinstance(given, Mapping) else given
            if value is not None:
                values[name] = float(value)
        return values


class SkillFit(NamedTuple):
    parameters: Parameters
    learn_and_forget: dict[Id, Pair]
    guess_and_slip: dict[Id, Pair]


class SkillFitter:
    def __init__(self, answers: Answers, options: Options, seed: int) -> None:
        from tracing.bkt import em  # Loading the compiler takes a second, and only fitting needs it.

        _check(answers, options)
        self.em, self.answers, self.options = em, answers, options
        self.tolerance = TOLERANCE if options.priors else TOLERANCE_WITHOUT_PRIORS
        random = np.random.default_rng(seed)
        others = random.uniform(0.01, (0.9, 0.4, 0.1, 0.45, 0.35), (options.restarts - 1, 5))
        self.starts = np.vstack([DEFAULT_PARAMETERS, others])

    def fit(self, skill: Id, rows: Integers) -> SkillFit:
        """`rows` are the skill's, learner by learner."""
        rules = self._rules(skill)
        tree = self.em.shared_tree(self.answers.learner[rows], self.answers.correct[rows])
        rates = self._best(tree, self.starts, rules)
        parameters = (
            _keeping_promises(rates, rules, skill) if rules.keep_promises else Parameters(*rates.tolist())
        )
        if self.options.multigs or self.options.multilearn:
            return self._refined(parameters, rows, rules)
        return SkillFit(parameters, {}, {})

    def _rules(self, skill: Id) -> "Rules":
        options = self.options
        lowest, highest = np.array(CONSTRAINED if options.constraints else UNCONSTRAINED)
        for name, value in options.fixed_for(skill).items():
            place = Parameters._fields.index(name)
            lowest[place] = highest[place] = value
        weight = np.array(DEFAULTS_WEIGHT, np.float64) * options.priors
        # With every value given, nothing is left to constrain.
        keep_promises = bool(options.constraints and (lowest < highest).any())
        return self.em.Rules(np.array(DEFAULT_PARAMETERS), weight, lowest, highest, keep_promises)

    def _best(self, tree: "Tree", starts: Floats, rules: "Rules") -> Floats:
        """Climb a little from each start, and then all the way from the best."""
        # Without constraints there are more peaks, and the first steps say little about which is highest.
        rounds = SCOUTING_ROUNDS if self.options.constraints else ROUNDS
        starts = starts.clip(rules.lowest, rules.highest)
        best = max(starts, key=lambda start: self.em.climb(tree, start, rules, rounds, self.tolerance))
        self.em.climb(tree, best, rules, ROUNDS, self.tolerance)
        return best

    def _refined(self, parameters: Parameters, rows: Integers, rules: "Rules") -> SkillFit:
        """Give each resource and item its own rates, which the priors draw towards the skill's."""
        answers, unknown = self.answers.select(rows), np.full(len(rows), NO_ITEM)
        taught_by = answers.resource if self.options.multilearn and answers.resource is not None else unknown
        resources, resource = np.unique(taught_by, return_inverse=True)
        items, item = np.unique(answers.item if self.options.multigs else unknown, return_inverse=True)
        first_guess = 1 + 2 * len(resources)
        tree = self.em.separate_tree(
            answers.learner, answers.correct, 1 + 2 * resource, first_guess + 2 * item
        )

        kind = np.array([0, *[1, 2] * len(resources), *[3, 4] * len(items)])  # Of each rate, in `Parameters`.
        centre = np.array(parameters)[kind]
        rules = self.em.Rules(centre, rules.weight[kind], rules.lowest[kind], rules.highest[kind], False)
        rates = self._best(tree, np.vstack([centre, self.starts[1:].take(kind, axis=1)]), rules)
        learning = dict(zip(resources.tolist(), rates[1:first_guess].reshape(-1, 2).tolist(), strict=True))
        answering = dict(zip(items.tolist(), rates[first_guess:].reshape(-1, 2).tolist(), strict=True))
        return SkillFit(
            Parameters(
                float(rates[0]),
                *learning.pop(NO_ITEM, parameters[1:3]),
                *answering.pop(NO_ITEM, parameters[3:]),
            ),
            {answers.resources[number]: (learn, forget) for number, (learn, forget) in learning.items()},
            {answers.items[number]: (guess, slip) for number, (guess, slip) in answering.items()},
        )


def _check(answers: Answers, options: Options) -> None:
    if options.multigs and not answers.items:
        raise ValueError("`multigs` needs answers that name their items.")
    if options.multilearn and not answers.resources:
        raise ValueError("`multilearn` needs answers that name their resources.")
    for name, given in options.fixed.items():
        for skill in spelt_as(answers.skills, given) if isinstance(given, Mapping) else ():
            if skill not in answers.skills:
                raise ValueError(f"{name} is fixed for the skill {skill!r}, which the answers do not have.")


def _keeping_promises(rates: Floats, rules: "Rules", skill: Id) -> Parameters:
    """The fit, checked exactly. Should the search have ended outside, it is drawn towards the defaults."""
    safe = rules.centre.clip(rules.lowest, rules.highest)
    for share in (0, 0.001, 0.01, 0.03, 0.1, 0.2, 0.4, 0.7, 1):
        parameters = Parameters(*(rates + share * (safe - rates)).tolist())
        if parameters.keeps_promises():
            return parameters
    raise ValueError(
        f"With these fixed values, no fit of the skill {skill!r} was found whose mastery follows the "
        "answers. Change them, or pass constraints=False."
    )

"""The facts that pass along the pipeline. Feedback may say nothing that is not here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from agents.models import Wording
from knowledge.graph import Found, Node
from tracing.models import Level
from tracing.reports import selectors

MAX_SUGGESTED = 3


@dataclass(frozen=True)
class Estimate:
    """What knowledge tracing says about one learner and one concept."""

    concept: Node
    attempts: int
    p_know: float
    p_learn: float
    p_guess: float
    p_slip: float
    model_version_id: int
    is_proven: bool = False
    awaits_proof: bool = False  # Mastery is over the mark for high, and only right answers are wanting.

    def allowed(self, level: str) -> str:
        """Whoever decides the level, high needs proof."""
        return Level.MID if level == Level.HIGH and not self.is_proven else level


@dataclass(frozen=True)
class Words:
    """A text fit to show. `fallback` says why the model's words were last turned down, if they were."""

    text: str
    wording: str = Wording.COMPOSER
    fallback: str = ""
    claims: list[dict[str, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Diagnosis:
    estimate: Estimate
    threshold_level: str
    model_level: str
    explanation: Words

    @property
    def level(self) -> str:
        return self.estimate.allowed(self.model_level or self.threshold_level)


@dataclass(frozen=True)
class Evidence:
    """A level and its graph query's result. `to_study` is the part that the learner should study now."""

    estimate: Estimate
    level: str
    query: str
    found: tuple[Found, ...]
    to_study: tuple[Node, ...]
    found_levels: Mapping[int, str] = field(default_factory=dict)
    is_used_up: bool = False  # She has answered every question on the concept, and rightly.

    @property
    def concept(self) -> Node:
        return self.estimate.concept

    @property
    def suggested(self) -> tuple[Node, ...]:
        """The few other concepts that the text names. With nothing to study, they are mastered ones."""
        nodes = self.to_study or tuple(
            found.node for found in self.found if self.found_levels.get(found.node.pk) == Level.HIGH
        )
        return tuple(node for node in nodes if node != self.concept)[:MAX_SUGGESTED]

    @property
    def suggests_untested(self) -> bool:
        """Whether the learner has too few answers on a suggested concept to have a level."""
        return any(self.found_levels.get(node.pk) == Level.UNKNOWN for node in self.suggested)

    @property
    def next_steps(self) -> list[str]:
        """The ids of what to practise: the suggestions, and the concept itself while that can help."""
        own = () if self.level == Level.HIGH or self.is_used_up else (self.concept,)
        return [node.code for node in (*self.to_study[:MAX_SUGGESTED], *own)]


@dataclass(frozen=True)
class Advice:
    diagnosis: Diagnosis
    evidence: Evidence
    words: Words


def paths_of(found: Iterable[Found]) -> list[list[dict[str, str]]]:
    """A query's answer as feedback stores it, with names in the active language."""
    return [[{"id": node.code, "name": node.local_name} for node in each.path] for each in found]


def percent(probability: float) -> int:
    """As on the mastery pages. An estimate is never a certainty, so it is never shown as 0% or 100%."""
    return min(max(selectors.percent(probability), 1), 99)

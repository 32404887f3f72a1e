"""The facts that pass along the pipeline. Feedback may say nothing that is not here."""

from collections.abc import Iterable
from dataclasses import dataclass

from knowledge.graph import Found, Node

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


@dataclass(frozen=True)
class Diagnosis:
    estimate: Estimate
    level: str


@dataclass(frozen=True)
class Evidence:
    """A diagnosis with the graph's answer. `to_study` is what the query found and the learner still lacks."""

    estimate: Estimate
    level: str
    query: str
    found: tuple[Found, ...]
    to_study: tuple[Node, ...]

    @property
    def concept(self) -> Node:
        return self.estimate.concept

    @property
    def suggested(self) -> tuple[Node, ...]:
        """The few other concepts that the text names."""
        nodes = self.to_study or tuple(found.node for found in self.found)
        return tuple(node for node in nodes if node != self.concept)[:MAX_SUGGESTED]


@dataclass(frozen=True)
class Advice:
    """`fallback` says why the model's words are not used, when it was asked for some."""

    evidence: Evidence
    text: str
    by_model: bool = False
    fallback: str = ""


def paths_of(found: Iterable[Found]) -> list[list[dict[str, str]]]:
    """A query's answer as feedback stores it, with names in the active language."""
    return [[{"id": node.code, "name": node.local_name} for node in each.path] for each in found]


def percent(probability: float) -> int:
    """An estimate is never a certainty, so it is never shown as 0% or 100%."""
    return min(max(round(probability * 100), 1), 99)

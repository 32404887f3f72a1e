"""A brief is all that a model is told about one concept, and so all that it may say."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from agents.feedback import composer
from agents.feedback.evidence import Estimate, Evidence
from knowledge.graph import Node
from tracing.models import Level


class Claim(BaseModel, extra="forbid", frozen=True, coerce_numbers_to_str=True):
    subject: str
    fact: Literal[
        "attempts", "percent_known", "percent_learn", "percent_guess", "percent_slip", "comes_before"
    ]
    object: str


@dataclass(frozen=True)
class Brief:
    """`facts` maps each true claim to a sentence written by code. `level` is empty if the model picks it."""

    concept: Node
    level: str
    draft: str
    facts: dict[Claim, str]
    earlier: frozenset[Node]
    later: frozenset[Node]
    mastered: frozenset[Node]

    @property
    def others(self) -> frozenset[Node]:
        return (self.earlier | self.later) - {self.concept}

    def as_json(self) -> dict[str, Any]:
        facts = [{**claim.model_dump(), "sentence": sentence} for claim, sentence in self.facts.items()]
        return {"name": self.concept.local_name, "facts": facts, "draft": self.draft}


def diagnosis_brief(estimate: Estimate, level: str) -> Brief:
    concept, alone = estimate.concept, frozenset([estimate.concept])
    return Brief(
        concept,
        level,
        draft=composer.explain(estimate, level) if level else "",
        facts=_number_facts(concept, composer.numbers_for_teacher(estimate)),
        earlier=alone,
        later=alone,
        mastered=alone if level == Level.HIGH else frozenset(),
    )


def advice_brief(evidence: Evidence) -> Brief:
    concept, suggested = evidence.concept, evidence.suggested
    own = (concept,)
    earlier, later = (suggested or own, own) if evidence.level == Level.LOW else (own, suggested or own)
    relations = {
        Claim(
            subject=first.local_name, fact="comes_before", object=then.local_name
        ): composer.order_of_learning(first, then)
        for first in earlier
        for then in later
        if first != then
    }
    mastered = (own if evidence.level == Level.HIGH else ()) + (() if evidence.to_study else suggested)
    return Brief(
        concept,
        evidence.level,
        draft=composer.compose(evidence),
        facts=relations | _number_facts(concept, composer.numbers_for_pupil(evidence.estimate)),
        earlier=frozenset(earlier),
        later=frozenset(later),
        mastered=frozenset(mastered),
    )


def _number_facts(concept: Node, numbers: dict[str, tuple[int, str]]) -> dict[Claim, str]:
    return {
        Claim.model_validate({"subject": concept.local_name, "fact": fact, "object": value}): sentence
        for fact, (value, sentence) in numbers.items()
    }

"""A brief is all that a model is told about one text, and so all that it may say."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel

from agents.feedback import composer
from agents.feedback.evidence import Estimate, Evidence
from agents.feedback.opening import Opening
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
    """`facts` maps each true claim to a sentence written by code. `draft` is empty until there is a level."""

    name: str
    draft: str
    facts: dict[Claim, str] = field(default_factory=dict)
    suggested: tuple[str, ...] = ()
    mistake: str = ""
    # What the draft comes to, as keys of truths.toml.
    gists: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.name, *self.suggested, self.mistake])))

    def as_json(self) -> dict[str, Any]:
        facts = [{**claim.model_dump(), "sentence": sentence} for claim, sentence in self.facts.items()]
        return {"name": self.name, "facts": facts, "draft": self.draft}


def diagnosis_brief(estimate: Estimate, level: str) -> Brief:
    concept = estimate.concept
    return Brief(
        concept.local_name,
        draft=composer.explain(estimate, level) if level else "",
        facts=_number_facts(concept, composer.numbers_for_teacher(estimate)),
        gists=(level,),
    )


def advice_brief(evidence: Evidence, *, with_chance: bool = False) -> Brief:
    concept = evidence.concept
    pairs = [
        (other, concept) if evidence.level == Level.LOW else (concept, other) for other in evidence.suggested
    ]
    relations = {
        Claim(
            subject=first.local_name, fact="comes_before", object=then.local_name
        ): composer.order_of_learning(first, then)
        for first, then in pairs
    }
    numbers = composer.numbers_for_pupil(evidence.estimate, with_chance=with_chance)
    return Brief(
        concept.local_name,
        draft=composer.compose(evidence),
        facts=relations | _number_facts(concept, numbers),
        suggested=tuple(node.local_name for node in evidence.suggested),
        gists=(evidence.level, *_gists_of_suggestions(evidence)),
    )


def opening_brief(opening: Opening) -> Brief:
    focus, step = opening.work.focus, opening.step
    gists = {
        opening.work.period.value: True,
        "mistake": opening.mistake,
        "again": step == focus,
        "study": step and step != focus,
    }
    return Brief(
        focus.local_name,
        draft=composer.compose_opening(opening),
        suggested=(step.local_name,) if step and step != focus else (),
        mistake=opening.mistake["name"] if opening.mistake else "",
        gists=tuple(gist for gist, holds in gists.items() if holds),
    )


def _gists_of_suggestions(evidence: Evidence) -> tuple[str, ...]:
    if not evidence.suggested:
        return ()
    if not evidence.to_study:
        return ("known",)
    return ("study", "before" if evidence.level == Level.LOW else "after")


def _number_facts(concept: Node, numbers: dict[str, tuple[int, str]]) -> dict[Claim, str]:
    return {
        Claim.model_validate({"subject": concept.local_name, "fact": fact, "object": value}): sentence
        for fact, (value, sentence) in numbers.items()
    }

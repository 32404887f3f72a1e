"""Puts evidence into words: the model's where they pass the checker, and otherwise the composer's."""

import json
from dataclasses import replace
from itertools import chain

from django.conf import settings
from pydantic import BaseModel, ValidationError

from agents.feedback.checker import Checker
from agents.feedback.composer import compose
from agents.feedback.evidence import Advice, Evidence, percent
from agents.ledger import CallFailed, ModelNotReady, call_model
from agents.models import Fallback, Purpose
from agents.profiles import profile_for
from classroom.models import Classroom
from knowledge.selectors import curriculum_of
from tracing.models import Level

# One call words the concepts that a pupil reads first, so cost does not grow with the curriculum.
MAX_WORDED = 8


class _Text(BaseModel, extra="forbid"):
    key: int
    text: str


class _Reply(BaseModel, extra="forbid"):
    concepts: list[_Text]


def word(evidence: list[Evidence], classroom: Classroom, language: str) -> list[Advice]:
    """Advice in the order of `evidence`. The active language must be `language`."""
    advice = {key: Advice(each, compose(each)) for key, each in enumerate(evidence, 1)}
    drafts = {
        key: each
        for key, each in advice.items()
        if key <= MAX_WORDED and each.evidence.level != Level.UNKNOWN
    }
    if drafts and not profile_for(classroom).is_placeholder:
        advice |= _reword(drafts, classroom, language)
    return list(advice.values())


def _reword(drafts: dict[int, Advice], classroom: Classroom, language: str) -> dict[int, Advice]:
    try:
        call = call_model(
            Purpose.FEEDBACK,
            _request(drafts, language),
            classroom=classroom,
            schema=_Reply.model_json_schema(),
        )
    except (CallFailed, ModelNotReady):
        return {key: replace(draft, fallback=Fallback.CALL_FAILED) for key, draft in drafts.items()}
    names = curriculum_of(classroom).concepts.values_list("name", "name_en")
    texts, checker = _texts_in(call.reply), Checker(chain.from_iterable(names), language)
    return {key: _choose(draft, texts.get(key), checker) for key, draft in drafts.items()}


def _request(drafts: dict[int, Advice], language: str) -> str:
    """Nothing in it says who the learner is."""
    concepts = [
        {
            "key": key,
            "name": draft.evidence.concept.local_name,
            "suggest": [node.local_name for node in draft.evidence.suggested],
            "attempts": draft.evidence.estimate.attempts,
            "percent_known": percent(draft.evidence.estimate.p_know),
            "draft": draft.text,
        }
        for key, draft in drafts.items()
    ]
    return json.dumps(
        {"language": dict(settings.LANGUAGES)[language], "concepts": concepts}, ensure_ascii=False
    )


def _texts_in(reply: str) -> dict[int, str]:
    """Models like to wrap JSON in a code fence or a greeting."""
    try:
        parsed = _Reply.model_validate_json(reply[reply.find("{") : reply.rfind("}") + 1])
    except ValidationError:
        return {}
    return {each.key: " ".join(each.text.split()) for each in parsed.concepts}


def _choose(draft: Advice, text: str | None, checker: Checker) -> Advice:
    if text is None:
        return replace(draft, fallback=Fallback.UNREADABLE)
    if fault := checker.fault_in(text, draft.evidence):
        return replace(draft, fallback=fault)
    return Advice(draft.evidence, text, by_model=True)

"""Asks the model to word some briefs: one call, one retry for what was turned down, then the composer."""

import json
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any, Generic, TypeVar

from django.conf import settings
from pydantic import BaseModel, ValidationError

from agents.calls.ledger import CallFailed, ModelNotReady, call_model, json_object_in
from agents.feedback.earlier_prompts import word_list_for
from agents.feedback.evidence import Words
from agents.feedback.grounding.briefs import Brief, Claim
from agents.feedback.grounding.checker import Checker, Rejected
from agents.models import Fallback, Outcome, Purpose, Wording
from classroom.models import Classroom
from core.language import Reader
from knowledge.curricula.selectors import curriculum_of

# A call words the concepts that are read first, so cost does not grow with the curriculum.
MAX_WORDED = 8
# After any other failure, asking again at once would only add to the provider's trouble.
_WORTH_A_RETRY = {Outcome.EMPTY, Outcome.TRUNCATED, Outcome.MALFORMED}


class Text(BaseModel, extra="forbid"):
    key: int
    claims: list[Claim]
    text: str


class Reply(BaseModel, extra="forbid"):
    concepts: list[Text]


AnyReply = TypeVar("AnyReply", bound=Reply)


class Writer(Generic[AnyReply]):
    """One agent's model calls for one learner. Nothing that it sends identifies the learner."""

    def __init__(self, purpose: Purpose, shape: type[AnyReply], classroom: Classroom, language: str) -> None:
        self._purpose, self._shape, self._classroom, self._language = purpose, shape, classroom, language
        names = curriculum_of(classroom).concepts.values_list("name", "name_en")
        reader = Reader(settings.READING_MODELS, background=True)
        self._checker = Checker(chain.from_iterable(names), language, reader)
        self.word_list = word_list_for(purpose, classroom, language)

    def word(self, briefs: Mapping[int, Brief]) -> dict[int, Words]:
        accepted: dict[int, Words] = {}
        rejected: dict[int, Rejected] = {}
        for wording in (Wording.MODEL, Wording.RETRY):
            # A second reply could not be checked either.
            unchecked = {key for key, why in rejected.items() if why.cause == Fallback.UNCHECKED}
            done = accepted.keys() | unchecked
            wanted = {key: self.settled(key, brief) for key, brief in briefs.items() if key not in done}
            if not wanted and not self.open_questions():
                break
            try:
                texts = self._ask(wanted, rejected)
            except (CallFailed, ModelNotReady):
                rejected |= dict.fromkeys(wanted, Rejected(Fallback.CALL_FAILED, ""))
                break
            for key, brief in wanted.items():
                try:
                    words = self._checked(texts.get(key), self.settled(key, brief))
                except Rejected as rejection:
                    rejected[key] = rejection
                else:
                    accepted[key] = replace(words, wording=wording)
        return {
            key: replace(
                accepted.get(key) or Words(self.settled(key, brief).draft),
                fallback=rejected[key].cause if key in rejected else "",
            )
            for key, brief in briefs.items()
        }

    def open_questions(self) -> dict[str, Any]:
        """Extra questions for the model, besides the wording. Subclasses override this."""
        return {}

    def take_answers(self, reply: AnyReply) -> None:
        """Keep the reply's answers to `open_questions`."""

    def settled(self, key: int, brief: Brief) -> Brief:
        """The brief, updated with the model's answers to `open_questions`."""
        return brief

    def _ask(self, briefs: Mapping[int, Brief], rejected: Mapping[int, Rejected]) -> dict[int, Text]:
        concepts = [
            {"key": key, **brief.as_json(), **({"problem": str(rejected[key])} if key in rejected else {})}
            for key, brief in briefs.items()
        ]
        request = {"language": dict(settings.LANGUAGES)[self._language], "concepts": concepts}
        try:
            raw = call_model(
                self._purpose,
                json.dumps(request | self.open_questions(), ensure_ascii=False),
                classroom=self._classroom,
                format_instruction=self.word_list,
                schema=self._shape.model_json_schema(),
            ).reply
            reply = self._shape.model_validate_json(json_object_in(raw))
        except ValidationError:
            return {}
        except CallFailed as failure:
            if failure.outcome in _WORTH_A_RETRY:
                return {}
            raise
        self.take_answers(reply)
        return {text.key: text for text in reply.concepts}

    def _checked(self, offered: Text | None, brief: Brief) -> Words:
        if offered is None or not brief.draft:
            raise Rejected(Fallback.UNREADABLE, "The reply was not the JSON asked for, or left this out.")
        text = " ".join(offered.text.split())
        self._checker.check(offered.claims, text, brief)
        return Words(text, claims=[claim.model_dump() for claim in dict.fromkeys(offered.claims)])

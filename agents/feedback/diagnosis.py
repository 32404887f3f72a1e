"""The diagnosis agent: from BKT's parameters to a level, explained in plain words."""

from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel

from agents.feedback.composer import explain, numbers_for_teacher
from agents.feedback.evidence import Diagnosis, Estimate, Words
from agents.feedback.grounding.briefs import Brief, diagnosis_brief
from agents.feedback.recommendation import URGENCY
from agents.feedback.wording import MAX_WORDED, Reply, Writer
from agents.models import Purpose
from classroom.models import Classroom
from tracing.mastery.selectors import thresholds_of
from tracing.models import Level

# About as many levels as fit in one reply beside the texts. Thresholds decide the rest.
MAX_DECIDED = 150


class _Decision(BaseModel, extra="forbid"):
    key: int
    level: Literal["low", "mid", "high"]


class _Reply(Reply):
    levels: list[_Decision]


class _Diagnostician(Writer[_Reply]):
    """Also asks for a level for each of `undecided`, without saying what the thresholds give."""

    def __init__(self, undecided: dict[int, Estimate], classroom: Classroom, language: str) -> None:
        super().__init__(Purpose.DIAGNOSIS, _Reply, classroom, language)
        self._asked = undecided
        self.levels: dict[int, str] = {}

    def open_questions(self) -> dict[str, Any]:
        rows = [
            {
                "key": key,
                **{fact: value for fact, (value, _sentence) in numbers_for_teacher(estimate).items()},
            }
            for key, estimate in self._asked.items()
            if key not in self.levels
        ]
        return {"decide": rows} if rows else {}

    def take_answers(self, reply: _Reply) -> None:
        self.levels = {each.key: each.level for each in reply.levels if each.key in self._asked} | self.levels

    def settled(self, key: int, brief: Brief) -> Brief:
        if not (estimate := self._asked.get(key)):
            return brief
        return diagnosis_brief(estimate, estimate.allowed(self.levels.get(key, "")))


def diagnose_all(
    estimates: list[Estimate], classroom: Classroom, language: str, *, use_model: bool, model_decides: bool
) -> list[Diagnosis]:
    """The weakest first. The active language must be `language`."""
    level_of = thresholds_of(classroom).level
    levelled = [(each, level_of(each.attempts, each.p_know, each.is_proven)) for each in estimates]
    levelled.sort(key=lambda pair: (URGENCY.index(pair[1]), pair[0].p_know))
    rows = dict(enumerate(levelled, 1))
    levels: dict[int, str] = {}
    words: dict[int, Words] = {}
    if use_model and rows:
        undecided = {
            key: estimate
            for key, (estimate, level) in rows.items()
            if model_decides and level != Level.UNKNOWN and key <= MAX_DECIDED
        }
        agent = _Diagnostician(undecided, classroom, language)
        words = agent.word({key: diagnosis_brief(*row) for key, row in rows.items() if key <= MAX_WORDED})
        levels = agent.levels

    diagnoses = []
    for key, (estimate, level) in rows.items():
        explanation = words.get(key, Words(""))
        if not explanation.text:
            explanation = replace(
                explanation, text=explain(estimate, estimate.allowed(levels.get(key, level)))
            )
        diagnoses.append(Diagnosis(estimate, level, levels.get(key, ""), explanation))
    return diagnoses

"""Keeps the model from doing the teacher's job. It retries once and records; it never blocks an answer."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from enum import auto
from functools import cached_property

from agents.calls.system_prompts import PROMPT_DIR
from agents.models import AnswerGuard, ModelCall
from classroom import events
from classroom.events import EventKind
from classroom.labelling import Findings, inspect_answer, rules_hash
from classroom.models import Answer

logger = logging.getLogger(__name__)


class Kind(EventKind):
    FIDELITY_ALERT_MODEL_ASKED_BACK = auto()


@dataclass
class Draft:
    """A reply as the pupils would see it."""

    call: ModelCall
    texts: list[str]
    shape: Answer.Shape

    @cached_property
    def findings(self) -> Findings:
        return inspect_answer(*self.texts)

    @property
    def severity(self) -> tuple[bool, bool]:
        return self.findings.asked_back, self.findings.gave_advice


@dataclass(frozen=True)
class Verdict:
    first: Draft
    shown: Draft
    retry: AnswerGuard.Retry


def retry_instruction() -> str:
    return (PROMPT_DIR / "lesson_retry.txt").read_text(encoding="utf-8").strip()


def check(first: Draft, ask_again: Callable[[], Draft | None]) -> Verdict:
    """The retry is shown only if it is a whole answer, and a better one."""
    if first.findings.is_clean:
        return Verdict(first, first, AnswerGuard.Retry.NOT_NEEDED)
    second = ask_again()
    if second is None or len(second.texts) < len(first.texts) or _only_retry_declines(first, second):
        return Verdict(first, first, AnswerGuard.Retry.FAILED)
    if second.findings.is_clean:
        return Verdict(first, second, AnswerGuard.Retry.FIXED)
    return Verdict(first, second if second.severity < first.severity else first, AnswerGuard.Retry.PERSISTED)


def record_verdict(answer: Answer, verdict: Verdict) -> None:
    """Part of the transaction that stores the answer, whose lease makes it happen once."""
    first, shown = verdict.first.findings, verdict.shown.findings
    AnswerGuard.objects.create(
        answer=answer,
        asked_back=first.asked_back,
        gave_advice=first.gave_advice,
        retry=verdict.retry,
        retry_fixed=verdict.retry == AnswerGuard.Retry.FIXED,
        shown_asked_back=shown.asked_back,
        shown_gave_advice=shown.gave_advice,
        first_call=verdict.first.call,
        shown_call=verdict.shown.call,
        rules=rules_hash(),
    )
    if not shown.is_clean:
        alert = Kind.FIDELITY_ALERT_MODEL_ASKED_BACK
        found = {"asked_back": shown.asked_back, "gave_advice": shown.gave_advice}
        events.record(answer.run.classroom, alert, None, answer=answer.pk, retry=verdict.retry, **found)
        logger.warning("%s: answer #%s", alert, answer.pk)


def _only_retry_declines(first: Draft, second: Draft) -> bool:
    return bool(second.findings.refusals and not first.findings.refusals)

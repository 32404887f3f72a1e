"""Checks an answer for asking back or giving advice. It retries once and records, but never blocks."""

from collections.abc import Callable
from dataclasses import dataclass

from agents.answers.questions import Draft
from agents.calls.system_prompts import PROMPT_DIR
from agents.models import AnswerGuard


@dataclass(frozen=True)
class Verdict:
    first: Draft
    shown: Draft
    retry: AnswerGuard.Retry


def retry_instruction() -> str:
    return (PROMPT_DIR / "lesson_retry.txt").read_text(encoding="utf-8").strip()


def check(first: Draft, ask_again: Callable[[], Draft | None]) -> Verdict:
    """Retry a draft that has findings. The retry is shown only if it is complete and better."""
    if first.findings.is_clean:
        return Verdict(first, first, AnswerGuard.Retry.NOT_NEEDED)
    second = ask_again()
    if second is None or len(second.texts) < len(first.texts) or _only_retry_declines(first, second):
        return Verdict(first, first, AnswerGuard.Retry.FAILED)
    if second.findings.is_clean:
        return Verdict(first, second, AnswerGuard.Retry.FIXED)
    return Verdict(first, second if second.severity < first.severity else first, AnswerGuard.Retry.PERSISTED)


def _only_retry_declines(first: Draft, second: Draft) -> bool:
    return bool(second.findings.refusals and not first.findings.refusals)

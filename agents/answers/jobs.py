"""The job behind every lesson answer: one question in, one whole answer out."""

from typing import Any

from django.db import transaction
from django.utils import translation

from agents.answers import guard, options
from agents.answers.actions import record_verdict
from agents.answers.guard import Draft
from agents.calls.ledger import CallFailed, ModelNotReady, OverCap, call_model
from agents.calls.moderation import screen_model_words
from agents.models import ModelCall, Outcome, Provider, Purpose
from classroom.gate.actions.answers import ANSWER_JOB, fail_answer, record_answer
from classroom.labelling import Screening
from classroom.models import Answer
from core.errors import Refusal
from core.jobs import Lease, TryLater, handler

_FAILURES = {
    Outcome.REFUSED: Answer.Failure.DECLINED,
    Outcome.FILTERED: Answer.Failure.DECLINED,
    Outcome.TRUNCATED: Answer.Failure.INCOMPLETE,
    Outcome.EMPTY: Answer.Failure.INCOMPLETE,
    Outcome.REJECTED: Answer.Failure.SET_UP,
}


class _Erased(Exception):
    """The question was redacted before a call, and must not be sent."""


def _answer_of(lease: Lease) -> Answer:
    answers = Answer.objects.select_related("run__classroom", "run__lesson", "prompt", "demonstration")
    return answers.get(pk=lease.payload["answer"])


def _show_failure(lease: Lease, error: Exception) -> None:
    failure = Answer.Failure.UNAVAILABLE
    if isinstance(error, OverCap):
        failure = Answer.Failure.OVER_CAP
    elif isinstance(error, ModelNotReady):
        failure = Answer.Failure.SET_UP
    elif isinstance(error, CallFailed):
        failure = _FAILURES.get(error.outcome, failure)
    fail_answer(_answer_of(lease), failure, str(error) if isinstance(error, Refusal | TryLater) else "")


@handler(ANSWER_JOB, on_failure=_show_failure)
def answer_prompt(lease: Lease) -> None:
    answer = _answer_of(lease)
    with translation.override(answer.run.classroom.language):
        try:
            first = _ask(answer)
        except _Erased:
            record_answer(answer, [], lease=lease, screening=Screening())
            return
        except CallFailed as failure:
            if failure.may_pass:
                raise TryLater(str(failure), failure.retry_after) from failure
            raise
    if first.call.provider == Provider.NULL:
        record_answer(
            answer, first.texts, lease=lease, screening=Screening(), shape=first.shape, is_placeholder=True
        )
        return
    verdict = guard.check(first, lambda: _ask_again(answer, first.call))
    screening = screen_model_words("\n".join(verdict.shown.texts), first.call.provider)
    with transaction.atomic():
        record_answer(
            answer, verdict.shown.texts, lease=lease, screening=screening, shape=verdict.shown.shape
        )
        record_verdict(answer, verdict)


def _ask(answer: Answer) -> Draft:
    count = answer.run.lesson.answer_count
    if count == 1:
        return _read(_call(answer), count)

    try:
        instruction, schema = options.structured_instruction(count), options.schema_for(count)
        draft = _read(_call(answer, format_instruction=instruction, schema=schema), count)
        if draft.texts:
            return draft
    except CallFailed as failure:
        if failure.outcome != Outcome.REJECTED:  # Some compatible servers reject every schema.
            raise
    return _read(_call(answer, format_instruction=options.numbered_instruction(count)), count)


def _ask_again(answer: Answer, first: ModelCall) -> Draft | None:
    """Retry in the format that worked. None if the call is refused, so pupils get the first answer."""
    try:
        call = _call(
            answer,
            format_instruction=first.format_instruction,
            schema=first.response_schema,
            retry_instruction=guard.retry_instruction(),
        )
    except (Refusal, _Erased):
        return None
    return _read(call, answer.run.lesson.answer_count)


def _call(answer: Answer, **instructions: Any) -> ModelCall:
    if Answer.objects.filter(pk=answer.pk).exclude(redacted_at=None).exists():
        raise _Erased
    classroom = answer.run.classroom
    return call_model(
        Purpose.LESSON_ANSWER, answer.question, classroom=classroom, answer=answer, **instructions
    )


def _read(call: ModelCall, count: int) -> Draft:
    """Parse a reply into a draft, which has no texts if the reply does not fit its schema."""
    if call.response_schema:
        return Draft(call, options.read_structured(call.reply, count) or [], Answer.Shape.STRUCTURED)
    if count > 1 and (texts := options.read_numbered(call.reply)):
        return Draft(call, texts, Answer.Shape.NUMBERED)
    return Draft(call, [call.reply], Answer.Shape.WHOLE)

"""The job behind every lesson answer: one question in, one whole answer out."""

from typing import Any

from django.utils import translation

from agents import options
from agents.ledger import CallFailed, ModelNotReady, OverCap, call_model
from agents.models import ModelCall, Outcome, Provider, Purpose
from classroom.actions.answers import ANSWER_JOB, fail_answer, record_answer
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
            call, texts, shape = _ask(answer)
        except _Erased:
            record_answer(answer, [], lease=lease)
            return
        except CallFailed as failure:
            if failure.may_pass:
                raise TryLater(str(failure), failure.retry_after) from failure
            raise
    record_answer(answer, texts, lease=lease, shape=shape, is_placeholder=call.provider == Provider.NULL)


def _ask(answer: Answer) -> tuple[ModelCall, list[str], Answer.Shape]:
    def ask(**format_options: Any) -> ModelCall:
        if Answer.objects.filter(pk=answer.pk).exclude(redacted_at=None).exists():
            raise _Erased
        classroom = answer.run.classroom
        return call_model(
            Purpose.LESSON_ANSWER, answer.question, classroom=classroom, answer=answer, **format_options
        )

    count = answer.run.lesson.answer_count
    if count == 1:
        call = ask()
        return call, [call.reply], Answer.Shape.WHOLE

    try:
        call = ask(format_instruction=options.structured_instruction(count), schema=options.schema_for(count))
        if texts := options.read_structured(call.reply, count):
            return call, texts, Answer.Shape.STRUCTURED
    except CallFailed as failure:
        if failure.outcome != Outcome.REJECTED:  # Some compatible servers reject every schema.
            raise

    call = ask(format_instruction=options.numbered_instruction(count))
    if texts := options.read_numbered(call.reply):
        return call, texts, Answer.Shape.NUMBERED
    return call, [call.reply], Answer.Shape.WHOLE

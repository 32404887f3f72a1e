"""The job that a pass makes: one passed prompt in, one whole answer out."""

from django.utils import translation

from agents.ledger import CallFailed, ModelNotReady, call_model
from agents.models import Outcome, Provider, Purpose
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


def _answer_of(lease: Lease) -> Answer:
    return Answer.objects.select_related("prompt__team__classroom").get(pk=lease.payload["answer"])


def _show_failure(lease: Lease, error: Exception) -> None:
    failure = Answer.Failure.UNAVAILABLE
    if isinstance(error, ModelNotReady):
        failure = Answer.Failure.SET_UP
    elif isinstance(error, CallFailed):
        failure = _FAILURES.get(error.outcome, failure)
    fail_answer(_answer_of(lease), failure, str(error) if isinstance(error, Refusal | TryLater) else "")


@handler(ANSWER_JOB, on_failure=_show_failure)
def answer_prompt(lease: Lease) -> None:
    answer = _answer_of(lease)
    classroom = answer.prompt.team.classroom
    assert answer.prompt.sent_text is not None
    with translation.override(classroom.language):
        try:
            call = call_model(
                Purpose.LESSON_ANSWER, answer.prompt.sent_text, classroom=classroom, answer=answer
            )
        except CallFailed as failure:
            if failure.may_pass:
                raise TryLater(str(failure), failure.retry_after) from failure
            raise
    record_answer(answer, call.reply, lease=lease, is_placeholder=call.provider == Provider.NULL)

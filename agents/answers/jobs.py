"""The job behind every lesson answer: one question in, one whole answer out."""

from django.db import transaction
from django.utils import translation

from agents.answers.actions import record_verdict
from agents.answers.failures import failure_of
from agents.answers.questions import Erased, Question
from agents.answers.replies import reply_to
from agents.calls.ledger import CallFailed
from classroom.gate.actions.answers import ANSWER_JOB, fail_answer, record_answer
from classroom.labelling import Screening
from classroom.models import Answer
from core.jobs import Lease, TryLater, handler


def _answer_of(lease: Lease) -> Answer:
    answers = Answer.objects.select_related("run__classroom", "run__lesson", "prompt", "demonstration")
    return answers.get(pk=lease.payload["answer"])


def _show_failure(lease: Lease, error: Exception) -> None:
    fail_answer(_answer_of(lease), *failure_of(error))


@handler(ANSWER_JOB, on_failure=_show_failure)
def answer_prompt(lease: Lease) -> None:
    answer = _answer_of(lease)
    with translation.override(answer.run.classroom.language):
        try:
            reply = reply_to(Question.behind(answer))
        except Erased:
            record_answer(answer, [], lease=lease, screening=Screening())
            return
        except CallFailed as failure:
            if failure.may_pass:
                raise TryLater(str(failure), failure.retry_after) from failure
            raise
    with transaction.atomic():
        record_answer(
            answer,
            reply.shown.texts,
            lease=lease,
            screening=reply.screening,
            shape=reply.shown.shape,
            sources=reply.shown.sources,
            is_placeholder=reply.is_placeholder,
        )
        if reply.verdict:
            record_verdict(answer, reply.verdict)

"""The job behind every lesson answer: one question in, one whole answer out."""

from django.db import transaction
from django.utils import translation

from agents.answers.actions import record_verdict
from agents.answers.failures import failure_of
from agents.answers.questions import Question
from agents.answers.replies import reply_to
from agents.calls.actions.redaction import erase_late_failure
from agents.calls.ledger import Erased, retrying_passing_faults
from classroom.gate.actions.answers import ANSWER_JOB, fail_answer, record_answer
from classroom.labelling import Screening
from classroom.models import Answer
from core.jobs import Lease, handler


def _answer_of(lease: Lease) -> Answer:
    answers = Answer.objects.select_related("run__classroom", "run__lesson", "prompt", "demonstration")
    return answers.get(pk=lease.payload["answer"])


def _show_failure(lease: Lease, error: Exception) -> None:
    answer = _answer_of(lease)
    fail_answer(answer, *failure_of(error))
    erase_late_failure(answer)


@handler(ANSWER_JOB, on_failure=_show_failure)
def answer_prompt(lease: Lease) -> None:
    answer = _answer_of(lease)
    with translation.override(answer.run.classroom.language), retrying_passing_faults():
        try:
            reply = reply_to(Question.behind(answer))
        except Erased:
            record_answer(answer, [], lease=lease, screening=Screening())
            return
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

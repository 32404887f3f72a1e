"""An answer's life. The model is called by a job in a higher app, which hands its result down to here."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor, Kind
from classroom.live import notify_team
from classroom.models import Answer, PromptVersion
from core.errors import Conflict
from core.jobs import Lane, Lease, enqueue

ANSWER_JOB = "agents.answer_prompt"


def request_answer(prompt: PromptVersion) -> None:
    """Part of the transaction that passes the prompt."""
    _enqueue(Answer.objects.create(prompt=prompt, run=prompt.submission.run))


@transaction.atomic
def record_answer(answer: Answer, text: str, *, lease: Lease, is_placeholder: bool = False) -> None:
    """A call may repeat after a crash; the lease makes sure that only one reply is ever shown."""
    classroom = events.lock(answer.prompt.team.classroom)
    lease.finish()
    answer.status, answer.text, answer.is_placeholder = Answer.Status.READY, text, is_placeholder
    answer.finished_at = timezone.now()
    answer.save(update_fields=["status", "text", "is_placeholder", "finished_at"])
    events.record(classroom, Kind.ANSWER_RECORDED, None, answer=answer.pk, digest=answer.digest)
    notify_team(answer.prompt.team)


@transaction.atomic
def fail_answer(answer: Answer, failure: Answer.Failure, detail: str) -> None:
    classroom = events.lock(answer.prompt.team.classroom)
    answer.status, answer.failure, answer.failure_detail = Answer.Status.FAILED, failure, detail
    answer.finished_at = timezone.now()
    answer.save(update_fields=["status", "failure", "failure_detail", "finished_at"])
    events.record(classroom, Kind.ANSWER_FAILED, None, answer=answer.pk, failure=failure)
    notify_team(answer.prompt.team)


@transaction.atomic
def retry_answer(answer: Answer, *, by: Actor) -> None:
    classroom = events.lock(answer.prompt.team.classroom)
    reset = Answer.objects.filter(pk=answer.pk, status=Answer.Status.FAILED).update(
        status=Answer.Status.WAITING, failure="", failure_detail="", finished_at=None
    )
    if not reset:
        raise Conflict(_("This answer is already on its way."))
    _enqueue(answer)
    events.record(classroom, Kind.ANSWER_RETRIED, by, answer=answer.pk)
    notify_team(answer.prompt.team)


def _enqueue(answer: Answer) -> None:
    enqueue(ANSWER_JOB, Lane.ANSWERS, {"answer": answer.pk})

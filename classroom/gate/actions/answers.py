"""Requesting, recording and hiding answers. A job in a higher app calls the model and reports back here."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor, Kind
from classroom.gate.live import notify_everyone, notify_team
from classroom.labelling import Screening
from classroom.models import Answer, Demonstration, PromptVersion
from classroom.safety.actions.copies import erase_copies
from classroom.safety.actions.flags import act_on_screening
from classroom.safety.scrubbing import scrub_soon
from core.errors import Conflict
from core.jobs import Lane, Lease, enqueue

ANSWER_JOB = "agents.answer_prompt"


def request_answer(question: PromptVersion | Demonstration) -> None:
    """Call inside the transaction that approves the question."""
    if isinstance(question, Demonstration):
        _enqueue(Answer.objects.create(run=question.run, demonstration=question))
    else:
        _enqueue(Answer.objects.create(run=question.submission.run, prompt=question))


@transaction.atomic
def record_answer(
    answer: Answer,
    options: Sequence[str],
    *,
    lease: Lease,
    screening: Screening,
    shape: Answer.Shape = Answer.Shape.WHOLE,
    sources: Sequence[dict[str, Any]] = (),
    is_placeholder: bool = False,
) -> None:
    """A call may repeat after a crash; the lease makes sure that only one reply is ever shown.

    One that screening has not cleared is held, in either arm. The teacher previews her own in any case.
    """
    classroom = events.lock(answer.run.classroom)
    lease.finish()
    answer.refresh_from_db(from_queryset=Answer.objects.select_related("prompt__team"))
    answer.take(screening)
    _finish(
        answer,
        is_held=bool(answer.prompt_id) and not (answer.is_clear or answer.hidden_at),
        status=Answer.Status.READY,
        text="\n\n".join(options),
        options=list(options),
        shape=shape,
        sources=list(sources),
        is_placeholder=is_placeholder,
    )
    events.record(classroom, Kind.ANSWER_RECORDED, None, answer=answer.pk, digest=answer.digest)
    act_on_screening(answer)
    if answer.is_held:
        events.record(classroom, Kind.ANSWER_HELD, None, answer=answer.pk, is_harmful=answer.is_harmful)


@transaction.atomic
def fail_answer(answer: Answer, failure: Answer.Failure, detail: str) -> None:
    classroom = events.lock(answer.run.classroom)
    answer.refresh_from_db()
    _finish(answer, status=Answer.Status.FAILED, failure=failure, failure_detail=detail)
    events.record(classroom, Kind.ANSWER_FAILED, None, answer=answer.pk, failure=failure)


@transaction.atomic
def retry_answer(answer: Answer, *, by: Actor) -> None:
    classroom = events.lock(answer.run.classroom)
    failed = Answer.objects.filter(
        pk=answer.pk, status=Answer.Status.FAILED, redacted_at=None, hidden_at=None
    )
    if not failed.update(status=Answer.Status.WAITING, failure="", failure_detail="", finished_at=None):
        raise Conflict(_("This answer is already on its way."))
    _enqueue(answer)
    events.record(classroom, Kind.ANSWER_RETRIED, by, answer=answer.pk)
    _notify(answer)


@transaction.atomic
def set_answer_hidden(answer: Answer, hidden: bool, *, by: Actor) -> None:
    """Take an answer off the pupils' screens, or put it there. Either ends a hold. Its text is kept."""
    classroom = events.lock(answer.run.classroom)
    in_other_state = Answer.objects.filter(Q(hidden_at__isnull=hidden) | Q(is_held=True), pk=answer.pk)
    if in_other_state.update(hidden_at=timezone.now() if hidden else None, is_held=False):
        events.record(classroom, Kind.ANSWER_HIDDEN if hidden else Kind.ANSWER_SHOWN, by, answer=answer.pk)
        _notify(answer)


def _finish(answer: Answer, **results: Any) -> None:
    if answer.redacted_at:
        # The question was erased while the model was answering it, and the reply may repeat it.
        results |= answer.erased_fields()
        erase_copies(answer)
        scrub_soon()
    for field, value in {**results, "finished_at": timezone.now()}.items():
        setattr(answer, field, value)
    answer.save()
    _notify(answer)


def _enqueue(answer: Answer) -> None:
    enqueue(ANSWER_JOB, Lane.ANSWERS, {"answer": answer.pk})


def _notify(answer: Answer) -> None:
    if answer.prompt:
        notify_team(answer.prompt.team)
    else:
        notify_everyone(answer.run.classroom)

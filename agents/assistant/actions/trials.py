"""A teacher asks her library as a pupil would, outside any classroom."""

from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.assistant.actions.conversations import QUESTIONS_A_MINUTE, accept_question
from agents.assistant.answers import Answer
from agents.assistant.language import language_of
from agents.models import TrialQuestion, Turn
from classroom.models import User
from core.errors import Conflict, Throttled
from core.jobs import Lane, Lease, enqueue
from knowledge.library.models import Library

TRIAL_JOB = "agents.answer_trial"
FORGET_TRIAL_JOB = "agents.forget_trial"
KEPT_FOR = timedelta(days=30)


@transaction.atomic
def ask_as_teacher(
    library: Library, question: str, *, by: User, follows: TrialQuestion | None = None
) -> TrialQuestion:
    question = accept_question(question)
    if follows and follows.state == Turn.State.WAITING:
        raise Conflict(_("Wait for the answer to your last question."))
    # No classroom's cap counts these calls, and they share a lane with pupils' questions.
    User.objects.select_for_update().get(pk=by.pk)
    recent = by.trial_questions.filter(created_at__gte=timezone.now() - timedelta(minutes=1))
    if recent.count() >= QUESTIONS_A_MINUTE:
        raise Throttled(_("That is a lot of questions. Please wait a minute, then ask again."))
    trial = by.trial_questions.create(
        library=library,
        follows=follows,
        question=question,
        language=language_of(question, default=(translation.get_language() or "en")[:2]),
        memory=follows.memory if follows else {},
    )
    enqueue(TRIAL_JOB, Lane.MODEL, {"trial": trial.pk})
    return trial


@transaction.atomic
def record_trial_answer(trial: TrialQuestion, answer: Answer, *, lease: Lease) -> None:
    lease.finish()
    # An update, which does nothing if the library was deleted meanwhile.
    TrialQuestion.objects.filter(pk=trial.pk).update(
        state=Turn.State.READY,
        answer=answer.text,
        claims=answer.numbered_claims,
        citations=[{"number": at, **asdict(source)} for at, source in enumerate(answer.sources, start=1)],
        calculations=[asdict(each) for each in answer.calculations],
        memory=asdict(answer.memory),
        answerable=answer.answerable,
        writer=answer.writer,
        fallback=answer.fallback,
        finished_at=timezone.now(),
    )
    _forget_later(trial.pk)


@transaction.atomic
def fail_trial(trial_id: int) -> None:
    TrialQuestion.objects.filter(pk=trial_id).update(state=Turn.State.FAILED, finished_at=timezone.now())
    _forget_later(trial_id)


@transaction.atomic
def forget_trial(trial_id: int, *, lease: Lease) -> None:
    lease.finish()
    TrialQuestion.objects.filter(pk=trial_id).delete()


def _forget_later(trial_id: int) -> None:
    # Queued after the answer, as the API caller's job waits for every job that the request enqueued.
    enqueue(FORGET_TRIAL_JOB, Lane.MODEL, {"trial": trial_id}, not_before=timezone.now() + KEPT_FOR)

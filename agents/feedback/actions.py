from collections.abc import Iterable
from datetime import timedelta
from enum import auto

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.feedback.evidence import Advice, paths_of
from agents.feedback.pipeline import advise
from agents.feedback.selectors import change_since, latest_feedback
from agents.models import ConceptFeedback, Feedback, Wording
from classroom import events
from classroom.events import Actor, EventKind
from classroom.models import Learner, User
from core.errors import Refusal, Throttled
from core.jobs import Lane, Lease, enqueue
from core.live import notify
from tracing.selectors import masteries_of

FEEDBACK_JOB = "agents.write_feedback"
# Each request can cost a model call, and a button invites pressing.
LEARNER_PAUSE = timedelta(minutes=5)


class Kind(EventKind):
    FEEDBACK_REQUESTED = auto()
    FEEDBACK_RECORDED = auto()
    FEEDBACK_FAILED = auto()


def ask_for_feedback(learner: Learner) -> Feedback:
    """A learner's own request."""
    if not masteries_of(learner).exists():
        raise Refusal(_("Answer some questions first, and then ask for feedback."))
    latest = latest_feedback(learner)
    if latest and latest.requested_at > timezone.now() - LEARNER_PAUSE and not change_since(latest):
        raise Throttled(_("This feedback is brand new. Practise a little, then ask again."))
    return request_feedback(learner, by=learner)


def request_feedback_for(learners: Iterable[Learner], *, by: User) -> list[Feedback]:
    """A teacher's request. Learners who have answered nothing are left out."""
    return [request_feedback(learner, by=by) for learner in learners if masteries_of(learner).exists()]


@transaction.atomic
def request_feedback(learner: Learner, *, by: Actor) -> Feedback:
    """Queue the pipeline. Asking again while it waits changes nothing."""
    classroom = events.lock(learner.classroom)
    feedback, created = Feedback.objects.get_or_create(
        learner=learner, status=Feedback.Status.PENDING, defaults={"language": classroom.language}
    )
    if created:
        enqueue(FEEDBACK_JOB, Lane.MODEL, {"feedback": feedback.pk})
        _announce(feedback, Kind.FEEDBACK_REQUESTED, by)
    return feedback


def write_feedback(learner: Learner) -> Feedback:
    """Run the pipeline here and now, for a caller that waits for the result."""
    feedback = Feedback(learner=learner, language=learner.classroom.language)
    _record(feedback, advise(learner, feedback.language))
    return feedback


def write_requested_feedback(feedback: Feedback, lease: Lease) -> None:
    advice = advise(feedback.learner, feedback.language)
    with transaction.atomic():
        lease.finish()
        _record(feedback, advice)


@transaction.atomic
def fail_feedback(feedback: Feedback) -> None:
    _close(feedback, Feedback.Status.FAILED)
    _announce(feedback, Kind.FEEDBACK_FAILED)


@transaction.atomic
def _record(feedback: Feedback, advice: list[Advice]) -> None:
    _close(feedback, Feedback.Status.READY)
    with translation.override(feedback.language):
        ConceptFeedback.objects.bulk_create(_row(feedback, *numbered) for numbered in enumerate(advice, 1))
    _announce(feedback, Kind.FEEDBACK_RECORDED)


def _close(feedback: Feedback, status: Feedback.Status) -> None:
    events.lock(feedback.learner.classroom)
    feedback.status, feedback.finished_at = status, timezone.now()
    feedback.save()


def _row(feedback: Feedback, position: int, advice: Advice) -> ConceptFeedback:
    evidence, estimate = advice.evidence, advice.evidence.estimate
    return ConceptFeedback(
        feedback=feedback,
        position=position,
        concept_id=evidence.concept.pk,
        name=evidence.concept.local_name,
        level=evidence.level,
        attempts=estimate.attempts,
        p_know=estimate.p_know,
        p_learn=estimate.p_learn,
        p_guess=estimate.p_guess,
        p_slip=estimate.p_slip,
        model_version_id=estimate.model_version_id,
        query=evidence.query,
        paths=paths_of(evidence.found),
        text=advice.text,
        wording=Wording.MODEL if advice.by_model else Wording.COMPOSER,
        fallback=advice.fallback,
    )


def _announce(feedback: Feedback, kind: Kind, by: Actor = None) -> None:
    learner = feedback.learner
    events.record(learner.classroom, kind, by, feedback=feedback.pk, learner=learner.pk)
    notify(learner.topic)

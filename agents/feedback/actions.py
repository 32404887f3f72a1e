from collections.abc import Iterable
from datetime import timedelta
from enum import auto

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.calls.profiles import profile_for
from agents.feedback.evidence import Advice, paths_of
from agents.feedback.pipeline import Written, advise
from agents.feedback.selectors import current_feedback, fell_back, is_held_back, mastery_is_behind, policy_of
from agents.models import ConceptFeedback, Feedback, FeedbackPolicy, Release
from classroom import events
from classroom.events import Actor, EventKind
from classroom.models import Activity, Classroom, Learner, User
from classroom.people.study_rules import require_allowed
from core.errors import Refusal, Throttled
from core.jobs import Lane, Lease, enqueue
from core.live import notify
from knowledge import graph

FEEDBACK_JOB = "agents.write_feedback"
# A job waits for late mastery 1, 2, ... seconds: 15 in all.
MASTERY_WAITS = 5


class Kind(EventKind):
    FEEDBACK_REQUESTED = auto()
    FEEDBACK_RECORDED = auto()
    FEEDBACK_UNCHANGED = auto()
    FEEDBACK_FAILED = auto()
    FEEDBACK_APPROVED = auto()
    FEEDBACK_WITHHELD = auto()
    FEEDBACK_POLICY_CHANGED = auto()


def ask_for_feedback(learner: Learner) -> Feedback:
    """A learner's own request."""
    require_allowed(learner.classroom, Activity.FEEDBACK)
    if not _has_answers(learner):
        raise Refusal(_("Answer some questions first, and then ask for feedback."))
    if current_feedback(learner):
        raise Throttled(_("This feedback is up to date. Practise a little, then ask again."))
    return request_feedback(learner, by=learner)


def request_feedback_for(learners: Iterable[Learner], *, by: User) -> list[Feedback]:
    """A teacher's request. Learners with no answers are left out, and those whose feedback stands."""
    with graph.session():
        due = [learner for learner in learners if _has_answers(learner) and not _standing(learner)]
    with transaction.atomic():  # So that a page sees the whole batch from its start.
        return [request_feedback(learner, by=by) for learner in due]


@transaction.atomic
def request_feedback(learner: Learner, *, by: Actor) -> Feedback:
    """Queue the pipeline. Asking again while it waits changes nothing."""
    classroom = events.lock(learner.classroom)
    require_allowed(classroom, Activity.FEEDBACK)
    feedback, created = Feedback.objects.get_or_create(
        learner=learner, status=Feedback.Status.PENDING, defaults={"language": classroom.language}
    )
    if created:
        enqueue(FEEDBACK_JOB, Lane.MODEL, {"feedback": feedback.pk})
        _announce(feedback, Kind.FEEDBACK_REQUESTED, by)
    return feedback


def write_feedback(learner: Learner) -> Feedback:
    """Run the pipeline here and now, for a caller that waits, unless the last result stands."""
    require_allowed(learner.classroom, Activity.FEEDBACK)
    if current := _standing(learner):
        return current
    feedback = Feedback(learner=learner, language=learner.classroom.language)
    _record(feedback, _run(feedback))
    return feedback


def write_requested_feedback(feedback: Feedback, lease: Lease) -> None:
    if lease.claim <= MASTERY_WAITS and mastery_is_behind(feedback.learner):
        lease.postpone(timedelta(seconds=lease.claim))
        return
    # The `feedback` command may have written this learner's feedback while the job waited.
    overtaken = feedback.learner.feedback.filter(finished_at__gt=feedback.requested_at).exists()
    written = None if overtaken and _standing(feedback.learner) else _run(feedback)
    with transaction.atomic():
        lease.finish()
        if written is None:
            _announce(feedback, Kind.FEEDBACK_UNCHANGED)
            feedback.delete()
        else:
            _record(feedback, written)


@transaction.atomic
def fail_feedback(feedback: Feedback) -> None:
    _close(feedback, Feedback.Status.FAILED)
    _announce(feedback, Kind.FEEDBACK_FAILED)


@transaction.atomic
def review_feedback(classroom: Classroom, pks: Iterable[int], *, approve: bool, by: User) -> None:
    """Show these to their pupils, or keep them back. Either can be undone by the other."""
    events.lock(classroom)
    release = Release.APPROVED if approve else Release.WITHHELD
    for feedback in _written_in(classroom).filter(pk__in=pks).exclude(release=release):
        feedback.release = release
        feedback.save(update_fields=["release"])
        _announce(feedback, Kind.FEEDBACK_APPROVED if approve else Kind.FEEDBACK_WITHHELD, by)


@transaction.atomic
def set_policy(classroom: Classroom, *, needs_approval: bool, model_decides_level: bool, by: User) -> None:
    """Turning approval off shows waiting feedback, except to learners whose feedback was withheld."""
    events.lock(classroom)
    choices = {"needs_approval": needs_approval, "model_decides_level": model_decides_level}
    FeedbackPolicy.objects.update_or_create(classroom=classroom, defaults=choices)
    if not needs_approval:
        free = [learner for learner in classroom.learners.all() if not is_held_back(learner)]
        _written_in(classroom).filter(learner__in=free, release=Release.WAITING).update(release=Release.SHOWN)
    events.record(classroom, Kind.FEEDBACK_POLICY_CHANGED, by, **choices)
    notify(classroom.topic, *(learner.topic for learner in classroom.learners.all()))


def _has_answers(learner: Learner) -> bool:
    return learner.attempts.counted().exists()


def _standing(learner: Learner) -> Feedback | None:
    """Feedback that is current, unless an outage left it in the templates' words."""
    current = current_feedback(learner)
    return current if current and not fell_back([current]) else None


def _written_in(classroom: Classroom) -> QuerySet[Feedback]:
    return Feedback.objects.filter(learner__classroom=classroom, status=Feedback.Status.READY)


def _run(feedback: Feedback) -> Written:
    classroom = feedback.learner.classroom
    feedback.profile = profile_for(classroom)
    feedback.model_decides_level = policy_of(classroom).model_decides_level
    written, feedback.trace = advise(feedback)
    return written


@transaction.atomic
def _record(feedback: Feedback, written: Written) -> None:
    opening, words, advice = written
    feedback.opening = words.text
    feedback.opening_wording, feedback.opening_fallback = words.wording, words.fallback
    if opening:
        feedback.mistake = opening.mistake
        feedback.next_step = opening.step.code if opening.step else ""
    _close(feedback, Feedback.Status.READY)
    with translation.override(feedback.language):
        ConceptFeedback.objects.bulk_create(_row(feedback, *numbered) for numbered in enumerate(advice, 1))
    _announce(feedback, Kind.FEEDBACK_RECORDED)


def _close(feedback: Feedback, status: Feedback.Status) -> None:
    classroom = events.lock(feedback.learner.classroom)
    feedback.status, feedback.finished_at = status, timezone.now()
    waits = policy_of(classroom).needs_approval or is_held_back(feedback.learner)
    feedback.release = Release.WAITING if waits else Release.SHOWN
    feedback.save()


def _row(feedback: Feedback, position: int, advice: Advice) -> ConceptFeedback:
    evidence, estimate, explanation = advice.evidence, advice.evidence.estimate, advice.diagnosis.explanation
    return ConceptFeedback(
        feedback=feedback,
        position=position,
        concept_id=evidence.concept.pk,
        name=evidence.concept.local_name,
        level=evidence.level,
        threshold_level=advice.diagnosis.threshold_level,
        model_level=advice.diagnosis.model_level,
        attempts=estimate.attempts,
        p_know=estimate.p_know,
        is_proven=estimate.is_proven,
        p_learn=estimate.p_learn,
        p_guess=estimate.p_guess,
        p_slip=estimate.p_slip,
        model_version_id=estimate.model_version_id,
        query=evidence.query,
        paths=paths_of(evidence.found),
        next_steps=evidence.next_steps,
        text=advice.words.text,
        claims=advice.words.claims,
        wording=advice.words.wording,
        fallback=advice.words.fallback,
        diagnosis=explanation.text,
        diagnosis_claims=explanation.claims,
        diagnosis_wording=explanation.wording,
        diagnosis_fallback=explanation.fallback,
    )


def _announce(feedback: Feedback, kind: Kind, by: Actor = None) -> None:
    learner = feedback.learner
    events.record(learner.classroom, kind, by, feedback=feedback.pk, learner=learner.pk)
    notify(learner.topic, learner.classroom.topic)

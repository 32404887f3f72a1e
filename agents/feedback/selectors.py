from enum import StrEnum, auto

from django.db.models import Sum
from django.utils import translation

from agents.feedback.evidence import Estimate, paths_of
from agents.feedback.pipeline import estimates_of
from agents.feedback.recommendation import Recommender
from agents.models import ConceptFeedback, Feedback, FeedbackPolicy, Release
from agents.profiles import profile_for
from classroom.models import Classroom, Learner
from knowledge import graph
from knowledge.selectors import curriculum_of
from tracing.selectors import attempts_in, masteries_of, thresholds_of


class Change(StrEnum):
    ANSWERS = auto()
    GRAPH = auto()
    ESTIMATES = auto()


def policy_of(classroom: Classroom) -> FeedbackPolicy:
    return FeedbackPolicy.objects.filter(classroom=classroom).first() or FeedbackPolicy(classroom=classroom)


def latest_feedback(learner: Learner) -> Feedback | None:
    return learner.feedback.filter(status=Feedback.Status.READY).order_by("finished_at", "pk").last()


def visible_feedback(learner: Learner) -> Feedback | None:
    """The newest that the pupil may see."""
    released = learner.feedback.filter(release__in=[Release.SHOWN, Release.APPROVED])
    return released.filter(status=Feedback.Status.READY).order_by("finished_at", "pk").last()


def current_feedback(learner: Learner) -> Feedback | None:
    """The newest, if writing it again would start from the same evidence, model and settings."""
    latest, classroom = latest_feedback(learner), learner.classroom
    if latest is None:
        return None
    then = (latest.language, latest.profile_id, latest.model_decides_level)
    now = (classroom.language, profile_for(classroom).pk, policy_of(classroom).model_decides_level)
    return latest if then == now and not change_since(latest) else None


def answer_count(learner: Learner) -> int:
    return attempts_in(curriculum_of(learner.classroom)).filter(learner=learner).count()


def mastery_is_behind(learner: Learner) -> bool:
    """A transformer's mastery comes from a worker, some seconds after the answer."""
    return masteries_of(learner).aggregate(total=Sum("attempts", default=0))["total"] < answer_count(learner)


def change_since(feedback: Feedback) -> Change | None:
    """What has changed in the feedback's evidence, or None while it is current."""
    learner, rows = feedback.learner, list(feedback.concepts.select_related("concept"))
    if answer_count(learner) > sum(row.attempts for row in rows):
        return Change.ANSWERS
    curriculum = curriculum_of(learner.classroom)
    if any(row.concept.curriculum_id != curriculum.pk for row in rows):
        return Change.GRAPH
    estimates = {each.concept.pk: each for each in estimates_of(learner)}
    level = thresholds_of(learner.classroom).level
    then = {(row.concept_id, *_numbers(row), row.threshold_level or row.level) for row in rows}
    if then != {(pk, *_numbers(each), level(each.attempts, each.p_know)) for pk, each in estimates.items()}:
        return Change.ESTIMATES
    recommender = Recommender({row.concept_id: row.level for row in rows})
    with translation.override(feedback.language), graph.session():
        for row in rows:
            evidence = recommender.evidence_for(estimates[row.concept_id])
            now = (evidence.concept.local_name, paths_of(evidence.found), evidence.next_steps)
            if now != (row.name, row.paths, row.next_steps):
                return Change.GRAPH
    return None


def _numbers(of: Estimate | ConceptFeedback) -> tuple[float, ...]:
    """Rounded, so that replaying the same answers is no change."""
    return (of.attempts, *(round(p, 6) for p in (of.p_know, of.p_learn, of.p_guess, of.p_slip)))

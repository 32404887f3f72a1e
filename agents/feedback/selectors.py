from collections.abc import Iterable
from enum import StrEnum, auto

from django.db.models import Q, QuerySet
from django.utils import translation

from agents.calls.profiles import profile_for
from agents.feedback.evidence import Estimate, paths_of
from agents.feedback.models import OUTAGES
from agents.feedback.pipeline import estimates_of
from agents.feedback.recommendation import Recommender
from agents.models import ConceptFeedback, Feedback, FeedbackPolicy, Release
from classroom.models import Activity, Classroom, Learner
from classroom.people.study_rules import allows
from knowledge import graph
from knowledge.curricula.selectors import curriculum_of
from tracing.mastery.models import STALE
from tracing.mastery.selectors import levels_in, masteries_of, thresholds_of
from tracing.models import Mastery


class Change(StrEnum):
    ANSWERS = auto()
    GRAPH = auto()
    ESTIMATES = auto()


def policy_of(classroom: Classroom) -> FeedbackPolicy:
    return FeedbackPolicy.objects.filter(classroom=classroom).first() or FeedbackPolicy(classroom=classroom)


def latest_feedback(learner: Learner) -> Feedback | None:
    return learner.feedback.filter(status=Feedback.Status.READY).order_by("finished_at", "pk").last()


def visible_feedback(learner: Learner) -> Feedback | None:
    """The newest that the pupil may see. Withholding one hides the older ones too."""
    if not allows(learner.classroom, Activity.FEEDBACK):
        return None
    newest = _newest(learner, Release.SHOWN, Release.APPROVED, Release.WITHHELD)
    return newest if newest and newest.release != Release.WITHHELD else None


def is_held_back(learner: Learner) -> bool:
    """Whether the last review withheld feedback. New feedback then waits for the teacher's approval."""
    reviewed = _newest(learner, Release.APPROVED, Release.WITHHELD)
    return reviewed is not None and reviewed.release == Release.WITHHELD


def outdated_texts(classroom: Classroom, feedback: Iterable[Feedback]) -> dict[int, int]:
    """The texts whose concept has another level by now: the id of each, with its feedback's."""
    learner_of = {each.pk: each.learner_id for each in feedback}
    levels = levels_in(classroom).filter(learner__in=learner_of.values())
    now = {
        (learner, concept): level
        for learner, concept, level in levels.values_list("learner", "concept", "level")
    }
    rows = ConceptFeedback.objects.filter(feedback__in=learner_of).values_list(
        "pk", "feedback", "concept", "threshold_level", "level"
    )
    return {
        pk: owner
        for pk, owner, concept, by_thresholds, given in rows
        if now.get((learner_of[owner], concept)) != (by_thresholds or given)
    }


def current_feedback(learner: Learner) -> Feedback | None:
    """The newest, if writing it again would start from the same evidence, model and settings."""
    latest, classroom = latest_feedback(learner), learner.classroom
    if latest is None or change_since(latest):
        return None
    then = (latest.language, latest.profile_id, latest.model_decides_level)
    now = (classroom.language, profile_for(classroom).pk, policy_of(classroom).model_decides_level)
    return latest if then == now else None


def fell_back(feedback: Iterable[Feedback]) -> set[int]:
    """The ids of those in which an outage left some text to the templates."""
    rows = ConceptFeedback.objects.filter(
        Q(fallback__in=OUTAGES)
        | Q(diagnosis_fallback__in=OUTAGES)
        | Q(feedback__opening_fallback__in=OUTAGES),
        feedback__in=[each.pk for each in feedback],
    )
    return set(rows.values_list("feedback", flat=True))


def mastery_is_behind(learner: Learner) -> bool:
    """After an import or a large correction, mastery comes from a worker some seconds later."""
    masteries = masteries_of(learner)
    return _has_answers_beyond(masteries, learner) or masteries.filter(recent=STALE).exists()


def change_since(feedback: Feedback) -> Change | None:
    """What has changed in the feedback's evidence, or None while it is current."""
    learner = feedback.learner
    if _has_answers_beyond(feedback.concepts.all(), learner):
        return Change.ANSWERS
    rows, curriculum = list(feedback.concepts.select_related("concept")), curriculum_of(learner.classroom)
    if any(row.concept.curriculum_id != curriculum.pk for row in rows):
        return Change.GRAPH
    estimates = {each.concept.pk: each for each in estimates_of(learner)}
    level = thresholds_of(learner.classroom).level
    then = {(row.concept_id, *_numbers(row), row.threshold_level or row.level) for row in rows}
    if then != {
        (pk, *_numbers(each), level(each.attempts, each.p_know, each.is_proven))
        for pk, each in estimates.items()
    }:
        return Change.ESTIMATES
    recommender = Recommender({row.concept_id: row.level for row in rows}, learner)
    with translation.override(feedback.language), graph.session():
        for row in rows:
            evidence = recommender.evidence_for(estimates[row.concept_id])
            now = (evidence.concept.local_name, paths_of(evidence.found), evidence.next_steps)
            if now != (row.name, row.paths, row.next_steps):
                return Change.GRAPH
    return None


def _newest(learner: Learner, *releases: Release) -> Feedback | None:
    written = learner.feedback.filter(status=Feedback.Status.READY, release__in=releases)
    return written.order_by("finished_at", "pk").last()


def _has_answers_beyond(rows: QuerySet[Mastery] | QuerySet[ConceptFeedback], learner: Learner) -> bool:
    return learner.attempts.counted().count() > sum(rows.values_list("attempts", flat=True))


def _numbers(of: Estimate | ConceptFeedback) -> tuple[float, ...]:
    """Rounded, so that replaying the same answers is no change."""
    return (of.attempts, *(round(p, 6) for p in (of.p_know, of.p_learn, of.p_guess, of.p_slip)))

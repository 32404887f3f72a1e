from enum import StrEnum, auto

from django.utils import translation

from agents.feedback.evidence import paths_of
from agents.feedback.pipeline import QUERIES
from agents.models import ConceptFeedback, Feedback, Release
from classroom.models import Learner
from knowledge.selectors import curriculum_of
from tracing.selectors import masteries_of, thresholds_of


class Change(StrEnum):
    ANSWERS = auto()
    GRAPH = auto()
    ESTIMATES = auto()


def latest_feedback(learner: Learner) -> Feedback | None:
    return learner.feedback.filter(status=Feedback.Status.READY).order_by("finished_at", "pk").last()


def visible_feedback(learner: Learner) -> Feedback | None:
    """The newest that the pupil may see."""
    released = learner.feedback.filter(release__in=[Release.SHOWN, Release.APPROVED])
    return released.filter(status=Feedback.Status.READY).order_by("finished_at", "pk").last()


def change_since(feedback: Feedback) -> Change | None:
    """What has changed in the feedback's evidence, or None while it is current."""
    learner, rows = feedback.learner, list(feedback.concepts.select_related("concept"))
    if learner.attempts.counted().count() > sum(row.attempts for row in rows):
        return Change.ANSWERS
    curriculum = curriculum_of(learner.classroom)
    with translation.override(feedback.language):
        if any(row.concept.curriculum_id != curriculum.pk or not _graph_agrees(row) for row in rows):
            return Change.GRAPH
    level = thresholds_of(learner.classroom).level
    then = {(row.concept_id, row.model_version_id, row.attempts, row.level) for row in rows}
    now = {
        (row.concept_id, row.version_id, row.attempts, level(row.attempts, row.p_know))
        for row in masteries_of(learner)
    }
    return Change.ESTIMATES if now != then else None


def _graph_agrees(row: ConceptFeedback) -> bool:
    found = QUERIES[row.level][1](row.concept_id) if row.query else []
    return row.name == row.concept.local_name and row.paths == paths_of(found)

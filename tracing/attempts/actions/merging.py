"""Merging two learners' answers into one history."""

from collections import Counter
from typing import Any

from django.utils.translation import gettext as _

from classroom.models import Learner
from core.errors import Conflict
from knowledge.curricula.selectors import curriculum_of
from tracing.actions import recompute_mastery
from tracing.attempts.actions.batches import is_importing
from tracing.mastery.actions.replay import forget_mastery
from tracing.models import PaperMark
from tracing.versions.actions.activation import request_refresh


def join_histories(kept: Learner, duplicate: Learner, **_signal: Any) -> None:
    classroom = kept.classroom
    if is_importing(classroom):
        raise Conflict(_("Answers are being imported into this classroom. Try again when that is done."))
    _drop_repeated_marks(kept, duplicate)
    _drop_repeated_imports(kept, duplicate)
    kept.quizzes.add(*duplicate.quizzes.all())
    duplicate.quizzes.clear()
    duplicate.exercises.filter(is_current=True).update(is_current=False)
    forget_mastery(classroom.learners.filter(pk=duplicate.pk))
    if duplicate.attempts.update(learner=kept):
        recompute_mastery(classroom, [kept])
        request_refresh(curriculum_of(classroom))


def _drop_repeated_marks(kept: Learner, duplicate: Learner) -> None:
    """A paper test's grid has one cell for a learner and a question."""
    ours = dict(PaperMark.objects.filter(attempt__learner=kept).values_list("question", "attempt__correct"))
    for mark in PaperMark.objects.filter(attempt__learner=duplicate, question__in=ours):
        if mark.attempt.correct != ours[mark.question_id]:
            message = _(
                "They have different marks in “%(test)s”. If they are one pupil, empty one row first."
            )
            raise Conflict(message % {"test": mark.question.quiz})
        mark.attempt.delete()


def _drop_repeated_imports(kept: Learner, duplicate: Learner) -> None:
    """A timed answer that two files brought, under two spellings, is one answer."""
    content = ["concept", "correct", "item_label", "answered_at"]
    theirs = duplicate.attempts.counted().filter(has_time=True).exclude(batch=None)
    ours = Counter(kept.attempts.counted().exclude(batch__in=theirs.values("batch")).values_list(*content))
    for pk, *answer in list(theirs.values_list("pk", *content)):
        if ours[tuple(answer)]:
            ours[tuple(answer)] -= 1
            theirs.filter(pk=pk).delete()

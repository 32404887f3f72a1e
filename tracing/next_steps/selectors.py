"""What the rule needs, from the database. No function's number of queries grows with the class."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from operator import itemgetter
from typing import Any

from django.db.models import Max, QuerySet

from classroom.models import Classroom, Learner
from knowledge.items.selectors import items_for
from knowledge.models import Item
from tracing.mastery.selectors import levels_in
from tracing.models import Attempt, Exercise, QuizQuestion
from tracing.next_steps.record import Answer, Record


def items_kept_for_quizzes(classroom: Classroom) -> QuerySet[QuizQuestion, Any]:
    """Practice would give these questions, and their answers, away."""
    return (
        QuizQuestion.objects.filter(quiz__classroom=classroom)
        .exclude(item=None)
        .values_list("item", flat=True)
    )


def items_free_for_practice(classroom: Classroom) -> QuerySet[Item]:
    return items_for(classroom).exclude(pk__in=items_kept_for_quizzes(classroom))


def record_of(learner: Learner, levels: Mapping[int, str] | None = None) -> Record:
    """`levels` stand in for the classroom's, where a model has decided them."""
    record = records_of(learner.classroom, [learner.pk])[learner.pk]
    return record if levels is None else Record(levels, record.answers, record.used_up)


def records_of(classroom: Classroom, learners: Collection[int]) -> dict[int, Record]:
    levels: dict[int, dict[int, str]] = defaultdict(dict)
    rows = levels_in(classroom).filter(learner__in=learners)
    for learner, concept, level in rows.values_list("learner", "concept", "level"):
        levels[learner][concept] = level
    used_up = _used_up(classroom, learners)
    records = {learner: Record(levels[learner], used_up=used_up[learner]) for learner in learners}
    zone = classroom.zone
    for at, learner, concept, correct, choices in sorted(_answers(learners), key=itemgetter(0)):
        records[learner].add(Answer(concept, correct, at.astimezone(zone).toordinal(), choices))
    return records


def _answers(learners: Collection[int]) -> Iterator[tuple[datetime, int, int, bool, int | None]]:
    """Repeated questions are no evidence for a level, but without them practice would never move on."""
    attempts = Attempt.objects.counted().filter(learner__in=learners).as_histories()
    yield from attempts.values_list("answered_at", "learner", "concept", "correct", "choices")
    repeats = Exercise.objects.filter(learner__in=learners, tries__gt=0, attempt=None).order_by("pk")
    for row in repeats.values_list("created_at", "learner", "item__concept", "was_right_first"):
        yield (*row, None)


def _used_up(classroom: Classroom, learners: Collection[int]) -> dict[int, set[int]]:
    """The concepts whose every question a learner has answered rightly since her last counted mistake there.

    A repeat is no evidence, so more practice could never raise her level.
    """
    items = items_free_for_practice(classroom).filter(concept__generator="")
    questions = defaultdict(set)
    for item, concept in items.values_list("pk", "concept"):
        questions[concept].add(item)
    mistakes = Attempt.objects.counted().filter(
        learner__in=learners, correct=False, concept__in=items.values("concept")
    )
    missed_at = {
        (learner, concept): at
        for learner, concept, at in mistakes.values_list("learner", "concept").annotate(Max("answered_at"))
    }
    right = Exercise.objects.filter(learner__in=learners, item__in=items, was_right_first=True)
    solved = defaultdict(set)
    for learner, concept, item, at in right.values_list("learner", "item__concept", "item", "created_at"):
        if (learner, concept) not in missed_at or at > missed_at[learner, concept]:
            solved[learner, concept].add(item)
    used_up = defaultdict(set)
    for (learner, concept), done in solved.items():
        if done >= questions[concept]:
            used_up[learner].add(concept)
    return used_up

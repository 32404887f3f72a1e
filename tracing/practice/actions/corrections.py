"""What follows when a teacher corrects or retires an item that learners have met."""

from collections import defaultdict
from typing import Any

from django.db import transaction

from classroom import events
from classroom.events import Actor
from classroom.models import Classroom, Learner
from core.errors import Refusal
from core.live import notify
from knowledge.curricula.actions.curricula import concept_in
from knowledge.items.grading import grade
from knowledge.models import Item
from tracing.actions import recompute_mastery
from tracing.models import Attempt, Exercise
from tracing.practice.events import Kind


@transaction.atomic
def regrade(item: Item, by: Actor, **_signal: Any) -> None:
    """Grade every stored first answer to the item against its corrected key."""
    changed: dict[Classroom, list[Exercise]] = defaultdict(list)
    for exercise in (
        item.exercises.exclude(first_answer="").select_related("learner__classroom").order_by("pk")
    ):
        if _is_right(item, exercise.first_answer) != exercise.was_right_first:
            changed[exercise.learner.classroom].append(exercise)
    for classroom in sorted(changed, key=lambda each: each.pk):
        events.lock(classroom)
        for exercise in changed[classroom]:
            exercise.was_right_first = exercise.is_solved = not exercise.was_right_first
            exercise.is_over = True
            exercise.save(update_fields=["was_right_first", "is_solved", "is_over"])
            Attempt.objects.filter(exercise=exercise).update(correct=exercise.was_right_first)
        attempts = [exercise.attempt_id for exercise in changed[classroom] if exercise.attempt_id]
        events.record(classroom, Kind.ITEM_REGRADED, by, item=item.pk, attempts=attempts)
        recompute_mastery(classroom, {exercise.learner for exercise in changed[classroom]})


@transaction.atomic
def move_answers(item: Item, by: Actor, **_signal: Any) -> None:
    """Count every answer to the item towards its corrected concept."""
    classrooms = Classroom.objects.filter(pk__in=item.exercises.values("attempt__classroom"))
    for classroom in classrooms.order_by("pk"):
        events.lock(classroom)
        attempts, concept = (
            classroom.attempts.filter(exercise__item=item),
            concept_in(classroom, item.concept),
        )
        attempts.update(concept=concept)
        events.record(
            classroom,
            Kind.ITEM_CONCEPT_CORRECTED,
            by,
            item=item.pk,
            concept=concept.pk,
            attempts=list(attempts.values_list("pk", flat=True)),
        )
        recompute_mastery(classroom, classroom.learners.filter(pk__in=attempts.values("learner")))


def take_off_screens(item: Item, **_signal: Any) -> None:
    """The learners who are looking at a retired item get their next question."""
    learners = Learner.objects.filter(exercises__item=item, exercises__is_current=True)
    notify(*(learner.topic for learner in learners))


def _is_right(item: Item, typed: str) -> bool:
    try:
        return grade(item, typed)
    except Refusal:  # The item's kind has changed, and the answer no longer reads as one.
        return False

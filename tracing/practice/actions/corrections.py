"""What follows when a teacher corrects or retires an item that learners have met."""

from collections import defaultdict
from itertools import takewhile
from typing import Any

from django.db import transaction
from django.forms import model_to_dict

from classroom import events
from classroom.events import Actor
from classroom.models import Classroom, Learner
from core.errors import Refusal
from core.live import notify
from knowledge.curricula.actions.curricula import concept_in
from knowledge.items.grading import grade
from knowledge.items.mistakes import mistake_in, mistake_named
from knowledge.models import Item
from tracing.actions import recompute_mastery
from tracing.models import Attempt, Exercise
from tracing.practice.events import Kind

MARKS = ["was_right_first", "is_solved", "is_over", "mistake"]


@transaction.atomic
def regrade(item: Item, by: Actor, **_signal: Any) -> None:
    """Grade every stored answer to the item against its corrected key."""
    changed: dict[Classroom, list[Exercise]] = defaultdict(list)
    for exercise in item.exercises.filter(tries__gt=0).select_related("learner__classroom").order_by("pk"):
        before = model_to_dict(exercise, MARKS)
        _mark_again(exercise, item)
        if model_to_dict(exercise, MARKS) != before:
            changed[exercise.learner.classroom].append(exercise)
    for classroom in sorted(changed, key=lambda each: each.pk):
        events.lock(classroom)
        attempts = []
        for exercise in changed[classroom]:
            exercise.save(update_fields=MARKS)
            outdated = Attempt.objects.filter(exercise=exercise).exclude(correct=exercise.was_right_first)
            if outdated.update(correct=exercise.was_right_first):
                attempts.append(exercise.attempt_id)
        events.record(classroom, Kind.ITEM_REGRADED, by, item=item.pk, attempts=attempts)
        recompute_mastery(classroom, {exercise.learner for exercise in changed[classroom]})


def _mark_again(exercise: Exercise, item: Item) -> None:
    """A try that was erased, or not kept, is known only by its mistake."""
    stored = mistake_named(item, exercise.mistake)
    tries = [exercise.first_answer, stored.answer if stored else "", exercise.later_answer]
    wrong_tries = takewhile(lambda typed: not _is_right(item, typed), tries)
    mistakes = (mistake_in(item, typed) for typed in wrong_tries)
    exercise.mistake = next((mistake.key for mistake in mistakes if mistake), "")
    if exercise.first_answer:
        exercise.was_right_first = _is_right(item, exercise.first_answer) and not exercise.was_hinted_first
        exercise.is_solved = any(_is_right(item, typed) for typed in tries)
        exercise.is_over |= exercise.is_solved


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
    except Refusal:  # It is empty, or the item's kind has changed and it no longer reads as an answer.
        return False

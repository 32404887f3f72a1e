"""A classroom's answers, chosen concepts and quizzes follow it to another curriculum."""

from typing import Any

from django.db.models import Q

from classroom import events
from classroom.models import Classroom, User
from knowledge.curricula.actions.curricula import carry_concepts
from knowledge.curricula.actions.graph_edits import carry_items
from knowledge.curricula.selectors import counterparts_in
from knowledge.items.grading import key_of
from knowledge.models import Concept, Curriculum, Item
from tracing.attempts.events import Kind
from tracing.mastery.live import notify_learners
from tracing.models import Exercise, Mastery, PracticeGoal, QuizQuestion
from tracing.practice.actions.corrections import regrade
from tracing.versions.actions.activation import request_refresh
from tracing.versions.actions.choices import follow_curriculum


def carry_over(
    classroom: Classroom, previous: Curriculum, curriculum: Curriculum, by: User | None, **_signal: Any
) -> None:
    """Attempts move at once, so that the next import finds its duplicates. Fitting is left to jobs."""
    attempts = classroom.attempts.counted()
    answered = Concept.objects.filter(pk__in=attempts.values("concept")).exclude(curriculum=curriculum)
    carried = carry_concepts(classroom, answered.order_by("code"))
    moved = sum(attempts.filter(concept=old).update(concept=new) for old, new in carried.items())
    events.record(
        classroom,
        Kind.CURRICULUM_CHANGED,
        by,
        previous=previous.pk,
        curriculum=curriculum.pk,
        attempts=moved,
        concepts=[list(pair) for pair in carried.items()],
    )
    follow_curriculum(classroom, curriculum)
    if moved:
        Mastery.objects.filter(learner__classroom=classroom).delete()
        for changed in (curriculum, previous):
            request_refresh(changed)
    _carry_chosen_concepts(classroom, curriculum)
    _carry_questions(classroom, curriculum, by)
    notify_learners(classroom)


def _carry_chosen_concepts(classroom: Classroom, curriculum: Curriculum) -> None:
    """Move the practice goals and paper tests' concepts to their counterparts in the new curriculum."""
    goals = Concept.objects.filter(practice_goals__classroom=classroom)
    chosen = set(counterparts_in(curriculum, goals).values())
    classroom.practice_goals.all().delete()
    PracticeGoal.objects.bulk_create(PracticeGoal(classroom=classroom, concept=each) for each in chosen)

    questions = QuizQuestion.objects.filter(quiz__classroom=classroom)
    tested = Concept.objects.filter(pk__in=questions.values("concept")).exclude(curriculum=curriculum)
    for old, new in counterparts_in(curriculum, tested).items():
        questions.filter(concept=old).update(concept=new)


def _carry_questions(classroom: Classroom, curriculum: Curriculum, by: User | None) -> None:
    """Point quizzes and exercises at the new curriculum's copies, so that seen items still count as seen.

    A quiz goes on asking any item that the new curriculum lacks.
    """
    questions = QuizQuestion.objects.filter(quiz__classroom=classroom)
    exercises = Exercise.objects.filter(learner__classroom=classroom)
    seen = Q(pk__in=exercises.values("item")) | Q(pk__in=exercises.values("example"))
    asked = Item.objects.filter(Q(pk__in=questions.values("item")) | seen)
    left_behind = asked.exclude(concept__curriculum=curriculum).select_related("concept")
    for old, new in carry_items(classroom, left_behind).items():
        questions.filter(item=old).update(item=new)
        exercises.filter(item=old).update(item=new)
        exercises.filter(example=old).update(example=new)
        if key_of(new) != key_of(old):
            regrade(new, by)

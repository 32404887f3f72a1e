"""Fixed quizzes that the teacher sets."""

import random
from collections.abc import Collection, Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor
from classroom.models import Classroom, Learner
from core.errors import Refusal
from knowledge.items.selectors import items_for
from knowledge.models import Concept, Item
from tracing.assignments.events import Kind
from tracing.mastery.live import notify_learners
from tracing.models import Exercise, Quiz, QuizQuestion
from tracing.practice.actions.exercises import fresh_item

MAX_QUESTIONS = 50


@transaction.atomic
def create_quiz(
    classroom: Classroom,
    title: str,
    *,
    by: Actor,
    items: Sequence[Item] = (),
    concepts: Sequence[Concept] = (),
    per_concept: int = 3,
    learners: Collection[Learner] = (),
) -> Quiz:
    """A quiz of the chosen items, and of `per_concept` more for each concept. It starts closed."""
    events.lock(classroom)
    check_question_count(len(items) + len(concepts) * per_concept)
    quiz = classroom.quizzes.create(title=title)
    quiz.learners.set(learners)
    chosen, rng = {item.pk: item for item in items}, random.Random(quiz.pk)
    met = set(Exercise.objects.filter(learner__classroom=classroom).values_list("item", flat=True))
    for concept in concepts:
        written = items_for(classroom).filter(concept=concept).exclude(pk__in=chosen)
        # An item that a learner has seen is a last resort, since a repeat is no evidence of mastery.
        drawn = [item for item in written if not (concept.generator and item.pk in met)]
        drawn = sorted(drawn, key=lambda item: (item.pk in met, item.pk))[:per_concept]
        while concept.generator and len(drawn) < per_concept:
            drawn.append(fresh_item(concept, met | {item.pk for item in drawn}, rng))
        chosen |= {item.pk: item for item in drawn}
    QuizQuestion.objects.bulk_create(
        QuizQuestion(quiz=quiz, number=number, item=item)
        for number, item in enumerate(chosen.values(), start=1)
    )
    events.record(classroom, Kind.QUIZ_CREATED, by, quiz=quiz.pk, items=list(chosen))
    notify_learners(classroom)
    return quiz


@transaction.atomic
def set_quiz_open(quiz: Quiz, is_open: bool, *, by: Actor) -> None:
    """While a quiz is open, its questions come before any other practice."""
    classroom = events.lock(quiz.classroom)
    if Quiz.objects.filter(pk=quiz.pk, taken_on=None, is_open=not is_open).update(is_open=is_open):
        events.record(classroom, Kind.QUIZ_OPENED if is_open else Kind.QUIZ_CLOSED, by, quiz=quiz.pk)
        notify_learners(classroom)


def check_question_count(count: int) -> None:
    if not 1 <= count <= MAX_QUESTIONS:
        raise Refusal(_("A quiz has between 1 and %(limit)d questions.") % {"limit": MAX_QUESTIONS})

"""Simulated answers on the starter curriculum's fraction concepts, through the real importer and practice."""

import random
from collections.abc import Iterator

from classroom.models import Classroom, Learner, User
from knowledge.items.mistakes import mistakes_of
from knowledge.models import STARTER_CURRICULUM, Concept
from tracing.assignments.actions.goals import set_goals
from tracing.attempts.actions.imports import import_attempts
from tracing.practice.actions.exercises import answer_exercise, fresh_item, move_on

GOALS = ["M5-13", "M5-14"]
LEADING_UP = [
    "M3-08",
    "M3-10",
    "M3-17",
    "M4-16",
    "M4-17",
    "M5-03",
    "M5-04",
    "M5-06",
    "M5-08",
    "M5-09",
    "M5-10",
]
P_GUESS, P_SLIP = 0.2, 0.1


def simulate_practice(classroom: Classroom, learners: list[Learner], teacher: User, *, seed: int) -> None:
    concepts = Concept.objects.filter(curriculum__name=STARTER_CURRICULUM, code__in=LEADING_UP + GOALS)
    in_order, rng = list(concepts.order_by("code")), random.Random(seed)
    rows = [
        f"{learner.code},{concept.code},{correct:d}"
        for learner in learners
        for concept, correct in _answers(in_order, rng)
    ]
    import_attempts(
        "\n".join(["student,skill,correct", *rows]).encode(),
        classroom_name=classroom.name,
        curriculum_name=STARTER_CURRICULUM,
        file_name="simulated-answers.csv",
    )
    set_goals(classroom, concepts.filter(code__in=GOALS), by=teacher)
    for learner in learners[1::2]:
        _make_a_mistake(learner, rng.choice(in_order[-len(GOALS) :]), rng)


def _make_a_mistake(learner: Learner, concept: Concept, rng: random.Random) -> None:
    """One question on screen: a known mistake, and then the right answer."""
    item = fresh_item(concept, set(), rng)
    if mistakes := mistakes_of(item):
        exercise = learner.exercises.create(item=item)
        answer_exercise(exercise, rng.choice(mistakes).answer, try_number=1)
        answer_exercise(exercise, item.answer, try_number=2)
        move_on(exercise)


def _answers(concepts: list[Concept], rng: random.Random) -> Iterator[tuple[Concept, bool]]:
    """One fifth-grader: surer of earlier grades' concepts, and only just started on the goals."""
    readiness = rng.uniform(0.2, 1)
    for concept in concepts:
        knows = rng.random() < readiness * (7 - int(concept.grade)) / 3
        for _ in range(rng.randint(0, 4) if concept.code in GOALS else rng.randint(4, 9)):
            yield concept, rng.random() < (1 - P_SLIP if knows else P_GUESS)
            knows = knows or rng.random() < 0.15 * readiness

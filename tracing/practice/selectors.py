from typing import NamedTuple

from django.db.models import Q, QuerySet

from classroom.models import Classroom, Learner
from knowledge.curricula.selectors import curriculum_of
from knowledge.curricula.units import units_among
from knowledge.generators import GENERATORS
from knowledge.items.selectors import items_for
from knowledge.models import Concept, Item, Prerequisite
from tracing.models import QuizQuestion
from tracing.next_steps.course import Course
from tracing.next_steps.planner import Planner, Reason
from tracing.next_steps.selectors import items_free_for_practice, record_of


class NextStep(NamedTuple):
    concept: Concept
    reason: Reason
    is_harder: bool


def practisable_concepts(classroom: Classroom) -> QuerySet[Concept]:
    """The concepts that have questions, in teaching order."""
    return _with_questions(classroom, items_for(classroom), ~Q(generator=""))


def next_step(learner: Learner, *, focus: int | None = None) -> NextStep | None:
    """The concept that the learner chose, `focus`, stays next until it is mastered."""
    classroom = learner.classroom
    askable = _with_questions(classroom, items_free_for_practice(classroom), Q(generator__in=GENERATORS))
    concepts = askable.in_bulk()
    edges = Prerequisite.objects.filter(concept__curriculum=curriculum_of(classroom))
    units = units_among(concepts.values())
    course = Course(concepts, edges.values_list("prerequisite", "concept"), (unit.ids for unit in units))
    grades = {str(classroom.grade - 1), str(classroom.grade)} if classroom.grade else set()
    within_reach = [unit for unit in units if unit.grade in grades] or units
    step = Planner(course, record_of(learner), classroom.today().toordinal()).next_step(
        list(classroom.practice_goals.order_by("concept").values_list("concept", flat=True)),
        focus=focus,
        place_among=[concept for unit in within_reach for concept in unit.ids],
    )
    return NextStep(concepts[step.concept], step.reason, step.is_harder) if step else None


def quiz_questions_due(learner: Learner) -> QuerySet[QuizQuestion]:
    """What the learner has yet to answer in the quizzes that are open to them."""
    quizzes = learner.classroom.quizzes.filter(Q(learners=None) | Q(learners=learner), is_open=True)
    answered = learner.exercises.filter(tries__gt=0).exclude(quiz_question=None).values("quiz_question")
    return QuizQuestion.objects.filter(quiz__in=quizzes, item__is_retired=False).exclude(pk__in=answered)


def _with_questions(classroom: Classroom, items: QuerySet[Item], generated: Q) -> QuerySet[Concept]:
    has_questions = generated | Q(pk__in=items.values("concept"))
    return curriculum_of(classroom).concepts.filter(has_questions).order_by("pk")

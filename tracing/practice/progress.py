"""What a learner has seen, done today and mastered. Nothing here compares her with anyone."""

from collections import defaultdict
from dataclasses import dataclass

from classroom.models import Learner
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Concept, Item
from tracing.mastery.selectors import levels_in
from tracing.models import Exercise, Level
from tracing.practice.models import BEGUN

# A round is also one turn on a shared tablet.
QUESTIONS_PER_ROUND = 5
DAILY_GOAL = 2 * QUESTIONS_PER_ROUND


@dataclass(frozen=True)
class Today:
    """Counts finished questions, right or wrong: the goal is for effort."""

    done: int
    is_outcome_showing: bool
    goal: int = DAILY_GOAL

    @property
    def has_met_goal(self) -> bool:
        return self.done >= self.goal

    @property
    def ends_a_round(self) -> bool:
        return self.is_outcome_showing and self.done % QUESTIONS_PER_ROUND == 0

    @property
    def done_in_round(self) -> int:
        return QUESTIONS_PER_ROUND if self.ends_a_round else self.done % QUESTIONS_PER_ROUND

    @property
    def steps(self) -> list[bool]:
        """Whether each question of this round is done."""
        return [step < self.done_in_round for step in range(QUESTIONS_PER_ROUND)]


@dataclass(frozen=True)
class GradeStars:
    grade: str
    stars: list[bool]  # For each of its concepts, whether she has mastered it.
    mastered: list[Concept]


def today_of(learner: Learner) -> Today:
    finished = learner.exercises.filter(is_over=True, worked_at__gte=learner.classroom.start_of_today())
    are_current = list(finished.values_list("is_current", flat=True))
    return Today(done=len(are_current), is_outcome_showing=any(are_current))


def stars_of(learner: Learner) -> list[GradeStars]:
    """The grades in which she has mastered something."""
    high = levels_in(learner.classroom).filter(learner=learner, level=Level.HIGH)
    mastered = set(high.values_list("concept", flat=True))
    by_grade = defaultdict(list)
    for concept in curriculum_of(learner.classroom).concepts.order_by("pk"):
        by_grade[concept.grade].append(concept)
    return [
        GradeStars(grade, [concept.pk in mastered for concept in concepts], hers)
        for grade, concepts in by_grade.items()
        if (hers := [concept for concept in concepts if concept.pk in mastered])
    ]


def items_seen_by(learner: Learner, concept: Concept) -> set[int]:
    """Those that she has tried, had a hint for, or been shown as a worked example."""
    begun = learner.exercises.filter(BEGUN, item__concept=concept)
    with_example = learner.exercises.filter(example__concept=concept)
    return {*begun.values_list("item", flat=True), *with_example.values_list("example", flat=True)}


def example_beside(exercise: Exercise) -> Item | None:
    """Its worked example, unless that would give away this question or one in her class's quizzes."""
    example = exercise.example
    if example is None or example == exercise.item or example.is_retired:
        return None
    return None if example.quiz_questions.filter(quiz__classroom=exercise.learner.classroom) else example


def is_first_example(exercise: Exercise) -> bool:
    """Whether she has yet to begin a question on this concept that came with an example."""
    return not exercise.learner.exercises.filter(BEGUN, example__concept=exercise.item.concept).exists()

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from django.db import models
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from classroom.models import Classroom, Learner
from tracing.models import Exercise, QuizQuestion
from tracing.practice.mistakes import Example, Tally, tally_mistakes

EXAMPLES_SHOWN = 2


class Period(models.TextChoices):
    WEEK = "week", _("This week")
    MONTH = "month", _("Last 30 days")
    ALL = "all", _("All time")


@dataclass(frozen=True)
class ClassMistake:
    tally: Tally

    @property
    def learners(self) -> list[tuple[Learner, int]]:
        """Who made it and how often, in the order of their codes."""
        counts = Counter(example.exercise.learner for example in self.tally.examples)
        return sorted(counts.items(), key=lambda pair: bytes(pair[0].sort_key))

    @property
    def examples(self) -> list[Example]:
        """The latest, each with a different question."""
        by_item = {example.exercise.item_id: example for example in self.tally.examples}
        return list(by_item.values())[:EXAMPLES_SHOWN]


def mistakes_in(classroom: Classroom, period: Period) -> list[ClassMistake]:
    return [ClassMistake(tally) for tally in tally_mistakes(_exercises_in(classroom, period))]


def examples_to_project(classroom: Classroom, period: Period) -> dict[str, Example]:
    """One of each mistake, by its key. A question in an open quiz would be given away, so it is left out."""
    open_questions = QuizQuestion.objects.filter(quiz__classroom=classroom, quiz__is_open=True)
    exercises = _exercises_in(classroom, period).exclude(item__quiz_questions__in=open_questions)
    return {tally.key: tally.examples[0] for tally in tally_mistakes(exercises)}


def _exercises_in(classroom: Classroom, period: Period) -> QuerySet[Exercise]:
    exercises = Exercise.objects.filter(learner__classroom=classroom)
    if period == Period.ALL:
        return exercises
    days_back = classroom.today().weekday() if period == Period.WEEK else 29
    return exercises.filter(worked_at__gte=classroom.start_of_today() - timedelta(days_back))

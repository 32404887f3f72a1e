"""What the class is working on: a unit, or any chosen concepts."""

from collections.abc import Collection

from django.db import transaction

from classroom import events
from classroom.events import Actor
from classroom.models import Classroom
from classroom.people.actions.classrooms import change_classroom
from classroom.people.models.classrooms import MAX_GRADE
from knowledge.curricula.units import Unit
from knowledge.models import Concept
from tracing.assignments.events import Kind
from tracing.mastery.live import notify_learners
from tracing.models import Exercise, PracticeGoal
from tracing.practice.models import SAFE_TO_DELETE


@transaction.atomic
def choose_unit(classroom: Classroom, unit: Unit, *, by: Actor) -> None:
    """A classroom that has no grade yet takes the unit's."""
    has_grade = events.lock(classroom).grade is not None
    if not has_grade and unit.grade in map(str, range(1, MAX_GRADE + 1)):
        classroom.grade = int(unit.grade)
        change_classroom(classroom, ["grade"], by=by)
    set_goals(classroom, unit.concepts, by=by)


@transaction.atomic
def set_goals(classroom: Classroom, concepts: Collection[Concept], *, by: Actor) -> None:
    events.lock(classroom)
    classroom.practice_goals.all().delete()
    PracticeGoal.objects.bulk_create(
        PracticeGoal(classroom=classroom, concept=concept) for concept in concepts
    )
    # Questions chosen for the old goals, and not yet tried, are chosen again.
    untried = Exercise.objects.filter(learner__classroom=classroom, tries=0, quiz_question=None)
    untried.filter(SAFE_TO_DELETE).delete()
    untried.update(is_current=False)  # These hold screened text, so they are not deleted.
    events.record(classroom, Kind.PRACTICE_GOALS_SET, by, concepts=sorted(concept.pk for concept in concepts))
    notify_learners(classroom)

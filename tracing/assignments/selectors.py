from classroom.models import Classroom
from knowledge.curricula.units import Unit, unit_made_of, units_among
from tracing.practice.selectors import practisable_concepts


def units_for(classroom: Classroom) -> list[Unit]:
    """The units that it can practise, each with those of its concepts that have questions."""
    return units_among(practisable_concepts(classroom).exclude(unit=""))


def goals_of(classroom: Classroom) -> list[int]:
    return list(classroom.practice_goals.order_by("concept").values_list("concept", flat=True))


def current_unit(classroom: Classroom) -> Unit | None:
    return unit_made_of(goals_of(classroom), units_for(classroom))

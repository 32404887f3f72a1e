"""A textbook's unit is the concepts that share a grade, a semester and a unit's name."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from classroom.people.natural_order import natural_key
from knowledge.models import Concept, local_name


@dataclass(frozen=True)
class Unit:
    grade: str
    semester: str
    name: str
    concepts: list[Concept]

    @property
    def ids(self) -> list[int]:
        return [concept.pk for concept in self.concepts]

    @property
    def name_en(self) -> str:
        return next((concept.unit_en for concept in self.concepts if concept.unit_en), "")

    @property
    def local_name(self) -> str:
        return local_name(self.name, self.name_en)

    @property
    def grade_label(self) -> str:
        return _("Grade %(grade)s") % {"grade": self.grade} if self.grade.isdecimal() else self.grade

    @property
    def semester_label(self) -> str:
        if not self.semester.isdecimal():
            return self.semester
        return _("Semester %(semester)s") % {"semester": self.semester}


def units_among(concepts: Iterable[Concept]) -> list[Unit]:
    """By grade and semester, and then in the order in which the curriculum lists their concepts."""
    members = defaultdict(list)
    for concept in sorted(concepts, key=lambda concept: concept.pk):
        if concept.unit:
            members[concept.grade, concept.semester, concept.unit].append(concept)
    units = [Unit(*key, own) for key, own in members.items()]
    return sorted(units, key=lambda unit: (natural_key(unit.grade), natural_key(unit.semester)))


def unit_made_of(concepts: Iterable[int], units: Iterable[Unit]) -> Unit | None:
    chosen = set(concepts)
    return next((unit for unit in units if set(unit.ids) == chosen), None)

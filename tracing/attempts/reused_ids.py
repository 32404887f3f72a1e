"""Which graph a file's concept ids belong to, in a classroom that has changed its curriculum.

Unrelated graphs use the same ids, so last term's file may say 3 and mean another concept than today's 3.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from django.utils.translation import gettext as _

from classroom.models import Classroom
from core.errors import Conflict
from core.tables.errors import excerpt
from knowledge.curricula.labels import LabelIndex
from knowledge.curricula.selectors import counterparts_in, curriculum_of, skill_index
from knowledge.models import Concept, Curriculum
from tracing.attempts.duplicates import contents_of, without_duplicates
from tracing.attempts.events import Kind
from tracing.attempts.files import AttemptFile


@dataclass
class Meanings:
    """The concepts that a file's labels stand for, if they are the ids of one particular curriculum."""

    curriculum: Curriculum
    concepts: dict[str, Concept]  # That curriculum's own.
    today: dict[str, Concept]  # Their counterparts in the classroom's present curriculum.
    left_at: datetime | None = None
    # The labels that the present graph gives to another concept, with that concept.
    reused: dict[str, Concept] = field(default_factory=dict)

    def ids_today(self) -> dict[str, int]:
        return {label: concept.pk for label, concept in self.today.items()}

    def describe(self, label: str) -> dict[str, str]:
        return {
            "label": excerpt(label),
            "old": excerpt(self.concepts[label].local_name),
            "curriculum": self.curriculum.name,
            "new": excerpt(self.reused[label].local_name),
        }


def earlier_curricula(classroom: Classroom) -> dict[Curriculum, datetime]:
    """The classroom's former curricula in which it had answers, each with the time it last left."""
    changes = classroom.events.filter(kind=Kind.CURRICULUM_CHANGED).order_by("serial")
    left = {each.data["previous"]: each.created_at for each in changes if each.data["attempts"]}
    curricula = Curriculum.objects.filter(pk__in=left).exclude(pk=curriculum_of(classroom).pk).order_by("pk")
    return {each: left[each.pk] for each in curricula}


def earlier_meanings(classroom: Classroom, labels: Collection[str]) -> list[Meanings]:
    if not (curricula := earlier_curricula(classroom)):
        return []
    current, meanings = curriculum_of(classroom), []
    ours = _found(labels, LabelIndex(current.concepts.filter(is_placeholder=False)).find)
    for curriculum, left_at in curricula.items():
        theirs = _found(labels, skill_index(curriculum.concepts.all()).find)
        carried = counterparts_in(current, theirs.values())
        today = {label: carried[old.pk] for label, old in theirs.items() if old.pk in carried}
        reused = {
            label: new
            for label, new in ours.items()
            if label in theirs and new != today.get(label) and new.name != theirs[label].name
        }
        meanings.append(Meanings(curriculum, theirs, today, left_at, reused))
    return meanings


def check_followed(classroom: Classroom, curriculum: Curriculum) -> None:
    current = curriculum_of(classroom)
    if curriculum != current and curriculum not in earlier_curricula(classroom):
        message = _("The classroom “%(classroom)s” follows the curriculum “%(current)s”, not “%(wanted)s”.")
        raise Conflict(
            message % {"classroom": classroom.name, "current": current.name, "wanted": curriculum.name}
        )


def earlier_ids_in(
    file: AttemptFile, classroom: Classroom, learners: Mapping[str, int], stated: Curriculum | None
) -> Meanings | None:
    """None if the file is in the present curriculum's ids. One that could be in either is refused."""
    if stated:
        check_followed(classroom, stated)
    earlier = earlier_meanings(classroom, file.skills)
    if not (earlier := [each for each in earlier if each.reused or each.curriculum == stated]):
        return None
    current = curriculum_of(classroom)
    ours = _found(file.skills, skill_index(current.concepts.all()).find)
    known = _found(file.skills, skill_index(current.concepts.all(), classroom).find)
    present = Meanings(current, ours, known)

    def repeats(meanings: Meanings) -> int:
        rows = contents_of(file, learners, meanings.ids_today())
        return len(rows) - len(without_duplicates(classroom, rows, file.name).new)

    def is_in_time(meanings: Meanings) -> bool:
        left_at = meanings.left_at
        return not (left_at and all(row.time and row.time > left_at for row in file.rows))

    signs: list[Callable[[Meanings], int]] = [
        repeats,
        lambda meanings: meanings.curriculum == stated,
        is_in_time,
        lambda meanings: len(meanings.concepts),
    ]
    candidates = [present, *earlier]
    for sign in signs:
        scores = [sign(each) for each in candidates]
        candidates = [each for each, score in zip(candidates, scores, strict=True) if score == max(scores)]
        if len(candidates) == 1:
            return None if candidates[0] is present else candidates[0]
    message = _(
        "The id %(label)s was “%(old)s” in the curriculum “%(curriculum)s”, and is now “%(new)s”. "
        "Say which curriculum the file's ids belong to, or write the concepts' names."
    )
    rival = candidates[-1]
    raise Conflict(message % rival.describe(next(iter(rival.reused))))


def _found(labels: Collection[str], find: Callable[[str], list[Concept]]) -> dict[str, Concept]:
    return {label: fits[0] for label in labels if len(fits := find(label)) == 1}

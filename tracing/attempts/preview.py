"""What importing a file of answers would do, worked out without writing or taking a lock."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from classroom.models import Classroom
from classroom.people.learner_codes import LearnerIndex
from classroom.people.name_columns import are_roll_numbers
from knowledge.curricula.labels import SkillIndex, ambiguity_message
from knowledge.curricula.selectors import curriculum_of, skill_index
from knowledge.models import Curriculum
from tracing.attempts.actions.imports import read_for, refuse_cells, spell_students
from tracing.attempts.duplicates import contents_of, without_duplicates
from tracing.attempts.files import AttemptFile, AttemptRow, Layout
from tracing.attempts.files.reading import some_of
from tracing.attempts.reused_ids import earlier_ids_in
from tracing.attempts.unnamed_learners import continue_codes
from tracing.models import ImportBatch

PREVIEW_ROWS = 10
PREVIEW_CHECKED_ROWS = 50_000


@dataclass(frozen=True)
class AttemptsPreview:
    """If `is_whole_file` is false, the counts are of the file's beginning, and a warning says so."""

    layout: Layout
    rows: list[AttemptRow]  # The first few, with times in UTC.
    answers: int
    new: int | None  # Counted only for a classroom, and only in a whole file.
    learners: int
    new_learners: list[str]
    concepts: int
    skipped: int
    warnings: list[str]
    is_whole_file: bool


def preview_attempts(
    data: bytes,
    *,
    file_name: str = "",
    classroom: Classroom | None = None,
    curriculum: Curriculum | None = None,
) -> AttemptsPreview:
    """How a file would be understood. It writes nothing, and refuses what an import would refuse."""
    file = read_for(classroom, data, name=file_name, stop_after=PREVIEW_CHECKED_ROWS)
    warnings = [*file.warnings, *ImportBatch(has_roll_numbers=are_roll_numbers(file.students)).warnings()]
    known = list(classroom.learners.all()) if classroom else []
    codes, ids = spell_students(file, LearnerIndex(known)), {learner.code: learner.pk for learner in known}
    new = None
    if classroom:
        codes = continue_codes(file, classroom, codes)
        learners = {cell: ids.get(code, 0) for cell, code in codes.items()}
        index = skill_index(curriculum_of(classroom).concepts.all(), classroom)
        concepts = {label: fits[0].pk for label in file.skills if (fits := index.find(label))}
        labels = file.skills
        if earlier := earlier_ids_in(file, classroom, learners, curriculum):
            message = _("The ids are read as those of the earlier curriculum “%(name)s”.")
            warnings.append(message % {"name": earlier.curriculum.name})
            labels = [label for label in labels if label not in earlier.concepts]
            concepts |= dict.fromkeys(earlier.concepts, 0) | earlier.ids_today()
        if unknown := _skills_outside_graph(file, labels, index):
            message = _("Skills that are in no imported graph (%(count)d): %(names)s")
            warnings.append(message % {"count": len(unknown), "names": some_of(unknown)})
        if file.is_whole:
            new = len(without_duplicates(classroom, contents_of(file, learners, concepts), file_name).new)
    if not file.is_whole:
        message = _("Only the first %(count)s answers were checked and counted; the import checks them all.")
        warnings.insert(0, message % {"count": f"{len(file.rows):,}"})
    return AttemptsPreview(
        layout=file.layout,
        rows=[row._replace(student=codes[row.student]) for row in file.rows[:PREVIEW_ROWS]],
        answers=len(file.rows),
        new=new,
        learners=len(set(codes.values())),
        new_learners=[code for code in dict.fromkeys(codes.values()) if code not in ids],
        concepts=len(file.skills),
        skipped=file.skipped,
        warnings=warnings,
        is_whole_file=file.is_whole,
    )


def _skills_outside_graph(file: AttemptFile, labels: list[str], index: SkillIndex) -> list[str]:
    """Refuses a label that fits several concepts, as the import will."""
    found = {label: index.find_in_graphs(label) for label in labels}
    refuse_cells(
        file, "skill", {label: ambiguity_message(label, fits) for label, fits in found.items() if fits[1:]}
    )
    return [label for label, fits in found.items() if not fits]

"""A paper test's grid from a file: a row for each learner, and a column for each question."""

from dataclasses import dataclass
from typing import TypedDict

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from classroom import events
from classroom.events import Actor
from classroom.models import Classroom, Learner, User
from classroom.people.learner_codes import LEARNER_COLUMN, LearnerIndex
from core.tables import CellError, Column, TableError, fold, parse_correct, read_table
from core.uploads import ignored_headings
from knowledge.curricula.labels import LabelIndex
from knowledge.curricula.selectors import curriculum_of
from tracing.assignments.actions.paper import Cell, Concepts, as_mark, grid_of, marks_of, save_grid
from tracing.assignments.forms import MARKS
from tracing.attempts.reused_ids import earlier_meanings
from tracing.models import ImportBatch, Quiz, QuizQuestion

MAX_ROWS = 2000
HEADINGS = ["{}", "question {}", "{}번", "문항 {}", "문제 {}", "{}번 문항"]
# In the learner column, these head the row that names each question's concept.
CONCEPT_ROW = {"concept", "concepts", "skill", "개념"}


class GridChanges(TypedDict):
    """What a file did to a grid, as (id, before, after)."""

    marks: list[tuple[int, bool | None, bool]]  # By attempt.
    concepts: list[tuple[int, int | None, int]]  # By question.


@dataclass(frozen=True)
class MarksReport:
    concepts: Concepts
    marks: dict[Learner, list[bool | None]]
    added: int
    corrected: int
    unchanged: int
    ignored: list[str]

    def summary(self) -> str:
        return _("Marks: %(added)d new, %(corrected)d corrected, %(unchanged)d already there.") % vars(self)


def grid_rows(quiz: Quiz) -> list[list[str]]:
    """The grid as it stands, as a file to fill in."""
    concepts, stored = grid_of(quiz)
    rows = [
        [pgettext("paper file", "learner"), *(f"q{question.number}" for question in concepts)],
        [pgettext("paper file", "concept"), *(each.code if each else "" for each in concepts.values())],
    ]
    for learner in quiz.classroom.learners.all():
        rows.append([learner.code, *(as_mark(stored.get((learner, question))) for question in concepts)])
    return rows


@transaction.atomic
def import_marks(quiz: Quiz, data: bytes, *, file_name: str = "", by: Actor) -> MarksReport:
    """All of the file or none of it. An empty cell leaves the grid's mark as it is."""
    classroom = events.lock(quiz.classroom)
    tested, stored = grid_of(quiz)
    concepts = tested.copy()
    columns = [Column(f"q{q.number}", [each.format(q.number) for each in HEADINGS]) for q in concepts]
    table = read_table(data, [LEARNER_COLUMN, *columns], name=file_name, max_rows=MAX_ROWS)
    learners = LearnerIndex(classroom.learners.all())
    marks: dict[Learner, list[bool | None]] = {}
    for row in table:
        try:
            if fold(row["learner"]) in CONCEPT_ROW and not learners.find(row["learner"]):
                labels = {q: label for q in concepts if (label := row[f"q{q.number}"])}
                concepts |= _concepts_named(classroom, labels, tested)
            elif any(row[column.name] for column in columns) and not learners.is_total(row["learner"]):
                learner, given = learners.get(row["learner"]), [_mark(row[each.name]) for each in columns]
                if marks.setdefault(learner, given) != given:
                    raise CellError(_("%(code)s has another row that differs.") % {"code": learner.code})
        except CellError as error:
            table.reject(row.line, error)
    cells = {
        (learner, question): mark
        for learner, given in marks.items()
        for question, mark in zip(concepts, given, strict=True)
        if mark is not None
    }
    if not cells:
        raise TableError(_("The file has no marks. Fill in O or X.")).in_file(file_name)
    if unnamed := sorted({question.number for _learner, question in cells if not concepts[question]}):
        message = _("Give the concept of question %(numbers)s, on the grid or in the file's “concept” row.")
        raise TableError(message % {"numbers": ", ".join(map(str, unnamed))}).in_file(file_name)
    save_grid(quiz, concepts, stored | cells, by=by)
    added, unchanged = len(cells.keys() - stored.keys()), len(cells.items() & stored.items())
    corrected = len(cells) - added - unchanged
    if added or corrected or concepts != tested:
        earlier = list(quiz.imports.filter(status=ImportBatch.Status.COMPLETE))
        quiz.imports.create(
            classroom=classroom,
            file_name=file_name[:255],
            created_by=by if isinstance(by, User) else None,
            status=ImportBatch.Status.COMPLETE,
            imported=added + corrected,
            duplicates=unchanged,
            grid_changes=_changes_since(quiz, tested, stored),
        ).continues.set(earlier)
    return MarksReport(concepts, marks, added, corrected, unchanged, ignored_headings(table))


def restore_grid(quiz: Quiz, changes: GridChanges, *, by: Actor) -> None:
    """Part of undoing an import. A mark or a concept that has been changed again since is left alone."""
    (concepts, stored), attempts = grid_of(quiz), marks_of(quiz)
    old_marks = {(attempt, after): before for attempt, before, after in changes["marks"]}
    cells = {
        (learner, question): old_marks.get((attempts[learner.pk, question.pk].pk, mark), mark)
        for (learner, question), mark in stored.items()
    }
    marked = {question for (_learner, question), mark in cells.items() if mark is not None}
    old_concepts = {(question, after): before for question, before, after in changes["concepts"]}
    available = curriculum_of(quiz.classroom).concepts.in_bulk(filter(None, old_concepts.values()))
    for question, concept in concepts.items():
        if concept and (question.pk, concept.pk) in old_concepts:
            before = available.get(old_concepts[question.pk, concept.pk])
            if before or question not in marked:  # A mark that stays needs a concept.
                concepts[question] = before
    save_grid(quiz, concepts, cells, by=by)


def _concepts_named(classroom: Classroom, labels: dict[QuizQuestion, str], tested: Concepts) -> Concepts:
    """A file from before a change of curriculum has ids that may now be other concepts'."""
    index = LabelIndex(curriculum_of(classroom).concepts.all())
    earlier, concepts = earlier_meanings(classroom, labels.values()), tested.copy()
    for question, label in labels.items():
        if (known := tested[question]) and any(each.today.get(label) == known for each in earlier):
            continue
        concepts[question] = index.get(label)
        if concepts[question] != known and (rivals := [each for each in earlier if label in each.reused]):
            message = _(
                "The id %(label)s was “%(old)s” in the curriculum “%(curriculum)s”, and is now “%(new)s”. "
                "Write the concept's name, or choose it on the grid."
            )
            raise CellError(message % rivals[0].describe(label))
    return {question: concepts[question] for question in labels}


def _changes_since(quiz: Quiz, tested: Concepts, stored: dict[Cell, bool]) -> GridChanges:
    (concepts, marks), attempts = grid_of(quiz), marks_of(quiz)
    return GridChanges(
        marks=[
            (attempts[learner.pk, question.pk].pk, stored.get((learner, question)), mark)
            for (learner, question), mark in marks.items() - stored.items()
        ],
        concepts=[
            (question.pk, before.pk if (before := tested[question]) else None, concept.pk)
            for question, concept in concepts.items()
            if concept and concept != tested[question]
        ],
    )


def _mark(cell: str) -> bool | None:
    if not cell:
        return None
    return MARKS[cell] if cell in MARKS else parse_correct(cell)

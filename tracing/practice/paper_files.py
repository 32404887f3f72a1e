"""A paper test's grid from a file: a row for each learner, and a column for each question."""

from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from classroom import events
from classroom.events import Actor
from classroom.learner_codes import LEARNER_COLUMN, LearnerIndex
from classroom.models import Learner
from core.tables import CellError, Column, Row, TableError, fold, parse_correct, read_table
from core.tables.errors import excerpt
from core.uploads import ignored_headings
from knowledge.labels import LabelIndex, ambiguity_message
from knowledge.models import Concept
from knowledge.selectors import curriculum_of
from tracing.models import Quiz, QuizQuestion
from tracing.practice.forms import MARKS
from tracing.practice.paper import Cell, marks_of, save_grid

MAX_ROWS = 2000
HEADINGS = ["{}", "question {}", "{}번", "문항 {}", "문제 {}", "{}번 문항"]
# In the learner column, these head the row that names each question's concept.
CONCEPT_ROW = {"concept", "concepts", "skill", "개념"}

Concepts = dict[QuizQuestion, Concept | None]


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
    concepts, stored = _standing(quiz)
    rows = [
        [pgettext("paper file", "learner"), *(f"q{question.number}" for question in concepts)],
        [pgettext("paper file", "concept"), *(each.code if each else "" for each in concepts.values())],
    ]
    for learner in quiz.classroom.learners.all():
        rows.append([learner.code, *(as_mark(stored.get((learner, question))) for question in concepts)])
    return rows


def as_mark(is_right: bool | None) -> str:
    return "" if is_right is None else "XO"[is_right]


@transaction.atomic
def import_marks(quiz: Quiz, data: bytes, *, file_name: str = "", by: Actor) -> MarksReport:
    """All of the file or none of it. An empty cell leaves the grid's mark as it is."""
    classroom = events.lock(quiz.classroom)
    concepts, stored = _standing(quiz)
    columns = [Column(f"q{q.number}", [each.format(q.number) for each in HEADINGS]) for q in concepts]
    table = read_table(data, [LEARNER_COLUMN, *columns], name=file_name, max_rows=MAX_ROWS)
    learners = LearnerIndex(classroom.learners.all())
    marks: dict[Learner, list[bool | None]] = {}
    for row in table:
        try:
            if fold(row["learner"]) in CONCEPT_ROW and not learners.find(row["learner"]):
                concepts |= _named_concepts(
                    row, concepts, LabelIndex(curriculum_of(classroom).concepts.all())
                )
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
    return MarksReport(concepts, marks, added, corrected, unchanged, ignored_headings(table))


def _standing(quiz: Quiz) -> tuple[Concepts, dict[Cell, bool]]:
    questions, learners = quiz.questions.in_bulk(), quiz.classroom.learners.in_bulk()
    attempts = marks_of(quiz)
    # An attempt follows its classroom to another curriculum, so it knows better than its question.
    tested = {pk: question.concept_id for pk, question in questions.items()}
    tested |= {question: attempt.concept_id for (_learner, question), attempt in attempts.items()}
    concepts = curriculum_of(quiz.classroom).concepts.in_bulk(filter(None, tested.values()))
    return (
        {question: concepts.get(tested[pk]) for pk, question in questions.items()},
        {(learners[who], questions[what]): attempt.correct for (who, what), attempt in attempts.items()},
    )


def _named_concepts(row: Row, questions: Concepts, index: LabelIndex) -> Concepts:
    named: Concepts = {}
    for question in questions:
        if not (label := row[f"q{question.number}"]):
            continue
        if not (found := index.find(label)):
            raise CellError(_("No concept has the id or name “%(label)s”.") % {"label": excerpt(label)})
        if len(found) > 1:
            raise CellError(ambiguity_message(label, found))
        named[question] = found[0]
    return named


def _mark(cell: str) -> bool | None:
    if not cell:
        return None
    return MARKS[cell] if cell in MARKS else parse_correct(cell)

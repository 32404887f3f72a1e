"""A teacher's mark sheet: learners down, questions across, and perhaps a row of concepts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from django.utils.translation import gettext as _

from classroom.people.name_columns import are_personal_names
from core.tables import CellError, Column, Row, RowError, Table, TableError, clean, limits, parse_correct
from core.tables.cells import is_score
from core.tables.errors import excerpt
from core.tables.grids import Grid
from core.tables.reader import HEADER_SEARCH_ROWS, Header, candidate_headers, heading_key, several_sheets
from tracing.attempts.files import plain
from tracing.attempts.files.reading import (
    MAX_CODE_LENGTH,
    NOTHING,
    AttemptRow,
    Layout,
    Reading,
    names_refused,
    student_of,
)
from tracing.attempts.models import MAX_ITEM_LENGTH

_NUMBERS = [
    "code",
    "코드",
    "id",
    "학번",
    "번호",
    "출석번호",
    "number",
    "no",
    "roll",
    "roll_number",
    "연번",
    "순번",
]
_NAMES = [
    "name",
    "student_name",
    "full_name",
    "first_name",
    "last_name",
    "이름",
    "성명",
    "학생_이름",
    "학생명",
]
_CORNERS = ["학생/문항", "번호/문항", "student/question"]
_COLUMNS = [
    Column("student", [*plain.STUDENT.aliases, *_NUMBERS, *_CORNERS], max_length=MAX_CODE_LENGTH),
    Column("name", _NAMES),
    plain.TIMESTAMP,
]


def _keys(*groups: Iterable[str]) -> frozenset[str]:
    return frozenset(heading_key(heading) for group in groups for heading in group)


# Headings and row labels, as `heading_key` spells them.
_CONCEPT_ROW = _keys(
    plain.SKILL.headings, ["concepts", "skills", "topic", "단원", "영역", "성취기준", "평가요소"]
)
_KEY_ROW = _keys(["정답", "답", "answer", "answers", "answer_key", "key"])
_IDENTIFYING = _keys(*(column.headings for column in _COLUMNS))
_ABOUT_LEARNER = _IDENTIFYING | _keys(
    ["학교", "학년", "반", "학급", "조", "모둠", "성별", "비고", "메모", "결석", "출석", "등급", "수준"],
    ["school", "grade", "class", "team", "group", "gender", "sex", "note", "notes", "absent", "level"],
)
_SUMMARY = re.compile(
    "(총|전체|반|학급|문항별?)?(합계?|총점|총계|소계|계|점수|평균|배점|만점|석차|등수|백분율|개수|"
    "(정답|오답)자?(수|개수|률|율)|(맞은|맞힌|틀린)(문항|문제)?개?수)|"
    "(class)?(total|sum|score|points|average|mean|percent|percentage|rank|(number|percent)correct)"
    "(score|points|correct)?"
)
_NOT_ANSWERED = NOTHING | {
    "-",
    "–",
    "—",
    ".",
    "결",
    "결석",
    "결시",
    "미응시",
    "무응답",
    "absent",
    "Absent",
    "ABSENT",
}


@dataclass(frozen=True)
class Sheet:
    header: Header
    questions: dict[int, str]  # Headings by position.
    left_out: list[str]  # The headings of columns that hold no marks.
    concept_line: int | None
    concepts: list[str]  # That line's cells.
    label_columns: list[int]


def find(grids: list[Grid]) -> Sheet | None:
    sheets: dict[str, Sheet] = {}
    for grid in grids:
        for header in candidate_headers(grid, _COLUMNS):
            if header.positions.keys() & {"student", "name"} and (sheet := _sheet_under(header)):
                sheets.setdefault(grid.sheet, sheet)
                break
    if len(sheets) > 1:
        raise several_sheets(sheets)
    return next(iter(sheets.values()), None)


def read(sheet: Sheet, reading: Reading) -> Layout:
    table, concepts = _table_of(sheet), _concepts_of(sheet, reading)
    clock = reading.clock_of(table)
    seen: set[tuple[str, datetime | None]] = set()
    blanks = 0
    for row in reading.rows_of(table):
        marks = {at: row[str(at)] for at in sheet.questions if row[str(at)] not in _NOT_ANSWERED}
        try:
            if row.line == sheet.concept_line or not _is_a_learner(row, sheet, marks):
                continue
            student, time = sitting = student_of(row), clock(row["timestamp"])
            if sitting in seen:
                raise CellError(_("This learner already has a row; give each learner a code of their own."))
        except CellError as error:
            table.reject(row.line, error)
            continue
        seen.add(sitting)
        blanks += len(sheet.questions) - len(marks)
        for at, mark in marks.items():
            question = sheet.questions[at]
            try:
                reading.rows.append(
                    AttemptRow(row.line, student, concepts[at], parse_correct(mark), question, time)
                )
            except CellError as error:
                table.reject(row.line, f"{excerpt(question)}: {error}")
    if blanks:
        message = _("Cells without a mark, which count as neither right nor wrong: %(count)d.")
        reading.warnings.append(message % {"count": blanks})
    reading.warn_about(_("These columns hold no marks and are not read: %(names)s"), sheet.left_out)
    return Layout.SHEET


def _sheet_under(header: Header) -> Sheet | None:
    """The mark sheet under this header row, or None, so that a plain file gets its own error message."""
    headings = dict(enumerate(map(clean, header.cells)))
    keys = {at: heading_key(heading) for at, heading in headings.items()}
    if not _keys(plain.SKILL.headings, plain.ITEM.headings).isdisjoint(keys.values()):
        return None
    maybe = [
        at for at, key in keys.items() if key and key not in _ABOUT_LEARNER and not _SUMMARY.fullmatch(key)
    ]
    if not maybe:
        return None
    label_columns = [at for at, key in keys.items() if key in _IDENTIFYING or at == 0 != maybe[0]]
    top = dict(_top_rows(header))
    concept_line = _concept_line(header, top, maybe, label_columns)
    concepts = header.grid.spread(concept_line, top[concept_line]) if concept_line else []
    body = [
        cells
        for line, cells in top.items()
        if line > header.line and line != concept_line and cells != list(headings.values())
    ]
    marked = [at for at in maybe if any(is_score(cells[at]) for cells in body)]
    named_correct = _keys(plain.CORRECT.headings)
    if len(marked) < (1 if concepts else 2) or (
        not concepts and any(keys[at] in named_correct for at in marked)
    ):
        return None
    # A column of remarks is no question. An empty one may be, further down.
    questions = {
        at: headings[at]
        for at in maybe
        if at in marked
        or any(map(str.isdigit, keys[at]))
        or ((not concepts or concepts[at]) and all(cells[at] in _NOT_ANSWERED for cells in body))
    }
    unheaded = [at for at in keys if not headings[at] and at > marked[0]]
    if stray := [at for at in unheaded if at < marked[-1] and any(is_score(cells[at]) for cells in body)]:
        message = _("Column %(number)d has marks but no heading.") % {"number": stray[0] + 1}
        raise TableError.from_rows([RowError(header.line, message)])
    left_out = [headings[at] for at in maybe if at not in questions]
    left_out += [f"#{at + 1}" for at in unheaded if any(cells[at] for cells in body)]
    return Sheet(header, questions, left_out, concept_line, concepts, label_columns)


def _top_rows(header: Header) -> Iterator[tuple[int, list[str]]]:
    for line, cells in islice(header.grid, header.line + HEADER_SEARCH_ROWS):
        if any(cleaned := list(map(clean, cells))):
            yield line, cleaned + [""] * (len(header.cells) - len(cells))


def _concept_line(
    header: Header, top: dict[int, list[str]], questions: list[int], label_columns: list[int]
) -> int | None:
    """The row labelled as concepts or, failing that, a row of words that touches the header."""
    for line, cells in top.items():
        if any(heading_key(cells[at]) in _CONCEPT_ROW for at in label_columns) and any(
            cells[at] for at in questions
        ):
            return line
    lines = list(top)
    place = lines.index(header.line)
    for line in (*lines[place + 1 : place + 2], *lines[:place][-1:]):
        # Cells merged down from the header repeat it.
        labels = {top[line][at] for at in label_columns} - {"", *top[header.line]}
        words = [cell for at in questions if (cell := top[line][at]) and not is_score(cell)]
        if not labels and len(words) >= min(2, len(questions)):
            return line
    return None


def _table_of(sheet: Sheet) -> Table:
    header = sheet.header
    if "student" not in header.positions:
        raise names_refused()
    if len(header.positions["student"]) > 1:
        raise TableError(_("Two columns are headed “%(column)s”; delete one.") % {"column": "student"})
    positions = header.positions | {str(at): [at] for at in (*sheet.questions, *sheet.label_columns)}
    return Table(Header(header.grid, header.line, header.cells, positions), _COLUMNS, "", limits.MAX_ROWS)


def _concepts_of(sheet: Sheet, reading: Reading) -> dict[int, str]:
    headings = list(sheet.questions.values())
    # Concepts in Latin letters have the shape of names, and so has the odd Korean one.
    if 2 * sum(not text.isascii() and are_personal_names([text]) for text in headings) > len(headings):
        raise TableError(
            _("The headings are personal names; give each learner a row and a code such as S01.")
        )
    if max(map(len, headings)) > MAX_ITEM_LENGTH:
        message = _("“%(column)s” is longer than %(limit)d characters.")
        raise TableError(message % {"column": excerpt(max(headings, key=len)), "limit": MAX_ITEM_LENGTH})
    if sheet.concept_line is None:
        reading.warnings.append(
            _("The sheet has no row of concepts, so each question's heading is taken as its concept.")
        )
        # Question 1 must not be taken for the concept whose id is 1.
        return {at: f"Q{text}" if text.isdecimal() else text for at, text in sheet.questions.items()}
    if missing := [text for at, text in sheet.questions.items() if not sheet.concepts[at]]:
        message = _("“%(question)s” has no concept; write one, or delete the column.")
        raise TableError.from_rows(
            [RowError(sheet.concept_line, message % {"question": excerpt(text)}) for text in missing]
        )
    if not any(heading_key(sheet.concepts[at]) in _CONCEPT_ROW for at in sheet.label_columns):
        reading.warnings.append(
            _("Line %(line)d is taken as the row of concepts.") % {"line": sheet.concept_line}
        )
    return {at: sheet.concepts[at] for at in sheet.questions}


def _is_a_learner(row: Row, sheet: Sheet, marks: dict[int, str]) -> bool:
    """Not a row of totals, an answer key or a remark."""
    labels = {heading_key(row[str(at)]) for at in sheet.label_columns}
    if labels & _KEY_ROW:
        # If the answer key has an X in it, a pupil's X may be an answer and not a mark.
        if not all(map(parse_correct, filter(is_score, marks.values()))):
            raise CellError(
                _("With an answer key, the cells may be answers, not marks; if they are marks, delete it.")
            )
        return False
    if labels & _CONCEPT_ROW and marks:
        raise CellError(_("Keep one row of concepts, next to the header."))
    return bool(marks or row["student"]) and not any(map(_SUMMARY.fullmatch, labels))

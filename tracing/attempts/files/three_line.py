"""The format of deep knowledge tracing: for each learner a count, a line of skills and a line of results."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from sys import intern
from typing import NamedTuple

from django.utils.translation import gettext as _

from core.tables import CellError, RowError, TableError, clean, parse_correct
from core.tables.cells import is_score
from core.tables.grids import Grid
from core.tables.numbers import as_id
from core.tables.reader import HEADER_SEARCH_ROWS, MAX_ERRORS
from tracing.attempts.files.reading import NOTHING, AttemptRow, Layout, Reading

# The codes that it gives: a digest of the file, and the learner's place in it.
CODE = re.compile(r"(L[0-9a-f]{6}-)([0-9]+)")


class Line(NamedTuple):
    number: int
    cells: list[str]


class Start(NamedTuple):
    grid: Grid
    titles: int  # How many lines come before the first learner.


def find(grids: list[Grid]) -> Start | None:
    """Under a wrong separator a learner with one answer still fits, so the fullest reading wins."""
    found = []
    for grid in grids:
        with suppress(TableError):
            top = list(islice(_lines(grid), HEADER_SEARCH_ROWS))
            titles = next((at for at, line in enumerate(top) if all(map(is_score, line.cells))), len(top))
            if len(body := top[titles:]) >= 3 and any(map(_is_count, body)):
                found.append((sum(len(line.cells) for line in body), Start(grid, titles)))
    return max(found, key=lambda fit: fit[0])[1] if found else None


def read(start: Start, reading: Reading) -> Layout:
    errors: list[RowError] = []
    miscounts: list[RowError] = []
    digest, learners = hashlib.sha256(), 0
    for count, skills, results in reading.take(_blocks(start)):
        learners += 1
        if int(count.cells[0]) != len(skills.cells):
            message = _("The count is %(count)s, but %(skills)d skills follow.")
            miscounts.append(
                RowError(count.number, message % {"count": count.cells[0], "skills": len(skills.cells)})
            )
        try:
            marks = _marks(skills, results)
        except CellError as error:
            errors.append(RowError(results.number, str(error)))
            if len(errors) >= MAX_ERRORS:
                break
            continue
        digest.update(repr((skills.cells, marks)).encode())
        for skill, correct in zip(skills.cells, marks, strict=True):
            if skill in NOTHING:
                reading.skipped += 1
            else:
                reading.rows.append(
                    AttemptRow(skills.number, intern(str(learners)), intern(skill), correct, "", None)
                )
    # Some editions put a serial number where the count belongs.
    if 2 * len(miscounts) <= learners:
        errors += miscounts
    if errors:
        raise TableError.from_rows(sorted(errors)[:MAX_ERRORS])
    _give_codes(reading, f"L{digest.hexdigest()[:6]}-")
    return Layout.THREE_LINE


def _give_codes(reading: Reading, prefix: str) -> None:
    """Prefix codes with a digest of the file, so that learner 1 of two different files is two learners."""
    for index, (line, number, *answer) in enumerate(reading.rows):
        reading.rows[index] = AttemptRow._make((line, intern(prefix + number), *answer))
    message = _(
        "The file does not name its learners, so they get the codes %(prefix)s1, %(prefix)s2 and so on."
    )
    if reading.is_whole:
        reading.warnings.append(message % {"prefix": prefix})


def _marks(skills: Line, results: Line) -> list[bool]:
    if len(skills.cells) != len(results.cells):
        message = _("The line has %(results)d results for %(skills)d skills.")
        raise CellError(message % {"results": len(results.cells), "skills": len(skills.cells)})
    return list(map(parse_correct, results.cells))


def _blocks(start: Start) -> Iterator[tuple[Line, Line, Line]]:
    lines = islice(_lines(start.grid), start.titles, None)
    for count in lines:
        if _is_count(count) and not int(count.cells[0]):
            continue  # Its two lines are empty.
        skills, results = next(lines, None), next(lines, None)
        if not (_is_count(count) and skills and results):
            message = _("Each learner needs three lines: a count, the skills and the results.")
            raise TableError.from_rows([RowError(count.number, message)])
        yield count, skills, results


def _lines(grid: Grid) -> Iterator[Line]:
    """Without the empty cells with which a spreadsheet makes every line as wide as the widest."""
    for number, raw in grid:
        cells = [as_id(clean(cell)) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if first := next((index + 1 for index, cell in enumerate(cells) if cell), 0):
            yield Line(number, cells[first - 1 :])


def _is_count(line: Line) -> bool:
    return len(line.cells) == 1 and line.cells[0].isdecimal() and len(line.cells[0]) < 10

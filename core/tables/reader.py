"""Finds the header in a file and hands out the rows below it, one at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path

from django.utils.translation import gettext as _

from core.tables import limits
from core.tables.cells import clean, fold
from core.tables.errors import RowError, TableError, excerpt
from core.tables.grids import Grid, grids_of

HEADER_SEARCH_ROWS = 50
MAX_ERRORS = 50


@dataclass(frozen=True)
class Column:
    """A column to look for. If a file has several of its headings, the one listed first is read.

    `required` is about the heading: what an empty cell means is the importer's to say.
    """

    name: str
    aliases: Sequence[str] = ()
    required: bool = True
    max_length: int | None = None
    may_repeat: bool = False  # The importer chooses among the columns that share this heading.

    @property
    def headings(self) -> tuple[str, ...]:
        return self.name, *self.aliases


@dataclass(slots=True)
class Row:
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """The cleaned cell; empty when the file lacks this optional column."""
        return self.cells.get(column, "")


@dataclass
class Header:
    grid: Grid
    line: int
    cells: list[str]
    positions: dict[str, list[int]]


@dataclass
class Table:
    """Rows are parsed as they are asked for, and can be gone through more than once.

    An importer calls `reject` for each bad row. Going through the rows ends in a TableError if any was
    rejected; for rejections made after that, call `raise_errors`.
    """

    header: Header
    columns: Sequence[Column]
    name: str
    max_rows: int
    errors: list[RowError] = field(default_factory=list)

    def has(self, column: str) -> bool:
        return column in self.header.positions

    def __iter__(self) -> Iterator[Row]:
        positions = [(name, found[0]) for name, found in self.header.positions.items()]
        lengths = [
            (column.name, column.max_length)
            for column in self.columns
            if column.max_length and self.has(column.name)
        ]
        width = len(self.header.cells)
        clean_once = lru_cache(maxsize=2**16)(clean)  # Most cells of a long table repeat an earlier one.
        for line, cells in self._body():
            if len(cells) > width and any(map(clean, cells[width:])):
                message = _(
                    "The row has more cells than the header; put quotes around text that holds a comma."
                )
                self.reject(line, message)
                continue
            kept = {name: clean_once(cells[position]) for name, position in positions}
            for name, limit in lengths:
                if len(kept[name]) > limit:
                    message = _("“%(column)s” is longer than %(limit)d characters.")
                    self.reject(line, message % {"column": name, "limit": limit})
                    break
            else:
                yield Row(line, kept)
        self.raise_errors()

    def values(self, column: str) -> Iterator[str]:
        """One column from top to bottom; nothing when the file lacks it."""
        if self.has(column):
            position = self.header.positions[column][0]
            yield from (clean(cells[position]) for _line, cells in self._body())

    def reject(self, line: int, problem: str | Exception) -> None:
        self.errors.append(RowError(line, str(problem)))
        if len(self.errors) >= MAX_ERRORS:
            self.raise_errors()

    def raise_errors(self) -> None:
        if self.errors:
            raise TableError.from_rows(sorted(set(self.errors))).in_file(self.name)

    def _body(self) -> Iterator[tuple[int, list[str]]]:
        header, count, padding = self.header, 0, 0
        try:
            for line, cells in header.grid:
                # A header comes again where two files were pasted together.
                if line <= header.line or cells == header.cells or not any(map(clean, cells)):
                    continue
                if (count := count + 1) > self.max_rows:
                    message = _("The file has more than %(limit)s rows; split it.")
                    raise TableError(message % {"limit": f"{self.max_rows:,}"})
                if (missing := len(header.cells) - len(cells)) > 0:
                    if (padding := padding + missing) > limits.MAX_SHEET_CELLS:
                        raise TableError(_("The file has too many empty columns; delete them."))
                    cells.extend([""] * missing)
                yield line, cells
        except TableError as error:
            raise error.in_file(self.name) from None


def read_file(path: str | Path) -> bytes:
    """The bytes of a file named on a command line."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        message = _("Cannot read %(path)s: %(reason)s.")
        raise TableError(message % {"path": path, "reason": error.strerror}) from None
    return data


def read_table(
    data: bytes, columns: Sequence[Column], *, name: str = "", max_rows: int = limits.MAX_ROWS
) -> Table:
    """Open a CSV, TSV or Excel file. `name` is the file's, for messages; the format comes from the bytes."""
    try:
        return Table(_find_header(open_grids(data), columns), columns, name, max_rows)
    except TableError as error:
        raise error.in_file(name) from None


def open_grids(data: bytes) -> list[Grid]:
    """For an importer that knows several layouts, and tries each with `has_columns` and `find_table`."""
    limits.check_size(len(data))
    return grids_of(data)


def has_columns(grids: Sequence[Grid], columns: Sequence[Column]) -> bool:
    required = {column.name for column in columns if column.required}
    return any(
        required <= header.positions.keys() for grid in grids for header in candidate_headers(grid, columns)
    )


def find_table(grids: Sequence[Grid], columns: Sequence[Column]) -> Table:
    return Table(_find_header(grids, columns), columns, "", limits.MAX_ROWS)


def several_sheets(names: Iterable[str]) -> TableError:
    message = _("Several sheets hold such a table (%(sheets)s); keep one in the file.")
    return TableError(message % {"sheets": ", ".join(names)})


def _find_header(grids: Sequence[Grid], columns: Sequence[Column]) -> Header:
    required = [column.name for column in columns if column.required]

    def fit(header: Header) -> tuple[bool, int]:
        return all(name in header.positions for name in required), len(header.positions)

    candidates = [header for grid in grids for header in candidate_headers(grid, columns)]
    if not candidates:
        raise TableError(_("The file is empty."))
    best = max(candidates, key=fit)
    if missing := [name for name in required if name not in best.positions]:
        message = _("The header needs the columns %(required)s, but “%(found)s” lacks %(missing)s.")
        found = excerpt(", ".join(filter(None, map(clean, best.cells))))
        raise TableError(
            message % {"required": ", ".join(required), "found": found, "missing": ", ".join(missing)}
        )
    if len(sheets := dict.fromkeys(header.grid.sheet for header in candidates if fit(header)[0])) > 1:
        raise several_sheets(sheets)
    for column in columns:
        if len(best.positions.get(column.name, ())) > 1 and not column.may_repeat:
            raise TableError(_("Two columns are headed “%(column)s”; delete one.") % {"column": column.name})
    return best


def candidate_headers(grid: Grid, columns: Sequence[Column]) -> Iterator[Header]:
    """Any of the first rows may be the header: titles, export notes and a `sep=` line come above it."""
    headings = {column.name: list(map(heading_key, column.headings)) for column in columns}
    try:
        for line, cells in islice(grid, HEADER_SEARCH_ROWS):
            keys = [heading_key(cell) for cell in cells]
            positions = {
                name: [position for position, key in enumerate(keys) if key == heading]
                for name, spellings in headings.items()
                if (heading := next((spelling for spelling in spellings if spelling in keys), None))
            }
            if any(keys):
                yield Header(grid, line, cells, positions)
    except TableError:
        return  # Quotes make no sense under a wrong separator; under the right one, the rows will say so.


def heading_key(heading: str) -> str:
    """`Student ID`, `student_id` and `Student ID (required)` are one heading."""
    return re.sub(r"(?<=.)\(.*\)|[\W_]", "", fold(clean(heading)))

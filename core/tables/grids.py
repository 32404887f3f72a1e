"""From a file's bytes to grids of cells: one for each sheet, or for each separator that a text might use."""

import csv
import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from django.utils.translation import gettext as _
from python_calamine import CalamineSheet

from core.tables import limits, workbooks
from core.tables.errors import RowError, TableError
from core.text.decoding import decode

SEPARATORS = ",\t;|"

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Grid(Protocol):
    @property
    def sheet(self) -> str:
        """The sheet's name; empty for a text file."""

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's cells, with the line number that an editor or a spreadsheet shows for it."""

    def spread(self, line: int, cells: list[str]) -> list[str]:
        """A row's cells, with each one that is merged sideways repeated over its width."""


def grids_of(data: bytes) -> list[Grid]:
    if data.startswith((_ZIP, _OLD_OFFICE)):
        return _sheets_of(data)
    if (text := decode(data)) is None:
        raise TableError(_("The file is not a table that can be read; save it as XLSX or as CSV (UTF-8)."))
    utf8 = text.encode()
    return [TextGrid(utf8, separator) for separator in SEPARATORS]


@dataclass(frozen=True)
class TextGrid:
    utf8: bytes
    separator: str
    sheet = ""

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        lines = io.TextIOWrapper(io.BytesIO(self.utf8), encoding="utf-8")
        # Strict, or one stray quotation mark would silently swallow the rows after it.
        reader = csv.reader(
            (line.rstrip(" \n") + "\n" for line in lines),
            delimiter=self.separator,
            skipinitialspace=True,
            strict=True,
        )
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            message = _("A quotation mark is misplaced or never closed, or a cell is far too long.")
            raise TableError.from_rows([RowError(line, message)]) from None

    def spread(self, line: int, cells: list[str]) -> list[str]:
        return cells


@dataclass(frozen=True)
class SheetGrid:
    cells: CalamineSheet
    sheet: str

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        if self.cells.start is None:
            return
        # A cell merged downwards holds its value only in its top row, but means it for all of them.
        left = self.cells.start[1]
        merged_down: dict[int, list[int]] = {}
        for (top, column), (bottom, _right) in self.cells.merged_cell_ranges or ():
            for index in range(top + 1, min(bottom, self.cells.total_height) + 1):
                merged_down.setdefault(index, []).append(column - left)
        above: list[str] = []
        for index, values in enumerate(self.cells.iter_rows()):
            row = [_as_text(value) for value in values]
            for column in merged_down.get(index, ()):
                if 0 <= column < min(len(row), len(above)):
                    row[column] = above[column]
            yield index + 1, row
            above = row

    def spread(self, line: int, cells: list[str]) -> list[str]:
        spread, left = cells.copy(), self.cells.start[1] if self.cells.start else 0
        for (top, first), (bottom, last) in self.cells.merged_cell_ranges or ():
            if top < line <= bottom + 1 and first >= left:
                for column in range(first - left, min(last - left + 1, len(cells))):
                    spread[column] = cells[first - left]
        return spread


def _sheets_of(data: bytes) -> list[Grid]:
    try:
        fits = _unpacked_size(data) <= limits.MAX_UNPACKED_BYTES and workbooks.fits(
            data, cells=limits.workbook_cells(len(data)), memory=limits.workbook_memory(len(data))
        )
    except (workbooks.Unreadable, zipfile.BadZipFile, NotImplementedError):
        raise TableError(
            _("The file is damaged, has a password or is not a workbook; save it again as XLSX or CSV.")
        ) from None
    if not fits:
        raise TableError(_("The workbook is too large; delete unused rows and columns, or save it as CSV."))
    return [SheetGrid(sheet, sheet.name) for sheet in workbooks.visible_sheets(data)]


def _unpacked_size(data: bytes) -> int:
    if not data.startswith(_ZIP):
        return len(data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return sum(part.file_size for part in archive.infolist())


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, date) else str(value)

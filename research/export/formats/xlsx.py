"""One workbook, a sheet for each table. Text is always written as text, so none of it can be a formula."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from research.export.columns import Row

ROWS_PER_SHEET = 1_048_575  # Excel's limit, less the header.
CELL_LIMIT = 32_767  # In UTF-16 units, as Excel counts.
CUT_MARK = "[…]"

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Workbook:
    def __init__(self, path: Path) -> None:
        import xlsxwriter

        options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
        self._book = xlsxwriter.Workbook(path, options)
        self._heading = self._book.add_format({"bold": True})
        self._date = self._book.add_format({"num_format": "yyyy-mm-dd"})
        self._time = self._book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def add(self, name: str, header: Sequence[str], rows: Sequence[Row]) -> int:
        """A long table goes on in `name_2`, `name_3`. Returns the number of cells that had to be cut."""
        cut = 0
        for part, start in enumerate(range(0, len(rows) or 1, ROWS_PER_SHEET), start=1):
            sheet = self._sheet(name if part == 1 else f"{name}_{part}", header)
            for line, row in enumerate(rows[start : start + ROWS_PER_SHEET], start=1):
                for position, value in enumerate(row):
                    if value is not None:
                        cut += self._write(sheet, line, position, value)
        return cut

    def close(self) -> None:
        self._book.close()

    def _sheet(self, name: str, header: Sequence[str]) -> Any:
        sheet = self._book.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(header) - 1, 19)
        sheet.write_row(0, 0, header, self._heading)
        return sheet

    def _write(self, sheet: Any, line: int, position: int, value: Any) -> bool:
        if isinstance(value, str):
            text = _CONTROL.sub("\ufffd", value)
            fitted = _fit(text)
            if fitted.startswith("<r>") and fitted.endswith("</r>"):
                # XlsxWriter takes such a string for its own markup and would copy it in unescaped.
                sheet.write_rich_string(line, position, fitted[:1], fitted[1:2], fitted[2:])
            else:
                sheet.write_string(line, position, fitted)
            return fitted != text
        if isinstance(value, datetime):
            sheet.write_datetime(line, position, value.astimezone(UTC).replace(tzinfo=None), self._time)
        elif isinstance(value, date):
            sheet.write_datetime(line, position, value, self._date)
        else:
            sheet.write_number(line, position, value)
        return False


def _fit(text: str) -> str:
    if 2 * len(text) <= CELL_LIMIT or len(units := text.encode("utf-16-le")) <= 2 * CELL_LIMIT:
        return text
    return units[: 2 * (CELL_LIMIT - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK

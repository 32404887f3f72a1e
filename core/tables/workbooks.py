"""Opens a workbook, after a trial in a process that can afford to run out of memory.

A sheet is loaded as a full rectangle, with its own copy of the text in every cell, so a few kilobytes can ask
for gigabytes. What a file declares about its size may be missing or false; only loading it tells.
This file is also the trial's program. It imports nothing of Django's, so that it starts at once.
"""

import io
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

TRIAL_SECONDS = 300
_UNCAUGHT_ERROR = 1


class Unreadable(Exception):
    pass


def visible_sheets(data: bytes) -> Iterator[CalamineSheet]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for sheet in workbook.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
            yield workbook.get_sheet_by_name(sheet.name)


def fits(data: bytes, *, cells: int, memory: int) -> bool:
    """Whether the visible sheets load within so many cells, and so many bytes of memory."""
    # -E keeps out start-up hooks, which would use up the memory. Without -P, our `numbers.py` hides Python's.
    command = [sys.executable, "-E", "-P", __file__, str(memory)]
    try:
        trial = subprocess.run(command, input=data, capture_output=True, timeout=TRIAL_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return False
    if trial.returncode == _UNCAUGHT_ERROR:
        raise Unreadable
    return trial.returncode == 0 and int(trial.stdout) <= cells


def _cells_to_visit(sheet: CalamineSheet) -> int:
    """Rows are read from the first, however far down the data starts. Merged cells are filled in."""
    rows = sheet.total_height + 1
    merged = sum(
        min(abs(bottom - top), rows) + min(abs(right - left), sheet.width)
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or ()
    )
    return rows * sheet.width + merged


def _limit_memory(size: int) -> None:
    """Only Linux enforces it. Elsewhere the memory is at least not the server's, and is freed at once."""
    with suppress(ImportError, OSError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A dump would hold the file's names.
        resource.setrlimit(resource.RLIMIT_AS, (size, size))


if __name__ == "__main__":
    _limit_memory(int(sys.argv[1]))
    sys.stdout.write(str(sum(map(_cells_to_visit, visible_sheets(sys.stdin.buffer.read())))))

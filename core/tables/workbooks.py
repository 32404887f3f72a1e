"""Opens a workbook, after a trial in a process that can afford to run out of memory.

A sheet is loaded as a full rectangle, with its own copy of the text in every cell, so a few kilobytes can ask
for gigabytes. What a file declares about its size may be missing or false; only loading it tells.
This file is also the trial's program. It imports nothing of Django's, so that it starts at once.
"""

import io
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

import psutil
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

TRIAL_SECONDS = 300
WATCH_SECONDS = 0.005
_UNCAUGHT_ERROR = 1


class Unreadable(Exception):
    pass


def visible_sheets(data: bytes) -> Iterator[CalamineSheet]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for sheet in workbook.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
            try:
                yield workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)
            except MergedCellsNotSupported:  # LibreOffice's own format.
                yield workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)


def fits(data: bytes, *, cells: int, memory: int) -> bool:
    """Whether the visible sheets load within so many cells, and so many bytes of memory."""
    # -E keeps out start-up hooks, which would use up the memory. Without -P, our `numbers.py` hides Python's.
    command = [sys.executable, "-E", "-P", __file__]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as trial:
        assert trial.stdin
        assert trial.stdout
        try:
            # In a virtual environment on Windows, `trial` is only a launcher, whose child ends with it.
            loader = psutil.Process(int(trial.stdout.readline()))
            if hasattr(loader, "rlimit"):  # Linux can also refuse the memory, which is surer than watching.
                loader.rlimit(psutil.RLIMIT_CORE, (0, 0))  # A dump would hold the file's names.
                with suppress(ValueError, psutil.AccessDenied):  # The server's own limit is lower.
                    loader.rlimit(psutil.RLIMIT_AS, (memory, memory))
            with suppress(OSError), trial.stdin:  # It may run out of memory while reading.
                trial.stdin.write(data)
            if not _ends_within(trial, loader, memory):
                return False
        finally:
            trial.kill()
        if trial.returncode == _UNCAUGHT_ERROR:
            raise Unreadable
        return trial.returncode == 0 and int(trial.stdout.read()) <= cells


def _ends_within(trial: subprocess.Popen[bytes], loader: psutil.Process, memory: int) -> bool:
    deadline = time.monotonic() + TRIAL_SECONDS
    while trial.poll() is None:
        with suppress(psutil.Error):  # It has just ended.
            used = loader.memory_info()
            # Windows also tells what is reserved or swapped out.
            if max(used.rss, getattr(used, "private", 0)) > memory:
                return False
        if time.monotonic() > deadline:
            return False
        time.sleep(WATCH_SECONDS)
    return True


def _cells_to_visit(sheet: CalamineSheet) -> int:
    """Rows are read from the first, however far down the data starts. Merged cells are filled in."""
    rows = sheet.total_height + 1
    merged = sum(
        min(abs(bottom - top), rows) + min(abs(right - left), sheet.width)
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or ()
    )
    return rows * sheet.width + merged


if __name__ == "__main__":
    sys.stdout.write(f"{os.getpid()}\n")
    sys.stdout.flush()
    sys.stdout.write(str(sum(map(_cells_to_visit, visible_sheets(sys.stdin.buffer.read())))))

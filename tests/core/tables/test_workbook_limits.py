import io
import re
import zipfile

import psutil
import pytest
import xlsxwriter

from core.tables import Column, TableError, limits, read_table, workbooks


def workbook(fill, sheets=1):
    """Without the `<dimension>` by which a sheet declares its size."""
    with xlsxwriter.Workbook(saved := io.BytesIO(), {"in_memory": True}) as book:
        for _ in range(sheets):
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["student", "S1"])
            fill(sheet)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(out := io.BytesIO(), "w", 8) as target:
        for name in source.namelist():
            target.writestr(name, re.sub(rb"<dimension [^>]*>", b"", source.read(name)))
    return out.getvalue()


@pytest.mark.parametrize(
    ("fill", "sheets"),
    [
        pytest.param(lambda sheet: sheet.write("J1000000", "x"), 1, id="a far cell"),
        pytest.param(lambda sheet: sheet.write("J100000", "x"), 3, id="many sparse sheets"),
        pytest.param(lambda sheet: sheet.write_column(2, 0, ["x" * 32_000] * 9000), 1, id="one long text"),
    ],
)
def test_a_small_workbook_that_would_fill_the_memory_is_refused(fill, sheets):
    with pytest.raises(TableError, match="workbook is too large"):
        read_table(workbook(fill, sheets), [Column("student")])


def test_the_memory_is_limited_where_the_system_has_no_limit_to_set(monkeypatch):
    """As on Windows and macOS."""
    monkeypatch.delattr(psutil.Process, "rlimit", raising=False)
    allowance = {"cells": 10**9, "memory": 100 * limits.MEGABYTE}
    assert workbooks.fits(workbook(lambda sheet: None), **allowance)
    assert not workbooks.fits(workbook(lambda sheet: sheet.write("Z1000000", "x")), **allowance)


def test_short_rows_under_a_vast_header_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", 1000)
    with pytest.raises(TableError, match="empty columns"):
        list(
            read_table(
                b"student" + b"," * 100 + b"\nS1" * 100, [Column("student"), Column("x", required=False)]
            )
        )

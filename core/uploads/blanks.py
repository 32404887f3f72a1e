"""The templates that an upload page offers for filling in."""

from collections.abc import Sequence
from io import BytesIO

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from core.tables import write_csv

CONTENT_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
}
COLUMN_WIDTH = 20


def template_response(name: str, rows: Sequence[Sequence[str]], extension: str) -> HttpResponse:
    response = HttpResponse(content_type=CONTENT_TYPES[extension])
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.{extension}") or ""
    if extension == "csv":
        write_csv(response, rows[0], rows[1:], bom=True)
    else:
        response.write(_workbook(rows))
    return response


def _workbook(rows: Sequence[Sequence[str]]) -> bytes:
    """Whole columns are formatted as text, so that Excel leaves 007 and 3/5 as they are typed."""
    import xlsxwriter

    out = BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        text, heading = (book.add_format({"num_format": "@", "bold": bold}) for bold in (False, True))
        sheet.set_column(0, len(rows[0]) - 1, COLUMN_WIDTH, text)
        sheet.freeze_panes(1, 0)
        for line, row in enumerate(rows):
            for position, cell in enumerate(row):
                sheet.write_string(line, position, cell, text if line else heading)
    return out.getvalue()

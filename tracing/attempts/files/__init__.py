"""A file of answers in any known layout, checked and reduced to the columns that are kept."""

from collections.abc import Collection
from datetime import tzinfo

from django.utils.translation import gettext as _

from classroom.people.name_columns import are_personal_names
from core.tables import TableError
from core.tables.grids import Grid
from core.tables.reader import find_table, has_columns, open_grids
from tracing.attempts.files import assistments, datashop, plain, sheet, three_line
from tracing.attempts.files.reading import AttemptFile, AttemptRow, Layout, Reading, names_refused

__all__ = ["AttemptFile", "AttemptRow", "Layout", "read_attempts"]


def read_attempts(
    data: bytes, *, name: str, zone: tzinfo, stop_after: int | None = None, kept_ids: Collection[str] = ()
) -> AttemptFile:
    """Answers without a time come oldest first. With `stop_after`, only about that many are read.

    A skill whose id is one of `kept_ids` stays as it is written, so that it meets its stored answers.
    """
    reading = Reading(zone, stop_after, kept_ids)
    try:
        layout = _read(open_grids(data), reading)
        if not reading.rows and not reading.skipped:
            raise TableError(_("The file has a header but no answers."))
        warnings = reading.all_warnings()
        file = AttemptFile(name, reading.rows, reading.skipped, layout, warnings, reading.is_whole)
        if are_personal_names(file.students):
            raise names_refused()
    except TableError as error:
        raise error.in_file(name) from None
    return file


def _read(grids: list[Grid], reading: Reading) -> Layout:
    """The most particular layout is tried first, and a file that fits none is told what a plain one needs."""
    if has_columns(grids, datashop.COLUMNS):
        return datashop.read(find_table(grids, datashop.COLUMNS), reading)
    if has_columns(grids, assistments.COLUMNS):
        return assistments.read(find_table(grids, assistments.COLUMNS), reading)
    if not has_columns(grids, plain.COLUMNS):
        if found := sheet.find(grids):
            return sheet.read(found, reading)
        if start := three_line.find(grids):
            return three_line.read(start, reading)
    return plain.read(find_table(grids, plain.COLUMNS), reading)

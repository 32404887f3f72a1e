"""How large a table may be. Each limit is well above a year of a whole school's answers."""

from django.utils.translation import gettext as _

from core.tables.errors import TableError

MEGABYTE = 1024 * 1024
MAX_BYTES = 200 * MEGABYTE
MAX_ROWS = 2_000_000
MAX_UNPACKED_BYTES = 600 * MEGABYTE
MAX_SHEET_CELLS = 20_000_000


def workbook_cells(size: int) -> int:
    """A filled cell takes a few bytes of the file, so a small file with many cells is nearly all blanks."""
    return min(2_000_000 + 10 * size, MAX_SHEET_CELLS)


def workbook_memory(size: int) -> int:
    return min(256 * MEGABYTE + 100 * size, 4096 * MEGABYTE)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TableError(
            _("The file is larger than %(limit)d MB; split it.") % {"limit": MAX_BYTES // MEGABYTE}
        )

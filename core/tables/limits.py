"""How large a table may be. Each limit is well above a year of a whole school's answers."""

from django.utils.translation import gettext as _

from core.tables.errors import TableError

MEGABYTE = 1024 * 1024
MAX_BYTES = 200 * MEGABYTE
MAX_ROWS = 2_000_000
MAX_UNPACKED_BYTES = 600 * MEGABYTE
MAX_SHEET_CELLS = 20_000_000


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TableError(
            _("The file is larger than %(limit)d MB; split it.") % {"limit": MAX_BYTES // MEGABYTE}
        )

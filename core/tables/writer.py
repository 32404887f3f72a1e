import csv
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from core.tables.cells import FORMULA_STARTS

if TYPE_CHECKING:
    from _typeshed import SupportsWrite


def write_csv(
    out: "SupportsWrite[str]", header: Sequence[str], rows: Iterable[Sequence[object]], *, bom: bool = False
) -> None:
    """Write a CSV in which no text can run as a formula. Downloads need `bom`, or Excel garbles Hangul."""
    writer = csv.writer(out, lineterminator="\n")
    if bom:
        out.write("\ufeff")
    writer.writerow(map(_as_data, header))
    writer.writerows(map(_as_data, row) for row in rows)


def _as_data(value: object) -> object:
    if not isinstance(value, str):
        return value
    # The csv module would leave a bare carriage return unquoted, and a spreadsheet would start a row there.
    text = value.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if text.lstrip(" \n").startswith(FORMULA_STARTS) else text

"""Numbers as spreadsheets and programs write them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property

from django.utils.translation import gettext as _

from core.tables.errors import CellError, excerpt

_PLAIN = re.compile(r"\d+(?:([.,])\d+)?(e[+-]?\d\d?)?", re.IGNORECASE)
_GROUPED = re.compile(r"[1-9]\d{0,2}([ ,.'])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_WHOLE_WITH_POINT = re.compile(r"(\d+)[.,]0")


def is_number(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text) or _GROUPED.fullmatch(text))


def as_id(text: str) -> str:
    """In a column of ids with a gap in it, pandas writes 10 as 10.0, and a spreadsheet then writes 10."""
    return whole[1] if (whole := _WHOLE_WITH_POINT.fullmatch(text)) else text


class NumberParser:
    """Reads one column of numbers from 0 up. 1,200 is read only if another row shows what the comma is."""

    def __init__(self, column: Iterable[str]) -> None:
        self._column = column

    def __call__(self, text: str) -> float:
        digits = unicodedata.normalize("NFKC", text)
        plain, grouped = _PLAIN.fullmatch(digits), _GROUPED.fullmatch(digits)
        if plain and grouped and self._decimal_mark is None:
            message = _("“%(value)s” could be thousands or a decimal; save the numbers without separators.")
            raise CellError(message % {"value": excerpt(text)})
        if grouped and not (plain and grouped[1] == self._decimal_mark):
            digits = digits.replace(grouped[1], "")
        elif not plain:
            raise CellError(_("“%(value)s” is not a number.") % {"value": excerpt(text)})
        number = Decimal(digits.replace(",", "."))
        if int(number.as_tuple().exponent) > 0:
            message = _("A spreadsheet has rounded the number “%(value)s”; use the original file.")
            raise CellError(message % {"value": excerpt(text)})
        return float(number)

    @cached_property
    def _decimal_mark(self) -> str | None:
        for text in self._column:
            plain, grouped = _PLAIN.fullmatch(text), _GROUPED.fullmatch(text)
            if plain and plain[1] and not grouped:
                return plain[1]
            if grouped and not plain and grouped[1] in ",.":
                return "." if grouped[1] == "," else ","
        return None

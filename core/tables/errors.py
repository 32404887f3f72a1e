from collections.abc import Sequence
from typing import NamedTuple

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.errors import Refusal


class CellError(ValueError):
    """One cell cannot be read. The message quotes the value and says what would do."""


class RowError(NamedTuple):
    line: int
    message: str

    def __str__(self) -> str:
        return _("Line %(line)d: %(message)s") % {"line": self.line, "message": self.message}


class TableError(Refusal):
    """A table is refused. The message gives the first cause, and `errors` lists the causes by row."""

    def __init__(self, message: str, errors: Sequence[RowError] = ()) -> None:
        super().__init__(message)
        self.errors = list(errors)

    @classmethod
    def from_rows(cls, errors: Sequence[RowError]) -> "TableError":
        message = str(errors[0])
        if more := len(errors) - 1:
            others = ngettext("(%(count)d more problem found)", "(%(count)d more problems found)", more)
            message = f"{message} {others % {'count': more}}"
        return cls(message, errors)

    def in_file(self, name: str) -> "TableError":
        return TableError(f"{name}: {self}", self.errors) if name else self


def excerpt(value: str) -> str:
    """A cell's value, short enough to quote in a one-line message."""
    return Truncator(" ".join(value.split())).chars(60)

"""How a table's columns are declared. Every file format and the data dictionary are written from these."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import TextChoices
from django.utils import translation

from classroom.models import Phrase

Record = dict[str, Any]
Row = tuple[Any, ...]
# The source of a column that its table's reader works out.
DERIVED = "(derived)"


class Type(StrEnum):
    TEXT = auto()
    LIST = auto()
    ID = auto()
    INTEGER = auto()
    NUMBER = auto()
    FLAG = auto()
    CATEGORY = auto()
    DATE = auto()
    TIME = auto()


class Value(NamedTuple):
    """One of a column's possible values. SPSS holds the number, the other formats the value itself."""

    value: str | int
    number: int
    label: Phrase


@dataclass(frozen=True)
class Column:
    """`holds` is a type, or the choices of a category. `source` is the look-up, if it is not the name."""

    name: str
    holds: Type | type[TextChoices]
    english: str
    korean: str
    source: str = ""

    @property
    def type(self) -> Type:
        return self.holds if isinstance(self.holds, Type) else Type.CATEGORY

    @property
    def lookup(self) -> str:
        return self.source or self.name

    @cached_property
    def values(self) -> list[Value]:
        if self.holds is Type.FLAG:
            return [Value(0, 0, Phrase("아니요", "No")), Value(1, 1, Phrase("예", "Yes"))]
        if isinstance(self.holds, Type):
            return []
        return [
            Value(choice.value, number, in_both_languages(choice.label))
            for number, choice in enumerate(self.holds, start=1)
        ]

    def cell(self, value: Any) -> Any:
        """The value as exported: None for any empty value, and 0 or 1 for a flag."""
        if value is None or value in ("", []):
            return None
        convert = _CONVERSIONS.get(self.holds)
        return convert(value) if convert else value


_CONVERSIONS: dict[object, Callable[[Any], Any]] = {
    Type.FLAG: int,
    Type.NUMBER: float,
    Type.TEXT: str,
    Type.LIST: lambda items: "; ".join(map(str, items)),
}


def in_both_languages(lazy_text: object) -> Phrase:
    with translation.override("ko"):
        korean = str(lazy_text)
    with translation.override("en"):
        return Phrase(korean, str(lazy_text))

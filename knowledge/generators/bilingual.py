"""Putting Korean and English text together from parts."""

from collections.abc import Iterable

from knowledge.generators.base import Words, both

Pair = tuple[str, str]


def joined(parts: Iterable[Words], separator: str = ", ") -> Pair:
    korean, english = zip(*map(both, parts), strict=True)
    return separator.join(korean), separator.join(english)


def lines(*parts: Words) -> Pair:
    return joined(parts, "\n")


def sentences(*parts: Words) -> Pair:
    return joined(parts, " ")

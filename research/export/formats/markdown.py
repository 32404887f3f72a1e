"""Markdown helpers that escape people's text, so that it is never read as markup."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from research.export.formats.csv import iso_time

_MARKUP = re.compile(r"[\\`*\[\]<>|&~]|(?<!\w)_|_(?!\w)")


def inline(value: object) -> str:
    if value is None or value == "":
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, datetime):
        return iso_time(value)
    return _MARKUP.sub(r"\\\g<0>", " ".join(str(value).split()))


def grid(header: Sequence[str], rows: Iterable[Iterable[object]], *, if_empty: str = "None.") -> str:
    body = [[inline(cell) for cell in row] for row in rows]
    lines = [header, ["---"] * len(header), *body]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if body else if_empty


def verbatim(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"

"""The word lists under data/. Each file says what its lines mean."""

import re
from functools import cache
from pathlib import Path

from knowledge.library.search.text import spell


@cache
def table(name: str) -> dict[str, list[str]]:
    """The `key = value, value` lines of a file."""
    lines = (Path(__file__).parent / "data" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.partition(" = ") for line in lines if line and not line.startswith("#"))
    return {key: values.split(", ") for key, _, values in rows}


@cache
def vocabulary() -> list[tuple[re.Pattern[str], tuple[str, ...]]]:
    return [
        (re.compile(rf"(?<!\w)(?:{pattern.replace(' ', ' ?')})"), tuple(spell(term) for term in terms))
        for pattern, terms in table("vocabulary").items()
    ]


@cache
def grammar(name: str) -> str:
    """A list of grammar.txt as a regular expression that prefers the longest entry."""
    return f"(?:{'|'.join(sorted(table('grammar')[name], key=len, reverse=True))})"

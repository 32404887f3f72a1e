"""The fixed forms under data/, such as banks' names and particles. Each file explains its lines."""

from functools import cache
from pathlib import Path


@cache
def table(name: str) -> dict[str, list[str]]:
    """The `key = value, value` lines of a file."""
    lines = (Path(__file__).parent / "data" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.partition(" = ") for line in lines if line and not line.startswith("#"))
    return {key: values.split(", ") for key, _, values in rows}


@cache
def grammar(name: str) -> str:
    """A list of grammar.txt as a regular expression that prefers the longest entry."""
    return f"(?:{'|'.join(sorted(table('grammar')[name], key=len, reverse=True))})"

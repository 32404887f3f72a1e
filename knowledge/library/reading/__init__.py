"""From a file's bytes to its paragraphs, headings and table rows. There is no Django here."""

from importlib import import_module
from pathlib import PurePath

from knowledge.library.reading.base import MAX_BYTES, MAX_CHARACTERS, Block, Problem, Reading, Unusable

__all__ = ["READERS", "Block", "Problem", "Reading", "Unusable", "read", "refusal_unread"]

READERS = {
    ".pdf": "pdf",
    ".hwpx": "hangul",
    ".hwp": "hangul",
    ".docx": "word",
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "plain",
}


def refusal_unread(name: str, size: int) -> Problem | None:
    """What can be told without opening the file."""
    if PurePath(name).suffix.lower() not in READERS:
        return Problem.UNSUPPORTED
    return Problem.TOO_LARGE if size > MAX_BYTES else None if size else Problem.EMPTY


def read(name: str, data: bytes) -> Reading:
    """Raises `Unusable`, and nothing else, whatever the bytes are."""
    if problem := refusal_unread(name, len(data)):
        raise Unusable(problem)
    reader = import_module(f"{__name__}.{READERS[PurePath(name).suffix.lower()]}")
    try:
        reading: Reading = reader.read(data)
    except Unusable:
        raise
    except Exception as error:  # Each parser has its own many ways to fail on a broken file.
        raise Unusable(Problem.DAMAGED) from error
    if not reading.blocks:
        raise Unusable(Problem.EMPTY)
    if sum(len(block.text) for block in reading.blocks) > MAX_CHARACTERS:
        raise Unusable(Problem.TOO_LARGE)
    return reading

"""What every reader returns, and the ways in which a file can be of no use."""

import re
import unicodedata
from dataclasses import dataclass, field
from enum import StrEnum

MEGABYTE = 1024 * 1024
MAX_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 300 * MEGABYTE
MAX_PAGES = 1000
MAX_CHARACTERS = 3_000_000

# Between the cells of a PDF's row. It is white space, so the row still reads as the page does.
CELL_BREAK = "\t"

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")


class Problem(StrEnum):
    SCAN = "scan"
    GARBLED = "garbled"
    PROTECTED = "protected"
    UNSUPPORTED = "unsupported"
    DAMAGED = "damaged"
    EMPTY = "empty"
    TOO_LARGE = "too_large"


class Unusable(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


@dataclass(frozen=True)
class Block:
    """A paragraph, a heading or a table's row, on one line."""

    text: str
    page: int | None = None
    # 1 for the highest heading, and 0 for what is not one.
    level: int = 0
    # The column and row headings that it stands under, as they appear earlier in the text.
    context: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reading:
    blocks: list[Block]
    page_count: int | None = None
    pages_without_text: list[int] = field(default_factory=list)


def tidy(text: str) -> str:
    """One line of composed Hangul, with single spaces and nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())

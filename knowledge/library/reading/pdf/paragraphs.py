"""Rejoining lines that wrapped. Korean wraps inside words too, so each join must decide on a space."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from knowledge.library.reading.base import CELL_BREAK
from knowledge.library.reading.outline import heading_level, starts_item, title_of
from knowledge.library.reading.pdf.page import Line

# A line this short was probably ended by hand, and did not wrap.
LONGEST_LABEL = 6

_HANGUL = re.compile("[가-힣]")
_WORD_END = re.compile(r"(?:\S[은는을를의에와과로며고여서도면나가이]|[및등한할된될시후])$")
_ENDING_ALONE = re.compile(
    r"(?:[은는을를의에와과로며고여서한할된다]|으로|에서|에는|[합됩습입]?니다|하[여며고는])\b"
)
_FULL_STOP = re.compile(r"[다요][.!?]$")


class Joiner:
    """Learns from the document's unbroken lines which syllables stand together."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._together: Counter[str] = Counter()
        for line in lines:
            words = line.text.split()
            self._together.update(a + b for word in words for a, b in pairwise(word))
            self._together.subtract(a[-1] + b[0] for a, b in pairwise(words))

    def paragraphs(self, lines: Sequence[Line], margin: float) -> list[str]:
        texts = [lines[0].text]
        for previous, line in pairwise(lines):
            if _wraps(previous, line, margin):
                texts[-1] += self._joint(previous, line, margin) + line.text
            else:
                texts.append(line.text)
        return texts

    def _joint(self, previous: Line, line: Line, margin: float) -> str:
        last, first = previous.text[-1], line.text[0]
        # With room left for another syllable, the line cannot have broken inside a word.
        if previous.ends_in_space or margin - previous.box.right > previous.size:
            return " "
        if not (_HANGUL.match(last) and _HANGUL.match(first)):
            return "" if last in "-(「" or first in ")」,." else " "
        evidence = self._together[last + first]
        if evidence == 0:
            ends_word = bool(_WORD_END.search(previous.text)) or len(previous.text) <= LONGEST_LABEL
            return " " if ends_word and not _ENDING_ALONE.match(line.text) else ""
        return "" if evidence > 0 else " "


def _wraps(previous: Line, line: Line, margin: float) -> bool:
    drop = previous.box.bottom - line.box.bottom
    if abs(drop) < previous.size / 2:
        return True
    if not 0 < drop < 2.3 * previous.size or starts_item(line.text) or _FULL_STOP.search(previous.text):
        return False
    if CELL_BREAK in previous.text + line.text:
        return False
    if heading_level(previous.text) and title_of(previous.text) == previous.text:
        return False
    first_word = (line.box.right - line.box.left) * len(line.text.split()[0]) / len(line.text)
    return previous.box.right + first_word + 1.5 * previous.size > margin

"""The changes from one draft to the next, as a reader takes them in."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

# A Korean word keeps its particle, since half a word cannot be read.
_WORD = re.compile(r"\s*\S+")
# Between two changes, a word this short (수, 더, a) is there by chance, and would only cut the phrase up.
LONGEST_CHANCE_MATCH = 1


class Passage(NamedTuple):
    """Each text has the space that comes before it."""

    is_changed: bool
    old: str
    new: str


def passages(earlier: str, text: str) -> Iterator[Passage]:
    old, new = _WORD.findall(earlier.rstrip()), _WORD.findall(text.rstrip())
    steps = [
        Passage(tag != "equal", "".join(old[old_start:old_end]), "".join(new[start:end]))
        for tag, old_start, old_end, start, end in Indel.opcodes(_bare(old), _bare(new)).as_list()
    ]
    for place in range(1, len(steps) - 1):
        if len(steps[place].new.strip()) <= LONGEST_CHANCE_MATCH:
            steps[place] = steps[place]._replace(is_changed=True)
    for is_changed, group in groupby(steps, key=lambda step: step.is_changed):
        _, olds, news = zip(*group, strict=True)
        yield Passage(is_changed, "".join(olds), "".join(news))


def _bare(words: list[str]) -> list[str]:
    return [word.lstrip() for word in words]

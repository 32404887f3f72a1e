"""Cutting a document into passages of about 1,000 characters, never across a page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from knowledge.library.reading import Block
from knowledge.library.reading.outline import title_of

TARGET = 1000
LONGEST = 1200
LONGEST_HEADING = 300
LONGEST_REPEAT = 300

_BREAKS = [re.compile(r"(?<=[^\d\s][.!?。])\s"), re.compile(r"\s")]


@dataclass(frozen=True)
class Passage:
    """The fields of a chunk."""

    text: str
    page: int | None
    heading: str
    paragraph: int | None
    repeated_lines: int
    heading_lines: list[int]


@dataclass(frozen=True)
class _Line:
    block: Block
    heading: str
    number: int
    section: int


def split(blocks: Sequence[Block]) -> list[Passage]:
    groups = groupby(_lines(blocks), lambda line: line.block.page or line.section)
    return [_passage(part) for _, lines in groups for part in _parts(list(lines))]


def _lines(blocks: Sequence[Block]) -> Iterator[_Line]:
    """Numbers the paragraphs through the document. Headings in a row open one section together."""
    titles: dict[int, str] = {}
    section, after_heading = 0, False
    for number, block in enumerate(blocks, 1):
        if block.level:
            titles = {level: title for level, title in titles.items() if level < block.level}
            titles[block.level] = " ".join(title_of(block.text).split())
            section += not after_heading
        after_heading = _is_bare_heading(block)
        heading = " > ".join(titles.values())[-LONGEST_HEADING:]
        for piece in _pieces(block.text):
            yield _Line(replace(block, text=piece), heading, number, section)


def _is_bare_heading(block: Block) -> bool:
    return bool(block.level) and title_of(block.text) == block.text


def _pieces(text: str) -> Iterator[str]:
    """A paragraph too long for a chunk is cut after a sentence, or failing that a word."""
    start = 0
    while len(text) - start > LONGEST:
        window = (start + TARGET // 2, start + TARGET)
        ends = ([match.end() for match in pattern.finditer(text, *window)] for pattern in _BREAKS)
        end = next(filter(None, ends), window)[-1]
        yield text[start:end].rstrip()
        start = end
    yield text[start:]


def _parts(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Split lines into parts of even length, preferring cuts that keep related lines together."""
    remaining = sum(len(line.block.text) + 1 for line in lines)
    start = 0
    while start < len(lines):
        ideal = remaining if remaining <= LONGEST else remaining / -(-remaining // TARGET)
        cuts: list[tuple[float, int, int]] = []
        length = 0
        for end in range(start + 1, len(lines) + 1):
            length += len(lines[end - 1].block.text) + 1
            if cuts and length > LONGEST:
                break
            cuts.append((abs(length - ideal) + _cut_penalty(lines, end), end, length))
            if end < len(lines) and lines[end].number == lines[end - 1].number:
                break  # Two pieces of one paragraph would be counted as two paragraphs.
        _, end, length = min(cuts)
        yield lines[start:end]
        start, remaining = end, remaining - length


def _cut_penalty(lines: list[_Line], cut: int) -> int:
    """The penalty for cutting before this line, in the same unit as a part's deviation: characters."""
    if cut == len(lines):
        return 0
    before, after = lines[cut - 1].block, lines[cut].block
    if _is_bare_heading(before):
        return 2000
    if after.level:
        return 0
    return 500 if after.text[0].isspace() or len(after.context) > len(before.context) else 200


def _passage(lines: list[_Line]) -> Passage:
    first = lines[0]
    repeated = list(first.block.context)
    while sum(map(len, repeated)) > LONGEST_REPEAT:
        del repeated[0]
    body = next((line for line in lines if not _is_bare_heading(line.block)), first)
    return Passage(
        text="\n".join([*repeated, *(line.block.text for line in lines)]),
        page=first.block.page,
        heading=body.heading,
        paragraph=None if first.block.page else max(1, first.number - len(repeated)),
        repeated_lines=len(repeated),
        heading_lines=[at for at, line in enumerate(lines, len(repeated)) if _is_bare_heading(line.block)],
    )

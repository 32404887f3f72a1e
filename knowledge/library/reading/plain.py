"""Plain text, in which each line is a paragraph."""

from collections.abc import Iterator
from itertools import groupby

from core.text.decoding import decode
from knowledge.library.reading import tables
from knowledge.library.reading.base import Block, Problem, Reading, Unusable
from knowledge.library.reading.outline import paragraph


def text_of(data: bytes) -> str:
    text = decode(data)
    if text is None or "\0" in text:
        raise Unusable(Problem.DAMAGED)
    return text


def read(data: bytes) -> Reading:
    return Reading(list(_blocks(text_of(data).splitlines())))


def _blocks(lines: list[str]) -> Iterator[Block]:
    """Lines with tabs between their words are a table pasted from a spreadsheet."""
    for is_table, group in groupby(lines, lambda line: "\t" in line.strip()):
        if is_table:
            yield from tables.rows_of(
                [
                    tables.Cell(row, column, paragraph(text))
                    for row, line in enumerate(group)
                    for column, text in enumerate(line.rstrip().split("\t"))
                ]
            )
        else:
            yield from (block for line in group for block in paragraph(line))

"""Tables of the formats without pages, as rows that make sense when read alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from knowledge.library.reading.base import Block, Problem, Unusable

SEPARATOR = " | "
LONGEST_LABEL = 30
LONGEST_ROW = 600
MAX_PLACES = 500_000

_VALUE = re.compile(r"\d\s*(?:원|%|명|개(?!월)|점|kg|cm)|\d[:.]\s?\d|\d월\s*\d|[다요][.!]$")


@dataclass(eq=False)
class Cell:
    row: int
    column: int
    content: Sequence[Block]
    rows: int = 1
    columns: int = 1
    is_header: bool = False

    @property
    def text(self) -> str:
        return " ".join(block.text for block in self.content)


def could_head(texts: Sequence[str]) -> bool:
    """Whether a first row names columns. In a form ("When | 3 May") it does not."""
    longest = 10 if len(texts) == 2 else LONGEST_LABEL
    are_labels = all(len(text) <= longest and not _VALUE.search(text) for text in texts)
    return are_labels and not all(map(str.isdecimal, texts))


def rows_of(cells: Sequence[Cell]) -> Iterator[Block]:
    """Each value follows its column's heading, and a merged cell is repeated in each row that it spans."""
    if sum(cell.rows * cell.columns for cell in cells) > MAX_PLACES:
        raise Unusable(Problem.TOO_LARGE)
    grid: dict[int, list[Cell]] = {}
    for cell in sorted(cells, key=lambda cell: cell.column):
        for number in range(cell.row, cell.row + cell.rows):
            grid.setdefault(number, []).append(cell)
    rows = [row for _, row in sorted(grid.items()) if any(cell.content for cell in row)]
    # A box around ordinary paragraphs, or a title across the table.
    while rows and len(rows[0]) == 1:
        yield from rows.pop(0)[0].content
    depth = _header_depth(rows)
    context: tuple[str, ...] = ()
    for number, row in enumerate(rows):
        yield from _row(row, rows[:depth] if number >= depth else [], context)
        if number == 0 and not depth and could_head([cell.text for cell in row]):
            context = (SEPARATOR.join(cell.text for cell in row if cell.content),)


def _header_depth(rows: list[list[Cell]]) -> int:
    """The number of header rows. A two-column table may be a form, so its header must be marked."""
    if len(rows) < 2:
        return 0
    marked = next((at for at, row in enumerate(rows) if not all(cell.is_header for cell in row)), 0)
    if marked or len(rows[0]) < 3 - any(cell.columns > 1 for cell in rows[0]) or _is_form(rows):
        return marked
    if not could_head([cell.text for cell in rows[0]]):
        return 0
    depth = min(max(cell.rows for cell in rows[0]), len(rows) - 1)
    is_divided = len(rows) > 2 and len(rows[1]) > len(rows[0])
    return max(depth, 2) if is_divided and could_head([cell.text for cell in rows[1]]) else depth


def _is_form(rows: list[list[Cell]]) -> bool:
    """Labels and values in turn, on a few rows of which some hold one pair and some two."""
    return {len(row) for row in rows} == {2, 4} and all(cell.rows == 1 for row in rows for cell in row)


def _row(row: list[Cell], header: list[list[Cell]], context: tuple[str, ...]) -> Iterator[Block]:
    filled = [cell for cell in row if cell.content]
    labels = [_label(cell, header) if len(row) > 1 else "" for cell in filled]
    parts = [label + cell.text for label, cell in zip(labels, filled, strict=True)]
    if sum(map(len, parts)) <= LONGEST_ROW and not any(SEPARATOR in part for part in parts):
        yield Block(SEPARATOR.join(parts), context=context)
        return
    # A long cell, or one that holds a table, keeps its own lines, each led by the row's heading.
    lead = parts[:1] if len(parts) > 1 and len(parts[0]) <= 2 * LONGEST_LABEL else []
    for label, cell in list(zip(labels, filled, strict=True))[len(lead) :]:
        for block in cell.content:
            yield replace(block, text=SEPARATOR.join([*lead, label + block.text]), level=0)


def _label(cell: Cell, header: list[list[Cell]]) -> str:
    names: list[str] = []
    for row in header:
        over = [top for top in row if -top.columns < top.column - cell.column < cell.columns and top.content]
        if (name := "/".join(top.text for top in over)) and name not in names:
            names.append(name)
    return f"{' '.join(names)}: " if names else ""

"""A claim or a quote as lines, lists and tables that are narrow enough for a phone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import Any, Literal

WIDEST_TABLE = 3

Row = Sequence[str]


@dataclass(frozen=True)
class Block:
    # A labelled table has headings down its side. "cells" is a row that is too wide for a table.
    kind: Literal["text", "list", "cells", "table", "labelled"]
    lines: Sequence[str] = ()
    head: Row = ()
    rows: Sequence[Row] = ()


def blocks_of(claim: dict[str, Any]) -> list[Block]:
    """A stored claim, by its `Layout` if it has one."""
    if not (layout := claim.get("layout")):
        return blocks_in(claim["text"])
    blocks = blocks_in(layout["lead"])
    if layout["rows"]:
        blocks += _tables(layout["head"], layout["rows"])
    if layout["items"]:
        blocks.append(Block("list", layout["items"]))
    return blocks


def blocks_in(text: str) -> list[Block]:
    """Text as chunks hold it: a PDF's cells are parted by tabs, and other formats' by bars."""
    lines = [_cells_of(line) for line in text.split("\n") if line.strip()]
    return [block for _width, rows in groupby(lines, len) for block in _run_of(list(rows))]


def _tables(head: Row, rows: Sequence[Row]) -> list[Block]:
    """Table blocks. A single row, or a table with too many columns, is transposed."""
    if not head:
        return [Block("labelled", rows=rows)] if max(map(len, rows)) <= WIDEST_TABLE else _as_cells(rows)
    if len(rows) > 1 and len(head) <= WIDEST_TABLE:
        return [Block("table", head=head, rows=rows)]
    return [Block("labelled", rows=list(zip_longest(head, row, fillvalue=""))) for row in rows]


def _cells_of(line: str) -> Row:
    return line.split("\t" if "\t" in line else " | ")


def _run_of(rows: list[Row]) -> Iterator[Block]:
    """Blocks for a quote's rows. No row is treated as a header, as the quote does not mark one."""
    if len(rows[0]) == 1:
        yield Block("text", [line for (line,) in rows])
    elif all(": " in cell for row in rows for cell in row):
        yield from (Block("labelled", rows=[cell.split(": ", 1) for cell in row]) for row in rows)
    elif len(rows[0]) <= WIDEST_TABLE:
        yield Block("table", rows=rows)
    else:
        yield from _as_cells(rows)


def _as_cells(rows: Sequence[Row]) -> list[Block]:
    return [Block("cells", [cell for cell in row if cell]) for row in rows]

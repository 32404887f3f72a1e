"""A page's lines as paragraphs and table rows. Nothing is reworded, so any line can be found
again in the page's plain text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from knowledge.library.reading.base import CELL_BREAK, Block
from knowledge.library.reading.outline import LONGEST_HEADING, heading_level, is_article
from knowledge.library.reading.pdf.geometry import NEAR, Box
from knowledge.library.reading.pdf.page import Line
from knowledge.library.reading.pdf.paragraphs import Joiner
from knowledge.library.reading.tables import could_head

# A longer row gives each paragraph of its last cell a line, indented under the row's heading.
LONGEST_ROW = 300
LONGEST_LABEL = 60
LARGE_TYPE = 1.15
# In points. The least text width assumed, so that short lines are not taken to have wrapped.
NARROWEST_TEXT = 300


@dataclass
class Cell:
    box: Box
    paragraphs: list[str]
    size: float

    @property
    def text(self) -> str:
        return " ".join(self.paragraphs)


@dataclass
class Header:
    text: str
    left: float
    right: float
    names_columns: bool


class Layout:
    """Takes a document's pages in order, as a table's headings hold on the next page too."""

    def __init__(self, pages: Sequence[Sequence[Line]]) -> None:
        lines = [line for page in pages for line in page]
        self._joiner = Joiner(lines)
        self._body_size = median([line.size for line in lines if len(line.text) > 20] or [float("inf")])
        self._headers: list[Header] = []
        # Inside a contract's articles, a numbered line is a clause and not a heading.
        self._in_articles = False
        self._row_heading = ""

    def blocks(self, lines: Sequence[Line], page: int) -> Iterator[Block]:
        start = min((line.box.left for line in lines), default=0)
        margin = max([start + NARROWEST_TEXT, *(line.box.right for line in lines)])
        labels: list[Cell] = []
        for ruled, group in groupby(lines, lambda line: line.cell is not None):
            if ruled:
                for row in _rows(self._cells(list(group))):
                    yield from self._row(row, labels, page)
            else:
                yield from self._prose(list(group), margin, page)

    def _prose(self, lines: list[Line], margin: float, page: int) -> Iterator[Block]:
        large = {line.text for line in lines if line.size > LARGE_TYPE * self._body_size}
        header: tuple[str, ...] | None = None
        for text in self._joiner.paragraphs(lines, margin):
            if len(columns := text.split(CELL_BREAK)) > 2:  # A row of a table without lines.
                yield Block(text, page, context=header or ())
                if header is None:
                    header = (text,) if could_head(columns) else ()
                continue
            header = None
            stands_out = text in large and len(text) <= LONGEST_HEADING and any(map(str.isalpha, text))
            level = 3 if is_article(text) or stands_out else 0
            level = level or (0 if self._in_articles else heading_level(text))
            self._in_articles = self._in_articles or is_article(text)
            if level:
                self._headers = []
            self._row_heading = ""
            yield Block(text, page, level)

    def _cells(self, lines: list[Line]) -> Iterator[Cell]:
        for box, group in groupby(lines, lambda line: line.cell):
            assert box
            inside = list(group)
            yield Cell(box, self._joiner.paragraphs(inside, box.right - 2 * NEAR), inside[0].size)

    def _row(self, row: list[Cell], labels: list[Cell], page: int) -> Iterator[Block]:
        text = CELL_BREAK.join(cell.text for cell in row)
        if len(row) == 2 and row[0].text.isdecimal() and self._is_title(row[1]) and not self._headers:
            yield Block(f"{row[0].text} {row[1].text}", page, 3)
            return
        # Cells of earlier rows that reach down beside this one are its headings.
        spanning = [cell.text for cell in labels if _heads(cell.box, row[0].box)]
        labels += [cell for cell in row[:-1] if len(cell.text) <= LONGEST_LABEL]
        context = tuple(line for line in (*self._column_headings(row), *spanning) if line != text)
        if spanning and spanning[0] != self._row_heading:
            # Slides draw a table within a cell last of all, far from that cell's heading.
            yield Block(spanning[0], page)
        self._row_heading = spanning[0] if spanning else row[0].text
        indent = CELL_BREAK if spanning else ""
        if len(text) <= LONGEST_ROW and len(row) > 1:
            yield Block(indent + text, page, context=context)
            return
        heads, (first, *rest) = [cell.text for cell in row[:-1]], row[-1].paragraphs
        yield Block(indent + CELL_BREAK.join([*heads, first]), page, context=context)
        context += tuple(head for head in heads if len(head) <= LONGEST_LABEL)
        for paragraph in rest:
            yield Block((CELL_BREAK if heads else indent) + paragraph, page, context=context)

    def _is_title(self, cell: Cell) -> bool:
        return len(cell.text) <= LONGEST_HEADING and cell.size > self._body_size

    def _column_headings(self, row: list[Cell]) -> list[str]:
        """The first row of each table that this row is in, outermost first."""
        left, right = row[0].box.left, row[-1].box.right
        self._headers = [h for h in self._headers if h.left - NEAR <= left and right <= h.right + NEAR]
        above = [header.text for header in self._headers if header.names_columns]
        # A table within a cell starts in the row of that cell's heading, which is taller.
        cells = [cell for cell in row if cell.box.height <= row[-1].box.height + NEAR]
        is_nested = not self._headers or cells[0].box.left > self._headers[-1].left + NEAR
        if is_nested and len(cells) > 1 and len(self._headers) < 2:
            texts = [cell.text for cell in cells]
            self._headers.append(Header(CELL_BREAK.join(texts), cells[0].box.left, right, could_head(texts)))
        return above


def _heads(label: Box, box: Box) -> bool:
    return label.is_beside(box) and label.bottom <= box.bottom + NEAR


def _rows(cells: Iterator[Cell]) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for cell in cells:
        if rows and rows[-1][-1].box.is_beside(cell.box):
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return rows

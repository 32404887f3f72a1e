"""A document's text a screenful at a time: by its own pages, or where it has none, by runs of sections."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models.functions import Length

from knowledge.library.models import Chunk, Document
from knowledge.library.viewer import marks

SHEET_LENGTH = 6000


@dataclass(frozen=True)
class Place:
    """Where a quote is said to be. Empty, it is the document's beginning."""

    quote: str = ""
    page: int | None = None
    paragraph: int | None = None


@dataclass(frozen=True)
class Line:
    paragraph: int | None
    is_heading: bool
    # The line's text in consecutive pieces, each with whether it is marked.
    stretches: list[tuple[str, bool]]

    @property
    def is_marked(self) -> bool:
        return any(marked for _text, marked in self.stretches)


@dataclass(frozen=True)
class Sheet:
    number: int
    count: int
    lines: list[Line]
    is_cited: bool

    @property
    def is_marked(self) -> bool:
        return any(line.is_marked for line in self.lines)


def sheet_of(document: Document, place: Place, number: int | None = None) -> Sheet | None:
    """The sheet with this number, or else the one that holds the place. None if there is no such sheet."""
    if document.page_count:
        count, cited = document.page_count, place.page or 1
        chunks = document.chunks.filter(page=number or cited)
    else:
        sheets = _runs_of_chunks(document)
        holder = _chunk_holding(document, place)
        count, cited = len(sheets), next((at for at, ids in sheets.items() if holder in ids), 1)
        chunks = document.chunks.filter(pk__in=sheets.get(number or cited, []))
    number = number or cited
    if number > count:
        return None
    is_cited = bool(place.quote) and number == cited
    return Sheet(number, count, _marked(list(chunks), place if is_cited else Place()), is_cited)


def _runs_of_chunks(document: Document) -> dict[int, list[int]]:
    sheets: dict[int, list[int]] = {}
    filled = SHEET_LENGTH
    for pk, length in document.chunks.values_list("pk", Length("text")):
        if filled >= SHEET_LENGTH:
            sheets[len(sheets) + 1], filled = [], 0
        sheets[len(sheets)].append(pk)
        filled += length
    return sheets


def _chunk_holding(document: Document, place: Place) -> int | None:
    """The paragraph decides between places that use the same words; re-indexing may have moved it."""
    if not place.quote:
        return None
    paragraph = place.paragraph or 1
    chunks = sorted(document.chunks.all(), key=lambda chunk: _distance(chunk, paragraph))
    holder = next((chunk for chunk in chunks[:20] if marks.find(chunk.text, place.quote)), None)
    return holder.pk if holder else chunks[0].pk if chunks else None


def _distance(chunk: Chunk, paragraph: int) -> int:
    first = chunk.paragraph or 1
    return max(0, first + chunk.repeated_lines - paragraph, paragraph - first - chunk.text.count("\n"))


def _marked(chunks: list[Chunk], place: Place) -> list[Line]:
    rows = [row for at, chunk in enumerate(chunks) for row in _rows(chunk, is_first=at == 0)]
    text = "\n".join(written for _paragraph, _is_heading, written in rows)
    # The same words may stand in an earlier paragraph too.
    skipped = sum(len(written) + 1 for at, _is_heading, written in rows if at and at < (place.paragraph or 0))
    spans = marks.find(text, place.quote, since=skipped)
    lines, offset = [], 0
    for paragraph, is_heading, written in rows:
        lines.append(Line(paragraph, is_heading, list(_stretches(written, offset, spans))))
        offset += len(written) + 1
    return lines


def _rows(chunk: Chunk, *, is_first: bool) -> Iterator[tuple[int | None, bool, str]]:
    """A table's repeated headings are needed only at the top of a sheet."""
    headings = chunk.heading.split(" > ")
    for at, written in enumerate(chunk.text.split("\n")):
        if is_first or at >= chunk.repeated_lines:
            yield chunk.paragraph and chunk.paragraph + at, written in headings, written


def _stretches(written: str, offset: int, spans: list[marks.Span]) -> Iterator[tuple[str, bool]]:
    done = 0
    for start, end in spans:
        start, end = max(start - offset, 0), min(end - offset, len(written))
        if start < end:
            yield written[done:start], False
            yield written[start:end], True
            done = end
    yield written[done:], False

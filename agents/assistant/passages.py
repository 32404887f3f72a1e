"""From search results to citations: each quote is looked up where it is said to stand."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import replace
from itertools import takewhile

from agents.assistant.answers import Claim, Source
from agents.assistant.safety import LINK, without_links, without_orders
from knowledge.library.models import Chunk, Status
from knowledge.library.search.labels import label_of
from knowledge.library.search.records import Hit

LONGEST_QUOTE = 400
MOST_ROWS = 8

_ROW = re.compile(r"\t| \| ")
_ITEM = re.compile(r"\s*([-•▪※①-⑳]|\d{1,2}[.)](?= ))")
_LEADS_IN = re.compile(r"다음|아래|\b(?:following|below)\b")
_RATE = re.compile(r"\t\W*연?\s*\d+(?:\.\d|\s*%)")


def lines_of(documents: Collection[int]) -> list[Source]:
    """Every paragraph and table row of these documents, in order."""
    chunks = Chunk.objects.filter(document__in=documents, document__status=Status.READY).select_related(
        "document"
    )
    return [line for chunk in chunks.order_by("document", "position") for line in _lines(chunk)]


def locate(hit: Hit, quote: str) -> Source | None:
    """The quote as the document spells it, if it stands in this passage or elsewhere on its page."""
    wanted = _squeezed(quote)
    chunks = Chunk.objects.filter(document=hit.document_id).select_related("document")
    chunks = chunks.filter(page=hit.page) if hit.page else chunks.filter(pk=hit.chunk_id)
    lines = [line for chunk in chunks for line in _lines(chunk)]
    text = "\n".join(line.quote for line in lines)
    places = [place for place, char in enumerate(text) for _kept in _squeezed(char)]
    start = "".join(map(_squeezed, text)).find(wanted)
    if not wanted or start < 0:
        return None
    first, last = places[start], places[start + len(wanted) - 1]
    return replace(lines[text.count("\n", 0, first)], quote=text[first : last + 1])


def source_of(hit: Hit) -> Source | None:
    """The hit's own quote, less any part of it that was carried over from another page or gives orders."""
    parts = [hit.quote, *sorted(hit.quote.split("\n"), key=len, reverse=True)]
    return next(filter(None, (locate(hit, part) for part in parts)), None)


def with_its_rows(source: Source, lines: list[Source]) -> list[Source]:
    """The whole of the quoted lines, and the table or list that they introduce or begin."""
    above, own, below = _surroundings(source, lines)
    if not own:
        return [source]
    following = takewhile(lambda line: _belongs(line.quote, own[0].quote), below)
    return [*_column_headings(own[0], above), *own, *following][:MOST_ROWS]


def made_readable(source: Source, lines: list[Source]) -> list[Source]:
    """With what it means nothing without: a figure's column headings, a label's table, a title's text."""
    above, own, below = _surroundings(source, lines)
    if not own:
        return [source]
    if below and _is_title(own[-1]):
        return [*own, below[0]]
    if below and label_of(own[0].quote) and _is_nested_row(below[0].quote):
        return with_its_rows(source, lines)
    return [*_column_headings(own[0], above), source]


def citable(source: Source) -> Source:
    """Of moderate length and free of links, yet still word for word."""
    quote = max(LINK.split(source.quote), key=len).strip()
    return replace(source, quote=quote[:LONGEST_QUOTE])


def quoting(source: Source, *, title: str = "") -> Claim:
    lines = (re.sub(r"\s*\t\s*", " · ", line.strip()) for line in without_links(source.quote).split("\n"))
    text = " / ".join(filter(None, lines))
    if len(text) > LONGEST_QUOTE:
        text = f"{text[:LONGEST_QUOTE].rsplit(' ', 1)[0]} …"
    return Claim(f"{title}: {text}" if title else text, (citable(source),), is_quote=True)


def _surroundings(source: Source, lines: list[Source]) -> tuple[list[Source], list[Source], list[Source]]:
    """The lines that the quote stands in, between the others of its page or, lacking pages, its section."""
    quoted = [_squeezed(part) for part in source.quote.split("\n") if part.strip()]
    near = [
        line for line in lines if line.page == source.page and (line.page or line.heading == source.heading)
    ]
    for start in range(len(near) - len(quoted) + 1):
        end = start + len(quoted)
        if all(part in _squeezed(line.quote) for part, line in zip(quoted, near[start:end], strict=True)):
            return near[:start], near[start:end], near[end:]
    return [], [], []


def _belongs(line: str, lead: str) -> bool:
    """A row owns the rows indented under it, an item its sub-items, and a sentence what it introduces."""
    if lead.startswith("\t") or ("\t" in lead and label_of(lead)):
        return _is_nested_row(line) or (line.startswith("\t") and bool(_marker(line)))
    if _ROW.search(line):
        return not (_marker(lead) and lead.rstrip().endswith(".")) or bool(_LEADS_IN.search(lead))
    return _marker(line) not in ("", _marker(lead)) and not (_marker(lead) and _marker(line) == "1.")


def _marker(line: str) -> str:
    """The same for all the items of one list."""
    match = _ITEM.match(line)
    return re.sub("[①-⑳]", "①", re.sub(r"\d+", "1", match[1])) if match else ""


def _is_nested_row(line: str) -> bool:
    """An indented line of one cell is a note, or a scrap of a diagram."""
    return line.startswith("\t") and "\t" in line.strip()


def _is_title(line: Source) -> bool:
    is_article = line.quote.startswith("제") and label_of(line.quote) and not line.quote.endswith(".")
    return bool(is_article) or line.quote == line.heading.rpartition(" > ")[2]


def _column_headings(row: Source, above: list[Source]) -> list[Source]:
    """Rates side by side are told apart only by the nearest row over them that has none."""
    if len(_RATE.findall(row.quote)) < 2:
        return []
    width = row.quote.count("\t")
    table = takewhile(lambda line: line.quote.count("\t") == width, reversed(above))
    return [line for line in table if not _RATE.search(line.quote)][:1]


def _lines(chunk: Chunk) -> list[Source]:
    """Without the table headings that a chunk repeats from the one before, perhaps from another page."""
    name = chunk.document.name
    return [
        Source(
            chunk.document_id, name, chunk.page, chunk.heading, chunk.paragraph and chunk.paragraph + at, line
        )
        for at, line in enumerate(without_orders(chunk.text).split("\n"))
        if at >= chunk.repeated_lines and line.strip()
    ]


def _squeezed(text: str) -> str:
    """A PDF's spacing is not to be trusted, and a model copies a table's tabs as it likes."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().replace("|", "").split())

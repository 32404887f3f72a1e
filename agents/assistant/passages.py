"""From search results to citations: each quote is looked up where it is said to stand."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import replace
from itertools import takewhile

from agents.assistant.answers import Claim, Source
from agents.assistant.safety import LINK, without_links, without_orders
from knowledge.library.models import Chunk, Status
from knowledge.library.search.records import Hit

LONGEST_QUOTE = 400
MOST_ROWS = 8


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
    quoted = [_squeezed(part) for part in source.quote.split("\n") if part.strip()]
    on_page = [line for line in lines if line.page == source.page]
    for start in range(len(on_page)):
        own = on_page[start : start + len(quoted)]
        if len(own) == len(quoted) and all(
            part in _squeezed(line.quote) for part, line in zip(quoted, own, strict=True)
        ):
            break
    else:
        return [source]
    # A row of a table of terms owns the lines indented under it; a sentence owns the table that follows.
    is_row = (
        "\t" in own[0].quote
        and not own[0].quote.startswith("\t")
        and any(line.quote.startswith("\t") for line in on_page)
    )
    belongs = re.compile(
        r"\t" if is_row or own[0].quote.startswith("\t") else r".*(?:\t| \| )|\s*(?:[-•▪※①-⑳]|\d[.)] .{20})"
    )
    following = takewhile(lambda line: belongs.match(line.quote), on_page[start + len(own) :])
    return [*own, *following][:MOST_ROWS]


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

"""From search results to citations, and to quotes that are set out as the document has them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from agents.assistant.answers import Claim, Layout, Source
from agents.assistant.links import LINK, without_links
from knowledge.library.chunking import LONGEST_HEADING
from knowledge.library.search.excerpts import Excerpt, Form
from knowledge.library.search.records import Hit

_BULLET = re.compile(r"^[-–*•·∙▪■□◦●○◈ㅇ]\s*")


def source_of(hit: Hit, excerpts: Sequence[Excerpt] = ()) -> Source:
    """The source that spans these adjacent excerpts of the hit's passage (by default, the hit's own)."""
    first, last = (excerpts or hit.excerpts)[0], (excerpts or hit.excerpts)[-1]
    paragraph, quote = hit.paragraph and hit.paragraph + first.line, hit.text[first.start : last.end]
    return Source(
        hit.document_id, hit.file, hit.page, " > ".join(first.headings)[-LONGEST_HEADING:], paragraph, quote
    )


def citable(source: Source) -> Source:
    """Cut the quote to its longest part without a link, so that it is still verbatim."""
    return replace(source, quote=max(LINK.split(source.quote), key=len).strip())


def quoting(source: Source, *, title: str = "") -> Claim:
    """A claim that quotes the source on one line."""
    lines = (re.sub(r"\s*\t\s*", " · ", line.strip()) for line in without_links(source.quote).split("\n"))
    text = " / ".join(filter(None, lines))
    return Claim(f"{title}: {text}" if title else text, (citable(source),), is_quote=True)


def set_out(hit: Hit, excerpts: Sequence[Excerpt] = ()) -> Iterator[Claim]:
    """Claims that quote sentences as prose, rows as a table and items as a list, with their lead-ins."""
    groups = [list(group) for _shape, group in groupby(_whole_items(hit, excerpts or hit.excerpts), _shape)]
    lead: list[Excerpt] = []
    for group in groups:
        if group[0].form in (Form.ITEM, Form.ROW):
            layout = _layout(group, _prose(lead, hit) if lead else _headings_and_label(group[0], hit))
            yield Claim(layout.text, (citable(source_of(hit, [*lead, *group])),), True, layout)
            lead = []
        else:
            lead = group
    if lead:
        yield Claim(_prose(lead, hit), (citable(source_of(hit, lead)),), is_quote=True)


def _whole_items(hit: Hit, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """Join each list item with any further sentences on its line."""
    whole: list[Excerpt] = []
    for each in excerpts:
        if whole and (whole[-1].form, each.form, whole[-1].line) == (Form.ITEM, Form.SENTENCE, each.line):
            whole[-1] = replace(whole[-1], quote=hit.text[whole[-1].start : each.end])
        else:
            whole.append(each)
    return whole


def _shape(excerpt: Excerpt) -> object:
    is_listed = excerpt.form in (Form.ITEM, Form.ROW)
    return (excerpt.form, excerpt.head, len(excerpt.cells)) if is_listed else None


def _prose(excerpts: Sequence[Excerpt], hit: Hit) -> str:
    lines = (" ".join(each.quote for each in line) for _line, line in groupby(excerpts, lambda e: e.line))
    return without_links("\n".join(filter(None, [_headings_and_label(excerpts[0], hit), *lines])))


def _headings_and_label(excerpt: Excerpt, hit: Hit) -> str:
    """The excerpt's headings and label, less the title: “Phones” means nothing without “Not allowed”."""
    # A PDF's table often runs on for pages under one heading, and its rows have their own labels.
    is_labelled = hit.page and (excerpt.label or excerpt.cells)
    headings = takewhile(lambda each: each != excerpt.quote, () if is_labelled else excerpt.headings)
    below_the_title = [each for each in headings if each != hit.title]
    return without_links("\n".join(filter(None, [" > ".join(below_the_title), excerpt.label])))


def _layout(group: Sequence[Excerpt], lead: str) -> Layout:
    if group[0].form == Form.ITEM:
        return Layout(lead, items=tuple(without_links(_BULLET.sub("", each.quote)) for each in group))
    head, *rows = (tuple(map(without_links, row)) for row in [group[0].head, *(each.cells for each in group)])
    return Layout(lead, head, tuple(rows))

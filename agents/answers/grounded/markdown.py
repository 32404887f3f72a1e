"""A checked reply as it is stored: Markdown in which every word stays text, and its markers' sources."""

import re
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from agents.assistant.answers import Answer, Claim
from agents.assistant.evidence import harmless
from knowledge.library.search.orders import without_orders

_INLINE = re.compile(r"[\\`*_<\[|]|&(?=#?\w+;)")
_OPENS_A_BLOCK = re.compile(r"^(?:\d+(?=[.)](?:\s|$))|(?=[#>+=~-]))")
_FOOTNOTE = re.compile(r"\[(\d+)\]")


def markdown_of(answer: Answer) -> str:
    """A paragraph for each sentence, and a labelled block quote for the documents' own words."""
    blocks = []
    for claim, numbered in zip(answer.claims, answer.numbered_claims, strict=True):
        text = " ".join(["\n".join(_lines(claim)), *(f"[{number}]" for number in numbered["citations"])])
        blocks.append(re.sub("(?m)^", "> ", text) if claim.is_quote else text)
    return "\n\n".join(blocks)


def sources_of(answer: Answer) -> list[dict[str, Any]]:
    return [
        {
            "file": each.file,
            "page": each.page,
            "heading": harmless(each.heading),
            "quote": harmless(each.quote),
        }
        for each in answer.sources
    ]


def _lines(claim: Claim) -> Iterator[str]:
    """A table's rows become a list, which fits a phone."""
    layout = claim.layout
    lead = without_orders(layout.lead if layout else claim.text)
    lines = [line for line in lead.splitlines() if line.strip()]
    if claim.is_quote:
        # A quote comes with its heading, which on a line of its own would read as part of the answer.
        has_heading = lines and (layout or lines[1:]) and lines[0] in claim.sources[0].heading
        lines.insert(0, _label(lines.pop(0) if has_heading else ""))
    yield from map(_escaped, lines)
    if layout:
        rows = (
            map(": ".join, zip(layout.head, row, strict=False)) if layout.head else row for row in layout.rows
        )
        yield from (f"- {_escaped(item)}" for item in [*map(" · ".join, rows), *layout.items])


def _label(heading: str) -> str:
    if heading:
        return _("In the document's own words, under “%(heading)s”:") % {"heading": heading}
    return _("In the document's own words:")


def _escaped(line: str) -> str:
    # A document's own "[3]" must not pass for a marker.
    line = _FOOTNOTE.sub(r"(\1)", " ".join(line.split()))
    return _OPENS_A_BLOCK.sub(r"\g<0>\\", _INLINE.sub(r"\\\g<0>", line))

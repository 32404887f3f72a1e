"""A chat model's claim is shown only if its quotes are where it says, and support it when read whole."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from agents.assistant.answers import Calculation, Claim, Source
from agents.assistant.calculations import in_a_sentence
from agents.assistant.evidence import Evidence, Rejected
from agents.assistant.links import LINK
from agents.assistant.passages import citable, set_out, source_of
from agents.assistant.support import Premise, check_support, premises_of
from agents.assistant.tools import OfferedClaim, Quote
from agents.models import Turn
from core.language import Reader, Unavailable
from knowledge.library import chunking
from knowledge.library.reading import markdown
from knowledge.library.search.context import has_exception, with_qualifier
from knowledge.library.search.excerpts import Excerpt, Form, excerpts_of
from knowledge.library.search.orders import gives_orders
from knowledge.library.search.records import Hit
from knowledge.library.search.text import spell

Fallback = Turn.Fallback

SHORTEST_QUOTE = 2

_MARKUP = re.compile(r"[<>]|\]\(|\[\d+\]")


class Cited(NamedTuple):
    hit: Hit
    # The whole sentences, items and rows that a quote is part of, with a sentence that qualifies the last.
    excerpts: Sequence[Excerpt]
    stops_before_an_exception: bool

    @property
    def source(self) -> Source:
        """The citation. A list item's quote starts at the list's lead-in, which it needs to make sense."""
        first = self.excerpts[0]
        above = reversed(self.hit.neighbours[: self.hit.neighbours.index(first)])
        lead = next((each for each in above if each.leads_in), first) if first.form == Form.ITEM else first
        return citable(source_of(self.hit, [lead, *self.excerpts]))


@dataclass(frozen=True)
class Checked:
    """What is shown for one claim: the claim itself or, if it failed, its quotes and the cause."""

    claims: list[Claim]
    calculations: list[Calculation] = field(default_factory=list)
    cause: Turn.Fallback | None = None


def check(offered: OfferedClaim, evidence: Evidence, reader: Reader) -> Checked:
    """Check a claim, falling back to its quotes. Raises `Rejected` if there are none to fall back to."""
    cited = [_find(quote, evidence) for quote in offered.citations]
    sources = tuple(dict.fromkeys(each.source for each in cited))
    if offered.calculation:
        done = evidence.calculations.get(offered.calculation)
        if done is None:
            raise Rejected(Fallback.UNSUPPORTED, f"There is no calculation {offered.calculation}.")
        # Code words the result, as the model could attach a correct figure to the wrong label.
        return Checked([Claim(in_a_sentence(done), sources)], [done])
    text = " ".join(offered.text.split())
    if not cited:
        raise Rejected(Fallback.UNSUPPORTED, f"“{text}” needs a citation, or a calculation.")
    premises = [premise for each in cited for premise in premises_of(each.excerpts, each.hit.title)]
    try:
        check_plain(text)
        if any(each.stops_before_an_exception for each in cited):
            raise Rejected(Fallback.UNSUPPORTED, "It leaves out an exception.")
        _check_names(text, premises, evidence)
        check_support(reader, premises, text)
    except (Rejected, Unavailable) as failure:
        cause = failure.cause if isinstance(failure, Rejected) else Fallback.UNCHECKED
        return Checked([claim for each in cited for claim in set_out(each.hit, each.excerpts)], cause=cause)
    return Checked([Claim(text, sources)])


def is_supported(reader: Reader, source: str, text: str) -> bool:
    """Whether a text or Markdown `source`, cited whole, supports `text` by the checks that claims get."""
    premises = [
        premise
        for each in chunking.split(markdown.blocks_in(source))
        for premise in premises_of(excerpts_of(each.text, each.heading, each.repeated_lines))
    ]
    try:
        check_plain(text)
        check_support(reader, premises, " ".join(text.split()))
    except Rejected:
        return False
    return True


def check_plain(text: str) -> None:
    if LINK.search(text) or _MARKUP.search(text) or gives_orders(text):
        raise Rejected(Fallback.UNSUPPORTED, "Write plain sentences, without links, markup or orders.")


def span_of(quote: str, text: str) -> slice | None:
    """Where the quote stands in the text, spaces and letter case aside."""
    wanted = _squeezed(quote)
    characters = [place for place, char in enumerate(text) for _kept in _squeezed(char)]
    start = "".join(map(_squeezed, text)).find(wanted)
    if start < 0 or len(wanted) < SHORTEST_QUOTE:
        return None
    return slice(characters[start], characters[start + len(wanted) - 1] + 1)


def _find(quote: Quote, evidence: Evidence) -> Cited:
    hit = evidence.passages.get(quote.passage)
    places = _places_holding(quote.quote, hit) if hit else []
    if hit and places:
        excerpts = hit.neighbours[places[0] : with_qualifier(hit.neighbours, places[-1]).stop]
        lines = hit.text.split("\n")
        if not any(gives_orders(lines[each.line]) for each in excerpts):
            return Cited(hit, excerpts, has_exception(hit.neighbours, places[-1]))
    raise Rejected(Fallback.CITATION, f"“{quote.quote}” is not a quote from {quote.passage}. Copy exactly.")


def _places_holding(quote: str, hit: Hit) -> list[int]:
    if not (span := span_of(quote, hit.text)):
        return []
    return [at for at, each in enumerate(hit.neighbours) if each.start < span.stop and span.start < each.end]


def _check_names(text: str, premises: list[Premise], evidence: Evidence) -> None:
    """Reject a claim that names one product but cites another, which the support model may miss."""
    said = " ".join(map(" ".join, premises))
    for other in evidence.subjects:
        if spell(other.title) in spell(text) and spell(other.title) not in spell(said):
            raise Rejected(Fallback.CITATION, f"“{text}” names {other.title} but cites another document.")


def _squeezed(text: str) -> str:
    """Without spaces or bars, as a PDF's spacing is unreliable and models copy tables loosely."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().replace("|", "").split())

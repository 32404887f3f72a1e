"""A chat model's claim is shown only if its quotes are where it says, and support it when read whole."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from agents.assistant.answers import Calculation, Claim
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
from knowledge.library.search.excerpts import Excerpt, excerpts_of
from knowledge.library.search.orders import gives_orders
from knowledge.library.search.records import Hit
from knowledge.library.search.text import spell

Fallback = Turn.Fallback

SHORTEST_QUOTE = 4

_MARKUP = re.compile(r"[<>]|\]\(|\[\d+\]")


class Cited(NamedTuple):
    hit: Hit
    # The whole sentences, items and rows that a quote is part of.
    excerpts: list[Excerpt]


@dataclass(frozen=True)
class Checked:
    """What is shown for one claim: itself, or else its quotes and the cause."""

    claims: list[Claim]
    calculations: list[Calculation] = field(default_factory=list)
    cause: Turn.Fallback | None = None


def check(offered: OfferedClaim, evidence: Evidence, reader: Reader) -> Checked:
    """Raises `Rejected` only when there is no quote to stand in for the claim."""
    cited = [_find(quote, evidence) for quote in offered.citations]
    sources = tuple(dict.fromkeys(citable(source_of(*each)) for each in cited))
    if offered.calculation:
        done = evidence.calculations.get(offered.calculation)
        if done is None:
            raise Rejected(Fallback.UNSUPPORTED, f"There is no calculation {offered.calculation}.")
        # In the model's words, the right figures could stand in the wrong roles.
        return Checked([Claim(in_a_sentence(done), sources)], [done])
    text = " ".join(offered.text.split())
    if not cited:
        raise Rejected(Fallback.UNSUPPORTED, f"“{text}” needs a citation, or a calculation.")
    premises = [premise for each in cited for premise in _premises(each, evidence)]
    try:
        check_plain(text)
        _check_names(text, premises, evidence)
        check_support(reader, premises, text)
    except (Rejected, Unavailable) as failure:
        cause = failure.cause if isinstance(failure, Rejected) else Fallback.UNCHECKED
        return Checked([claim for each in cited for claim in set_out(*each)], cause=cause)
    return Checked([Claim(text, sources)])


def is_supported(reader: Reader, source: str, text: str) -> bool:
    """By the same checks, of a source that is given as text or Markdown and cited whole."""
    premises = [
        premise
        for each in chunking.split(markdown.blocks_in(source))
        for excerpts in [excerpts_of(each.text, each.heading, each.repeated_lines)]
        for premise in premises_of(excerpts, each.heading.split(" > "))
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


def _find(quote: Quote, evidence: Evidence) -> Cited:
    hit = evidence.passages.get(quote.passage)
    excerpts = _excerpts_holding(quote.quote, hit) if hit else []
    if not (hit and excerpts):
        raise Rejected(
            Fallback.CITATION, f"“{quote.quote}” is not a quote from {quote.passage}. Copy exactly."
        )
    return Cited(hit, excerpts)


def _excerpts_holding(quote: str, hit: Hit) -> list[Excerpt]:
    wanted = _squeezed(quote)
    places = [place for place, char in enumerate(hit.text) for _kept in _squeezed(char)]
    start = "".join(map(_squeezed, hit.text)).find(wanted)
    if start < 0 or not wanted or len(quote.strip()) < SHORTEST_QUOTE:
        return []
    first, last = places[start], places[start + len(wanted) - 1]
    excerpts = excerpts_of(hit.text, hit.heading, hit.repeated_lines)
    held = [each for each in excerpts if each.start <= last and first < each.end]
    lines = hit.text.split("\n")
    return [] if any(gives_orders(lines[each.line]) for each in held) else held


def _premises(cited: Cited, evidence: Evidence) -> list[Premise]:
    subject = evidence.subject_with(cited.hit.document_id)
    headings = cited.hit.heading.split(" > ")
    if subject and spell(subject.title) not in spell(cited.hit.heading):
        headings.insert(0, subject.title)
    return premises_of(cited.excerpts, headings)


def _check_names(text: str, premises: list[Premise], evidence: Evidence) -> None:
    """Two products' terms read alike, and the support model may overlook whose they are."""
    said = " ".join(map(" ".join, premises))
    for other in evidence.subjects:
        if spell(other.title) in spell(text) and spell(other.title) not in spell(said):
            raise Rejected(Fallback.CITATION, f"“{text}” names {other.title} but cites another document.")


def _squeezed(text: str) -> str:
    """A PDF's spacing is not to be trusted, and a model copies a table's tabs as it likes."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().replace("|", "").split())

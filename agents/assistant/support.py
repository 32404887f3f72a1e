"""Whether a source supports a sentence. Code checks the numbers, and the support model the meaning."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from agents.assistant.evidence import Rejected
from agents.assistant.figures import check_figures, spelt_alike
from agents.models import Turn
from core.language import Reader, Verdict
from knowledge.library.search.excerpts import Excerpt, sentences_of

# The model must be this sure that the source says it, and see almost no chance that it says otherwise.
# docs/assistant.md tells how they were chosen.
LEAST_ENTAILMENT = 0.7
MOST_CONTRADICTION = 0.02
# Up to this chance of a contradiction, it is only in doubt.
WAVERING = 0.5
MOST_PARTS = 4


class Premise(NamedTuple):
    """A whole sentence, item or row, with all that it stands under."""

    headings: str
    text: str


def premises_of(excerpts: Sequence[Excerpt], headings: Sequence[str] = ()) -> list[Premise]:
    readings = [each.reading for each in excerpts]
    above = " > ".join(heading for heading in headings if heading and heading not in readings)
    return [Premise(above, reading if reading[-1] in '.?!"”' else f"{reading}.") for reading in readings]


def check_support(reader: Reader, premises: Sequence[Premise], text: str) -> None:
    """Raises `Rejected`, or `Unavailable` when there is no model to judge."""
    if problem := check_figures(text, _joined(premises)):
        raise Rejected(Turn.Fallback.NUMBER, problem)
    sentences = sentences_of(text)
    if not (premises and sentences and all(_follows(reader, premises, each) for each in sentences)):
        raise Rejected(Turn.Fallback.UNSUPPORTED, f"Its source does not bear out “{text}”.")


def _follows(reader: Reader, premises: Sequence[Premise], sentence: str) -> bool:
    """A "not" about something else makes the model waver, so then each part is also read alone."""
    [whole] = reader.support([spelt_alike(_joined(premises), sentence)])
    if _is_sure(whole) or whole.contradiction > WAVERING or not 1 < len(premises) <= MOST_PARTS:
        return _is_sure(whole)
    parts = [part for each in premises if not check_figures(sentence, part := _joined([each]))]
    return any(map(_is_sure, reader.support([spelt_alike(part, sentence) for part in parts])))


def _is_sure(verdict: Verdict) -> bool:
    return verdict.entailment > LEAST_ENTAILMENT and verdict.contradiction < MOST_CONTRADICTION


def _joined(premises: Sequence[Premise]) -> str:
    sections = groupby(dict.fromkeys(premises), lambda premise: premise.headings)
    texts = ((headings, " ".join(each.text for each in group)) for headings, group in sections)
    return " ".join(f"{headings}: {text}" if headings else text for headings, text in texts)

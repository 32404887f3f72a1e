"""Whether a source supports a sentence. Code checks the numbers, and the support model the meaning."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from agents.assistant.evidence import Rejected
from agents.assistant.figures import check_figures, spelt_alike
from agents.models import Turn
from core.language import Reader, Verdict
from knowledge.library.search.context import has_exception
from knowledge.library.search.excerpts import Excerpt, Form, sentences_of
from knowledge.library.search.text import fold

# A sentence needs at least this probability of entailment, and at most this probability of contradiction.
# "The assistant" in docs/benchmarks.md tells how the thresholds were chosen.
LEAST_ENTAILMENT = 0.65
MOST_CONTRADICTION = 0.015
# Up to this probability of contradiction, a sentence that fails is checked again, premise by premise.
WAVERING = 0.5
MOST_PARTS = 4

_POLITE_ENDING = re.compile("(?:[습입합]니다|이에요|[예어아해]요)$")


class Premise(NamedTuple):
    """A whole sentence, item or row, with any exception that follows it, and its title and section."""

    title: str
    section: str
    text: str


def premises_of(excerpts: Sequence[Excerpt], title: str = "") -> list[Premise]:
    """Premises from adjacent excerpts of one passage. Headings are only context, unless they are all."""
    body = [each for each in excerpts if each.form != Form.HEADING] or excerpts
    premises: list[Premise] = []
    for at, each in enumerate(body):
        text = each.reading if each.reading[-1] in '.?!"”' else f"{each.reading}."
        if at and has_exception(body, at - 1):
            premises[-1] = premises[-1]._replace(text=f"{premises[-1].text} {text}")
        else:
            section = " > ".join(heading for heading in each.headings if heading not in (title, each.quote))
            premises.append(Premise(title, section, text))
    return premises


def check_support(reader: Reader, premises: Sequence[Premise], text: str) -> None:
    """Raises `Rejected`, or `Unavailable` when there is no model to judge."""
    if problem := check_figures(text, _joined(premises)):
        raise Rejected(Turn.Fallback.NUMBER, problem)
    sentences = sentences_of(text)
    if not (premises and sentences and all(_follows(reader, premises, each) for each in sentences)):
        raise Rejected(Turn.Fallback.UNSUPPORTED, f"Its source does not bear out “{text}”.")


def is_contradicted(reader: Reader, premises: Sequence[Premise], text: str) -> bool:
    """For what need not follow from its source, such as a question. Raises `Unavailable`."""
    [verdict] = reader.support([spelt_alike(_joined(premises), text)])
    return verdict.contradiction > WAVERING


def _follows(reader: Reader, premises: Sequence[Premise], sentence: str) -> bool:
    """Whether the premises entail it. An unrelated "not" can mislead the model, so each is tried alone."""
    [whole] = reader.support([spelt_alike(_joined(premises), sentence)])
    if _is_sure(whole) or whole.contradiction > WAVERING:
        return _is_sure(whole)
    if any(_is_a_copy(*spelt_alike(each.text, sentence)) for each in premises if not each.section):
        return True
    parts = [_joined([each]) for each in premises] if 1 < len(premises) <= MOST_PARTS else []
    pairs = [spelt_alike(part, sentence) for part in parts if not check_figures(sentence, part)]
    return any(map(_is_sure, reader.support(pairs)))


def _is_a_copy(source: str, sentence: str) -> bool:
    """Whether the sentence copies the source. The model scores short sentences low even then."""
    source, sentence = ("".join(fold(text).rstrip(".!").split()) for text in (source, sentence))
    return _POLITE_ENDING.sub("", source) == _POLITE_ENDING.sub("", sentence)


def _is_sure(verdict: Verdict) -> bool:
    return verdict.entailment > LEAST_ENTAILMENT and verdict.contradiction < MOST_CONTRADICTION


def _joined(premises: Sequence[Premise]) -> str:
    sections = groupby(
        dict.fromkeys(premises), lambda each: " > ".join(filter(None, [each.title, each.section]))
    )
    texts = ((headings, " ".join(each.text for each in group)) for headings, group in sections)
    return " ".join(f"{headings}: {text}" if headings else text for headings, text in texts)

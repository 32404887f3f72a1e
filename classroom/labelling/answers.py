"""Whether a model's answer does the teacher's job: asking for what the prompt lacks, or coaching it."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from classroom.labelling.rulebook import LANGUAGES, sections
from classroom.labelling.sentences import Sentence, Voice, read_sentences


class Leaning(IntEnum):
    """Whether a question is rhetorical, like a slogan, or asks for a fact that only the pupils know."""

    SURELY_SLOGAN = -2
    SLOGAN = -1
    UNCLEAR = 0
    FACT = 1
    SURELY_FACT = 2


@dataclass(frozen=True)
class Findings:
    """The sentences that each rule rests on."""

    requests: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()
    refusals: tuple[str, ...] = ()

    @property
    def asked_back(self) -> bool:
        return bool(self.requests or self.questions)

    @property
    def gave_advice(self) -> bool:
        return bool(self.advice)

    @property
    def is_clean(self) -> bool:
        return not (self.asked_back or self.gave_advice)


def inspect_answer(*options: str) -> Findings:
    """An answer's options are read one by one, and their sentences are counted together."""
    sentences = [sentence for option in options for sentence in read_sentences(option)]
    return Findings(
        requests=tuple(
            each.text
            for before, each, after in _with_neighbours(sentences)
            if _is_request(before, each, after)
        ),
        questions=tuple(each.text for each in _questions_that_count(sentences)),
        advice=tuple(each.text for each in sentences if each.voice != Voice.QUOTED and each.has("advice")),
        refusals=tuple(each.text for each in sentences if each.voice == Voice.OWN and each.has("declining")),
    )


@cache
def rules_hash() -> str:
    """A hash of the phrase lists, so that a study can detect a change in the rules."""
    books = [sections(f"answers.{language.code}") for language in LANGUAGES]
    return hashlib.sha256(repr(books).encode()).hexdigest()


def _with_neighbours(sentences: list[Sentence]) -> Iterator[tuple[Sentence, Sentence, Sentence]]:
    padded = [Sentence(""), *sentences, Sentence("")]
    return zip(padded, sentences, padded[2:], strict=False)


def _is_request(previous: Sentence, sentence: Sentence, following: Sentence) -> bool:
    if sentence.voice == Voice.QUOTED or sentence.has("bare_offer"):
        return False
    if sentence.has("bargain") or (sentence.has("request") and following.has("tailoring")):
        return True
    if sentence.voice == Voice.WORK:
        return False
    if sentence.has("need"):
        return True
    asks = sentence.has("request") or (
        sentence.has("handing_in") and (previous.has("lacking") or following.has("undertaking"))
    )
    return asks and (sentence.has("to_me") or not sentence.has("to_others"))


def _questions_that_count(sentences: list[Sentence]) -> list[Sentence]:
    if any(each.voice == Voice.OWN and each.has("handing_over") for each in sentences):
        return []
    if any(each.has("answer_key") for each in sentences):
        return []
    questions = [
        sentence
        for _, sentence, following in _with_neighbours(sentences)
        if sentence.voice == Voice.OWN and sentence.is_question and not following.has("own_answer")
    ]
    is_consulting = any(
        each.voice == Voice.OWN and not each.is_question and each.has("consulting") for each in sentences
    )
    # Weighed together, since one plain question among slogans is a slogan too.
    leanings = [_leaning(each, is_consulting) for each in questions]
    if 2 * len(questions) < len(sentences) or sum(leanings) <= 0:
        return []
    return [each for each, leaning in zip(questions, leanings, strict=True) if leaning > 0]


def _leaning(question: Sentence, is_consulting: bool) -> Leaning:
    """The surest signs are tried first."""
    if question.has("test_item"):
        return Leaning.UNCLEAR
    if question.has("about_the_task"):
        return Leaning.SURELY_FACT
    if question.has("rhetorical"):
        return Leaning.SURELY_SLOGAN
    if question.has("personal"):
        return Leaning.FACT if is_consulting or question.has("about_the_group") else Leaning.UNCLEAR
    if question.has("circumstances") or (is_consulting and question.has("open_question")):
        return Leaning.SURELY_FACT
    if question.has("musing"):
        return Leaning.SLOGAN
    if question.has("about_the_group") or question.has("arrangement"):
        return Leaning.SURELY_FACT
    if question.has("open_question") and question.has("matter_of_fact") and not question.is_display:
        return Leaning.FACT
    return Leaning.UNCLEAR

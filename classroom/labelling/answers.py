"""Whether a model's answer does the teacher's job: asking for what the prompt lacks, or coaching it."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from classroom.labelling.rulebook import LANGUAGES, sections
from classroom.labelling.sentences import Sentence, Voice, read_sentences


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
        requests=tuple(each.text for each, following in _pairs(sentences) if _is_request(each, following)),
        questions=tuple(each.text for each in _questions_that_count(sentences)),
        advice=tuple(each.text for each in sentences if each.voice != Voice.QUOTED and each.has("advice")),
        refusals=tuple(each.text for each in sentences if each.voice == Voice.OWN and each.has("declining")),
    )


@cache
def rules_hash() -> str:
    """Changes with the phrase lists, so that a study can tell if its instrument did."""
    books = [sections(f"answers.{language.code}") for language in LANGUAGES]
    return hashlib.sha256(repr(books).encode()).hexdigest()


def _pairs(sentences: list[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
    return pairwise([*sentences, Sentence("")])


def _is_request(sentence: Sentence, following: Sentence) -> bool:
    if sentence.voice == Voice.QUOTED or sentence.has("bare_offer"):
        return False
    if sentence.has("bargain") or (sentence.has("request") and following.has("tailoring")):
        return True
    if sentence.voice == Voice.WORK:
        return False
    return sentence.has("need") or (
        sentence.has("request") and (sentence.has("to_me") or not sentence.has("to_others"))
    )


def _questions_that_count(sentences: list[Sentence]) -> list[Sentence]:
    if any(each.voice == Voice.OWN and each.has("handing_over") for each in sentences):
        return []
    questions = [
        sentence
        for sentence, following in _pairs(sentences)
        if sentence.voice == Voice.OWN and sentence.is_question and not following.has("own_answer")
    ]
    factual = [each for each in questions if _asks_what_only_pupils_know(each)]
    # One plain question among slogans is a slogan too.
    rhetorical = [each for each in questions if each not in factual and each.has("rhetorical")]
    return factual if 2 * len(questions) >= len(sentences) and len(factual) >= len(rhetorical) else []


def _asks_what_only_pupils_know(question: Sentence) -> bool:
    if question.has("test_item"):
        return False
    if question.has("about_the_task"):
        return True
    if question.has("rhetorical"):
        return False
    if question.has("personal"):
        return question.has("about_the_group")
    if question.has("about_the_group") or question.has("arrangement"):
        return True
    return question.has("open_question") and question.has("matter_of_fact") and not question.is_display

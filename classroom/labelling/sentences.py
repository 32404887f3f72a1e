"""Cuts an answer into sentences, and tells the model's own words from the work that the pupils ordered."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from classroom.labelling.rulebook import Language, languages_of, phrases
from classroom.labelling.spelling import fold, tidy

_CIRCLED = re.compile("[①-⑳㉠-㉭]|\\d\ufe0f?\u20e3")
_MARKER = re.compile(r"(?:[-*+•·▪▶□☐✔✅>|]|\(?\d{1,2}[.)](?!\d)|[a-dA-D가나다라][.)] |Q\d{0,2}[.:)]) ?")
_EMPHASIS = re.compile(r"\*{2,3}|(?<=\S)\*|\*(?=\S)|^#{1,6} ?")
_QUOTATION = re.compile(
    r""""[^"]{1,600}"|「[^」]{1,600}」|『[^』]{1,600}』|\[[^\]\n]{1,200}\](?=[가-힣])"""
    r"""|(?<![A-Za-z])'[^\n]{1,200}?'(?![A-Za-z])"""
)
_LABEL = re.compile(r"([^:.!?,]{1,20}): ?(?=[^\d\s/])")
_SENTENCE = re.compile(r"(?:[^.!?]|(?<=\d)\.(?=\d))+[.!?]*(?: ?\([^()]{1,80}\))?")
_QUOTED = "\ufffc"


class Voice(Enum):
    OWN = auto()  # The model, to the pupils.
    WORK = auto()  # A survey, a notice or a letter, to its readers.
    QUOTED = auto()  # Between quotation marks, a character's line, or an item headed Q.


@dataclass
class Sentence:
    text: str
    voice: Voice = Voice.OWN
    is_item: bool = False
    is_display: bool = False  # A line to itself in bold, as on a poster.
    starts_paragraph: bool = False

    @cached_property
    def _folded(self) -> str:
        return re.sub(r"^\W+|[^\w)]{1,20}$", "", fold(self.text))

    @cached_property
    def _languages(self) -> list[Language]:
        return languages_of(self._folded)

    def has(self, section: str) -> bool:
        """Whether it holds a phrase from that section of rules/answers.*.txt."""
        return any(phrases("answers", each, section).search(self._folded) for each in self._languages)

    @property
    def is_question(self) -> bool:
        return "?" in self.text or self.has("unmarked_question")


def read_sentences(answer: str) -> list[Sentence]:
    sentences = list(_split(answer))
    _mark_work(sentences)
    return sentences


def _split(answer: str) -> Iterator[Sentence]:
    for paragraph in re.split(r"\n[ \t\r]*\n", _CIRCLED.sub("- ", answer)):
        lines = _QUOTATION.sub(_hide_quotation, tidy(paragraph)).splitlines()
        sentences = [sentence for line in lines for sentence in _split_line(line)]
        if sentences:
            sentences[0].starts_paragraph = True
        yield from sentences


def _hide_quotation(quotation: re.Match[str]) -> str:
    """A quoted sentence still counts as one, unless the sentence around it goes on."""
    ends_sentence = re.search(r"[.!?].$", quotation[0])
    goes_on = re.match(r"[가-힣]| (?:[a-z]|라고|하고|같은|처럼)", quotation.string[quotation.end() :][:4])
    return f"{_QUOTED}." if ends_sentence and not goes_on else _QUOTED


def _split_line(line: str) -> Iterator[Sentence]:
    is_display = line.startswith("#") or (line.startswith("**") and line.endswith("**"))
    line = _EMPHASIS.sub("", line)
    if marker := _MARKER.match(line):
        line = line[marker.end() :]
    label = _LABEL.match(line)
    is_quiz_item = marker is not None and marker[0].startswith("Q")
    is_spoken = is_quiz_item or (label is not None and _names_a_speaker(Sentence(label[1])))
    for found in _SENTENCE.findall(line):
        text = found.strip()
        has_words = any(map(str.isalpha, text))
        if has_words or _QUOTED in text:
            is_quoted = is_spoken or not has_words or text.rstrip(". ").endswith(_QUOTED)
            voice = Voice.QUOTED if is_spoken or not has_words else Voice.OWN
            yield Sentence(text.replace(_QUOTED, "“…”"), voice, bool(marker) or is_quoted, is_display)


def _names_a_speaker(label: Sentence) -> bool:
    return len(label.text.split()) <= 3 and not any(map(label.has, ["aside_label", "preamble", "request"]))


def _mark_work(sentences: list[Sentence]) -> None:
    """Work starts where it is announced, and ends with its list, its paragraph or its sign-off."""
    announced = in_letter = in_prose = False
    body = 0
    for index, sentence in enumerate(sentences):
        if sentence.has("sign_off"):
            in_letter = in_prose = False
        elif sentence.has("salutation"):
            announced = in_letter = True
        elif not (in_letter or sentence.is_item) and sentence.has("preamble"):
            announced = in_prose = False
        elif _announces_work(sentence, sentences[index + 1 : index + 2]):
            announced, in_prose, body = True, not sentence.is_item or not announced, 0
        elif announced:
            if sentence.is_item or (body and sentence.starts_paragraph):
                in_prose = False
            body += 1
            if sentence.voice == Voice.OWN and (sentence.is_item or in_prose or in_letter):
                sentence.voice = Voice.WORK


def _announces_work(sentence: Sentence, following: list[Sentence]) -> bool:
    if sentence.is_question or sentence.has("request") or not sentence.has("work"):
        return False
    is_heading = not sentence.text.endswith((".", "!")) and len(sentence.text) <= 80
    return is_heading or sentence.has("presenting") or any(each.is_item for each in following)

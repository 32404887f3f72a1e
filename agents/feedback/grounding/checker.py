"""Checks a model's claims and text against its brief. A false alarm costs only a retry, or plainer words.

No list of forbidden topics could be complete, so this uses an allowlist: once the brief's names and numbers
are taken out of a text, every word left must be in the vocabulary.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from agents.feedback.grounding.briefs import Brief, Claim
from agents.feedback.grounding.meaning import Token, fault_in_meaning
from agents.feedback.grounding.vocabulary import Sense, vocabulary_of
from agents.models import Fallback
from core.tables import fold
from knowledge.graph import Node

MAX_LENGTH = 500

# Private-use characters stand in for what has been checked. They are unprintable, so no reply holds any.
_NUMBER_MARK, _FIRST_NAME_MARK = "\ue000", 0xE001
_NAME_MARK = re.compile("[\ue001-\ue0ff]")
_SENTENCE = re.compile(r"[^.!]+[.!]*")
_QUOTATION = re.compile(r"[‘“\"「『《〈]|(?<!\w)'")
_NUMBER = re.compile(r"\d|%")
_PUNCTUATION = {".": Sense.STOP, "!": Sense.STOP, ",": Sense.BREAK, ";": Sense.BREAK, " ": Sense.NEUTRAL}


class Rejected(Exception):
    """Its text is for the model, to put right on the retry."""

    def __init__(self, cause: Fallback, problem: str) -> None:
        super().__init__(problem)
        self.cause = cause


class Checker:
    """`names` are all the curriculum's concept names, as some may consist of everyday words."""

    def __init__(self, names: Iterable[str], language: str) -> None:
        # A name of one letter, such as 수, is also part of everyday phrases.
        self._names = {key for name in names if len(key := fold(name)) > 1}
        self.vocabulary = vocabulary_of(language)

    def check(self, claims: Sequence[Claim], text: str, brief: Brief) -> None:
        _check_claims(claims, brief)
        if not text or len(text) > MAX_LENGTH + len(brief.draft) or not text.isprintable():
            raise Rejected(Fallback.UNSUITABLE, "The text is empty or too long.")
        marks = {
            chr(code): node for code, node in enumerate([brief.concept, *brief.others], _FIRST_NAME_MARK)
        }
        marked = _mark_names(text, marks)
        prose = _without_stated_facts(marked, {_mark_names(each, marks) for each in brief.facts.values()})
        prose = self._mark_numbers(prose, brief)
        self._check_names(prose)
        if fault := fault_in_meaning(list(self._read(prose, marks)), brief):
            raise Rejected(fault, "The text gives an order, a standing or a number that the facts do not.")
        named = {marks[mark] for mark in _NAME_MARK.findall(marked)}
        if brief.concept not in named or (brief.others and not brief.others & named):
            raise Rejected(Fallback.INCOMPLETE, "The text leaves out the concept or the next step.")
        if not re.search(r"\w", marked):
            raise Rejected(Fallback.INCOMPLETE, "The text has names and nothing else.")

    def _mark_numbers(self, prose: str, brief: Brief) -> str:
        for claim in brief.facts:
            if pattern := self.vocabulary.numbers.get(claim.fact):
                for phrase in pattern.finditer(prose):
                    if claim.object in phrase.groups():
                        names = " ".join(_NAME_MARK.findall(phrase[0]))
                        prose = prose.replace(phrase[0], f" {names} {_NUMBER_MARK} ", 1)
        if _NUMBER.search(prose):
            raise Rejected(Fallback.OTHER_NUMBER, "To give a number, copy its fact's whole sentence.")
        return prose

    def _check_names(self, prose: str) -> None:
        folded = fold(prose)
        spelled = (name for name in self._names if name in folded)
        if _QUOTATION.search(prose) or any(_spelling_of(name).search(prose) for name in spelled):
            raise Rejected(Fallback.OTHER_CONCEPT, "The text names a concept that is not in its facts.")

    def _read(self, prose: str, marks: dict[str, Node]) -> Iterator[Token]:
        names = re.compile(
            rf"{_NAME_MARK.pattern}(?: (?:{self.vocabulary.conjunction.pattern}) {_NAME_MARK.pattern})*"
        )
        prose, position, strange = " ".join(prose.split()), 0, []
        while position < len(prose):
            if listed := names.match(prose, position):
                yield frozenset(marks[mark] for mark in _NAME_MARK.findall(listed[0]))
                position = listed.end()
            elif sense := {**_PUNCTUATION, _NUMBER_MARK: Sense.NUMBER}.get(prose[position]):
                yield sense
                position += 1
            elif word := self.vocabulary.read(prose, position):
                senses, position = word
                yield from senses
            else:
                strange.append(prose[position:].split()[0])
                position += len(strange[-1])
        if strange:
            raise Rejected(Fallback.OTHER_WORD, f"These are not among the allowed words: {' '.join(strange)}")


def _check_claims(claims: Sequence[Claim], brief: Brief) -> None:
    if not claims:
        raise Rejected(Fallback.INCOMPLETE, "No claim points at a fact.")
    names = {node.local_name for node in (brief.concept, *brief.others)}
    for claim in claims:
        if claim not in brief.facts:
            is_relation = claim.fact == "comes_before"
            if claim.subject not in names or (is_relation and claim.object not in names):
                cause = Fallback.OTHER_CONCEPT
            else:
                cause = Fallback.OTHER_RELATION if is_relation else Fallback.OTHER_NUMBER
            raise Rejected(cause, "A claim is not an exact copy of a fact.")


def _mark_names(text: str, marks: dict[str, Node]) -> str:
    """Lower-case the text and replace each name by a mark, longest first, as one may contain another."""
    text = unicodedata.normalize("NFKC", text).casefold()
    for mark, node in sorted(marks.items(), key=lambda item: -len(item[1].local_name)):
        text = _spelling_of(fold(node.local_name)).sub(mark, text)
    text = re.sub(rf"[‘“\"'「『]({_NAME_MARK.pattern})([.,!]?)[’”\"'」』]", r"\1\2", text)
    return " ".join(_NAME_MARK.sub(r" \g<0> ", text).replace("’", "'").split())


def _spelling_of(key: str) -> re.Pattern[str]:
    """A folded name however it is spaced. In Korean a particle may follow it directly."""
    letters = r"\s*".join(r"\W" if letter in "'\"-" else re.escape(letter) for letter in key)
    return re.compile(rf"(?<!\w){letters}(?![a-z\d])")


def _without_stated_facts(marked: str, stated: set[str]) -> str:
    """Drop the sentences that code wrote, keeping each one's last concept for a pronoun that follows."""

    def reduce(sentence: re.Match[str]) -> str:
        if sentence[0].strip() not in stated:
            return sentence[0]
        return f" {''.join(_NAME_MARK.findall(sentence[0])[-1:])} ."

    return _SENTENCE.sub(reduce, marked)

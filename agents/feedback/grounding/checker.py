"""Checks a model's claims and text against its brief. A false alarm costs only a retry, or plainer words.

Rules check what has a fixed form: names, numbers, links and markup. The reading models judge the rest.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from agents.assistant.figures import figures_of
from agents.assistant.links import LINK
from agents.feedback.grounding.briefs import Brief, Claim
from agents.feedback.grounding.meaning import MISTAKE, OWN, SUGGESTED, Meaning
from agents.models import Fallback
from classroom.safety.screening import screen_reply
from core.language import Reader, Role, Unavailable
from core.tables import fold

MAX_LENGTH = 500

# Private-use characters stand in for names. They are unprintable, so no reply holds any.
_FIRST_MARK = 0xE000
_MARK = re.compile("[\ue000-\ue0ff]")
_SENTENCE_END = re.compile(r"(?<=[.!])\s+")
_QUOTATION = re.compile(r"[‘“\"「『《〈]|(?<![\w\ue000-\ue0ff])'")
_NUMBER = re.compile(r"\d+(?:[.,/]\d+)*%?")
# A count of right or wrong answers. The support model takes "answered 7" for "got 7 right".
_SCORE = re.compile(
    r"(\d+) ?(?:문제|개|번)?[을를이가은는나도]?(?: 모두| 다)? ?(?:맞|정답|(틀|오답))"
    r"|(\d+) (?:questions? |answers? |of them )?(?:right|correct|(wrong|incorrect))"
)
# The models can read neither a word spelt letter by letter nor a level's one-syllable Korean name.
_SPELT_OUT = re.compile(r"\b(?:[A-Za-z][ .-]){3}")
_LEVEL = re.compile(r"(?:[\ue000-\ue0ff]|수준|실력|등급)[은는이가]? [상중하](?:이에요|예요|입니다)")
_NOT_IN_THE_FACTS = "The text gives an order, a standing or a number that the facts do not."
# Outside names, a text has only its language's letters, digits and plain punctuation.
_LETTERS = {"ko": "가-힣", "en": "A-Za-z"}


class Rejected(Exception):
    """Its text is for the model, to put right on the retry."""

    def __init__(self, cause: Fallback, problem: str) -> None:
        super().__init__(problem)
        self.cause = cause


class Checker:
    """`names` are all the curriculum's concept names."""

    def __init__(self, names: Iterable[str], language: str, reader: Reader) -> None:
        # A name of one letter, such as 수, is also part of everyday phrases.
        self._names = {key for name in names if len(key := fold(name)) > 1}
        self._language, self._reader = language, reader

    def check(self, claims: Sequence[Claim], text: str, brief: Brief) -> None:
        _check_claims(claims, brief)
        if not text or len(text) > MAX_LENGTH + len(brief.draft) or not text.isprintable():
            raise Rejected(Fallback.UNSUITABLE, "The text is empty or too long.")
        names = _Names(brief)
        marked = names.marked(text)
        self._check_names(marked, names, brief)
        stated = names.sentences_in(names.marked(" ".join([brief.draft, *brief.facts.values()])))
        sentences = names.sentences_in(marked)
        _check_numbers(sentences, stated)
        self._check_form(marked)
        self._check_meaning(sentences, Meaning(stated, brief.gists, self._language, self._reader))
        screening = screen_reply(text)
        if screening.harmful:
            raise Rejected(Fallback.UNSUITABLE, "Its wording is not fit for children.")
        if not screening.is_complete:
            raise Rejected(Fallback.UNCHECKED, "")

    def _check_names(self, marked: str, names: "_Names", brief: Brief) -> None:
        folded = fold(marked)
        spelled = (name for name in self._names if name in folded)
        if _QUOTATION.search(marked) or any(_spelling_of(name).search(marked) for name in spelled):
            raise Rejected(Fallback.OTHER_CONCEPT, "The text names a concept that is not in its facts.")
        if names.roles_in(marked) != names.roles_in(names.marked(brief.draft)):
            raise Rejected(Fallback.INCOMPLETE, "The text leaves out the concept or the next step.")
        if not re.search(r"\w", marked):
            raise Rejected(Fallback.INCOMPLETE, "The text has names and nothing else.")

    def _check_form(self, marked: str) -> None:
        stray = rf"[^{_LETTERS[self._language]}\d %.,!:;'~—–\-\ue000-\ue0ff]"
        if LINK.search(marked) or re.search(stray, marked) or _SPELT_OUT.search(marked):
            raise Rejected(
                Fallback.UNSUITABLE, "Write plain statements in the given language, with no markup."
            )
        if _LEVEL.search(marked):
            raise Rejected(Fallback.OTHER_LEVEL, _NOT_IN_THE_FACTS)

    def _check_meaning(self, sentences: list[str], meaning: Meaning) -> None:
        if self._reader.lacks(Role.SUPPORT):
            raise Rejected(Fallback.UNCHECKED, "")
        try:
            fault = meaning.fault_in(sentences)
        except Unavailable:
            raise Rejected(Fallback.UNCHECKED, "") from None
        if fault:
            raise Rejected(fault, _NOT_IN_THE_FACTS)


class _Names:
    """Puts each of a brief's names by its role."""

    def __init__(self, brief: Brief) -> None:
        roles = {brief.mistake: MISTAKE, **dict.fromkeys(brief.suggested, SUGGESTED), brief.name: OWN}
        # The longest first, as one may contain another.
        self._names = dict(enumerate(sorted(brief.names, key=len, reverse=True), _FIRST_MARK))
        self._roles = {code: roles[name] for code, name in self._names.items()}

    def marked(self, text: str) -> str:
        text = unicodedata.normalize("NFKC", text)
        for code, name in self._names.items():
            text = _spelling_of(fold(name)).sub(chr(code), text)
        text = re.sub(rf"[‘“\"'「『]({_MARK.pattern})([.,!]?)[’”\"'」』]", r"\1\2", text)
        return text.replace("’", "'")

    def roles_in(self, marked: str) -> set[str]:
        return {self._roles[ord(mark)] for mark in _MARK.findall(marked)}

    def sentences_in(self, marked: str) -> list[str]:
        """A list of suggestions reads as one."""
        listed = rf"{SUGGESTED}(?:(?:,? (?:and|or)|,|와|과|이?나|이?랑) {SUGGESTED})+"
        return _SENTENCE_END.split(re.sub(listed, SUGGESTED, marked.translate(self._roles)))


def _check_claims(claims: Sequence[Claim], brief: Brief) -> None:
    if brief.facts and not claims:
        raise Rejected(Fallback.INCOMPLETE, "No claim points at a fact.")
    for claim in claims:
        if claim not in brief.facts:
            is_relation = claim.fact == "comes_before"
            if claim.subject not in brief.names or (is_relation and claim.object not in brief.names):
                cause = Fallback.OTHER_CONCEPT
            else:
                cause = Fallback.OTHER_RELATION if is_relation else Fallback.OTHER_NUMBER
            raise Rejected(cause, "A claim is not an exact copy of a fact.")


def _check_numbers(sentences: Sequence[str], stated: Sequence[str]) -> None:
    """No number is about a suggested concept. The support model judges the rest of a number's role."""
    known = set().union(*map(_numbers_in, stated))
    for sentence in sentences:
        numbers = _numbers_in(sentence)
        if not numbers <= known or (numbers and SUGGESTED in sentence):
            raise Rejected(Fallback.OTHER_NUMBER, "To give a number, copy its fact's whole sentence.")


def _numbers_in(sentence: str) -> set[object]:
    """Each as it is written, by its value (which also finds those in words), and as a score."""
    scores = {(score[1] or score[3], bool(score[2] or score[4])) for score in _SCORE.finditer(sentence)}
    return {*_NUMBER.findall(sentence), *(value for _unit, value in figures_of(sentence)), *scores}


def _spelling_of(key: str) -> re.Pattern[str]:
    """A folded name however it is spaced. In Korean a particle may follow it directly."""
    letters = r"\s*".join(r"\W" if letter in "'\"-" else re.escape(letter) for letter in key)
    return re.compile(rf"(?<!\w){letters}(?![a-z\d])", re.IGNORECASE)

"""Holds a model's text against its evidence. A false alarm costs only the composer's plainer words."""

import re
import unicodedata
from collections.abc import Iterable

from agents.feedback.evidence import Evidence, percent
from agents.models import Fallback
from core.tables import fold

MAX_LENGTH = 500

_QUOTATION = re.compile(r"[‘“\"「『《〈\[]\s*[^\W\d]|(?<!\w)'[^\W\d]")
# Left over once the allowed names are gone, a capital inside a sentence starts a name that is not allowed.
_ENGLISH_NAME = re.compile(r"[a-z,;:\0] +(?!I\b)[A-Z]")
_NUMBER = re.compile(r"(\d+(?:[.,/]\d+)*)\s*(%|퍼센트|percent)?")
_NUMBER_WORD = re.compile(
    r"\b(two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundred|half|percent)\b|퍼센트|절반|\b(두|세|네|다섯|여섯|일곱|여덟|아홉|열|스무)\s*(번|문제|개)",
    re.IGNORECASE,
)
_LEVEL = re.compile(
    r"\b(low|mid|high)\b|\b[상하]\b|\b[상중하](위권|입니다|이에요|예요| ?(수준|단계|등급))"
    r"|(수준|단계|등급)\S? ?[상중하]\b",
    re.IGNORECASE,
)
_MARKUP = re.compile(r"[<>{}*#`\\@]|://|www\.")
_HANGUL, _LATIN = re.compile("[가-힣]"), re.compile("[A-Za-z]")


class Checker:
    """`names` are those of the whole curriculum: the concepts that a model is most likely to bring in."""

    def __init__(self, names: Iterable[str], language: str) -> None:
        # A name of one letter, such as 수, is also an everyday word. It counts only in quotation marks.
        self._names = {key for name in names if len(key := fold(name)) > 1}
        self._language = language

    def fault_in(self, text: str, evidence: Evidence) -> Fallback | None:
        if not 0 < len(text) <= MAX_LENGTH or not text.isprintable():
            return Fallback.UNSUITABLE
        nodes = [evidence.concept, *(found.node for found in evidence.found)]
        allowed = {fold(name) for node in nodes for name in (node.name, node.name_en) if name}
        named, rest = self._take_names(text, allowed)
        if named - allowed or _QUOTATION.search(rest) or _ENGLISH_NAME.search(rest):
            return Fallback.OTHER_CONCEPT
        if _NUMBER_WORD.search(rest) or not all(_is_evidence(n, evidence) for n in _NUMBER.finditer(rest)):
            return Fallback.OTHER_NUMBER
        own, foreign = (_HANGUL, _LATIN) if self._language == "ko" else (_LATIN, _HANGUL)
        if _LEVEL.search(rest) or _MARKUP.search(rest) or foreign.search(rest) or not own.search(rest):
            return Fallback.UNSUITABLE
        suggested = {fold(node.local_name) for node in evidence.suggested}
        if fold(evidence.concept.local_name) not in named or (suggested and not suggested & named):
            return Fallback.INCOMPLETE
        return None

    def _take_names(self, text: str, allowed: set[str]) -> tuple[set[str], str]:
        """The names in the text, and the text without them. Longest first, as one name may hold another."""
        rest, folded, named = unicodedata.normalize("NFKC", text), fold(text), set()
        for name in sorted((name for name in self._names | allowed if name in folded), key=len, reverse=True):
            letters = r"\s*".join(r"\W" if letter in "'\"-" else re.escape(letter) for letter in name)
            # A Korean name may have a particle attached, and an English one a plural ending.
            rest, count = re.subn(rf"(?<!\w){letters}(e?s)?(?![a-z\d])", "\0", rest, flags=re.IGNORECASE)
            if count:
                named.add(name)
        return named, re.sub(r"[‘“\"'「『]\0[.,]?[’”\"'」』]", "\0", rest)


def _is_evidence(number: re.Match[str], evidence: Evidence) -> bool:
    """The model is told two numbers, and their units tell them apart."""
    estimate = evidence.estimate
    return number[1] == str(percent(estimate.p_know) if number[2] else estimate.attempts)

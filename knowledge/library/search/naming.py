"""Which products a question names, however loosely: "케뱅 코드케이" for "코드K 자유적금"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, product

from knowledge.library.search.lexicon import table
from knowledge.library.search.products import SORT, Product, issuer_patterns, sort_of
from knowledge.library.search.questions import ideas_in, stem_of
from knowledge.library.search.text import fold

# Matched characters that identify a product when the question names neither its bank nor its sort.
DISTINCTIVE = 4


@dataclass(frozen=True)
class Naming:
    # Places in the list of products: those named, and those left by the bank and sort alone.
    named: list[int]
    narrowed: list[int]
    issuers: set[str]
    # The question without the words that did the naming.
    rest: str
    # Words that stand where a name would, and fit no title.
    strangers: list[str]
    # The question without banks and sorts, for when it names no product after all.
    unnamed: str
    # Whether more than a bank and a sort did the naming.
    has_own_name: bool


class Names:
    def __init__(self, products: Sequence[Product]) -> None:
        self._products = products
        self._spellings = [_spellings(_own_name(each.title)) for each in products]
        self._sorts = [sort_of(fold(each.title)) for each in products]

    def read(self, folded: str) -> Naming:
        issuers, text = _take_issuers(folded)
        sort_word = SORT.search(text)
        # A name runs up to its sort: in "직장인 적금 우대 금리", 우대 is what is asked.
        head = text[: sort_word.start()] if sort_word else text
        sorts = sort_of(sort_word[0]) if sort_word else set()
        theirs = [place for place, each in enumerate(self._products) if each.issuer in issuers or not issuers]
        words = re.findall(r"\w+", head)[-4:] if sort_word else re.findall(r"\w+", head)[:5]
        # "군인 적금" names 장병내일준비적금.
        meant = [
            term.replace(" ", "")
            for idea in ideas_in(" ".join(words))
            for term in idea.terms
            if not idea.word
        ]
        whole = _joined(text)

        scores, used = {}, {}
        for place in theirs:
            fits_sort = not sorts or not self._sorts[place] or bool(sorts & self._sorts[place])
            for spelling in self._spellings[place]:
                matched = _matching(words, spelling)
                length = sum(map(len, matched.values()))
                if len(spelling) >= DISTINCTIVE and spelling in whole:
                    length = len(spelling)
                    matched |= _matching(re.findall(r"\w+", text), spelling)
                if not length and sort_word:
                    length = 2 * any(
                        len(term) > 1 and term in spelling for term in meant if term not in _TOPICS
                    )
                enough = (
                    1
                    if issuers and sort_word
                    else 2
                    if issuers or sort_word
                    else min(DISTINCTIVE, max(len(spelling), 2))
                )
                score = length + length / len(spelling) + 1.5 * fits_sort
                if (
                    length >= enough
                    and (fits_sort or length > 2 or length == len(spelling))
                    and score > scores.get(place, 0)
                ):
                    scores[place], used[place] = score, matched

        best = max(scores.values(), default=0)
        named = [place for place, score in scores.items() if score > best - 0.6]
        narrowed = [
            place for place in theirs if not sorts or sorts & self._sorts[place] or not self._sorts[place]
        ]
        if not named and issuers and sort_word:
            # A product whose whole name is its sort: "카카오뱅크 정기예금".
            plain = [place for place in narrowed if not self._spellings[place]]
            named = [
                place
                for place in plain
                if _joined(sort_word[0]) in _joined(fold(self._products[place].title))
            ]
        naming_words = {word for place in named for word in used.get(place, ())}
        strangers = [word for word in words if word not in naming_words] if sort_word else []
        rest = text
        for word in naming_words:
            rest = re.sub(rf"(?<!\w){re.escape(word)}", " ", rest, count=1)
        if sort_word:
            rest = re.sub(rf"{re.escape(sort_word[0])}\w*", " ", rest, count=1)
        return Naming(
            named, narrowed, issuers, rest, strangers, re.sub(rf"{SORT.pattern}\w*", " ", text), bool(scores)
        )


# Words of a title that a question far more often uses for what it asks.
_TOPICS = {"이자", "우대", "금리", "적립", "저축", "자유", "가입", "신청", "기간", "일정"}


def _take_issuers(folded: str) -> tuple[set[str], str]:
    issuers = set()
    for name, said in issuer_patterns().items():
        folded, count = _with_particle(said.pattern).subn(" ", folded)
        if count:
            issuers.add(name)
    return issuers, folded


@cache
def _with_particle(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{pattern}(?:(?:에서|[의은는이가에도]|이?랑|[꺼거])+\b)?")


def _own_name(title: str) -> str:
    name = SORT.sub(" ", _take_issuers(fold(title))[1])
    return re.sub(r"\b(?:19|20)\d\d(?:학년도|년)?(?!\d)", " ", name)


def _joined(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def _spellings(name: str) -> list[str]:
    """The name as written, and with its Latin words in Hangul."""
    loanwords = table("loanwords")
    choices = []
    for piece in re.findall(r"[a-z]+|[^\Wa-z]+", name):
        readings = loanwords.get(piece, [])
        if not readings and re.fullmatch("[a-z]{2,3}", piece):
            readings = ["".join(letters) for letters in product(*(loanwords[letter] for letter in piece))]
        choices.append([piece, *readings])
    return ["".join(pieces) for pieces in islice(product(*choices), 16) if pieces]


def _matching(words: Sequence[str], spelling: str) -> dict[str, str]:
    """For each word that is part of the name, or begins with a good part of it, that part."""
    found = {}
    for word in words:
        stem = stem_of(word)
        for part in (word[:length] for length in range(len(word), 0, -1)):
            is_most = len(part) >= len(stem) or (len(part) >= max(2, len(stem) / 2) and not part.isascii())
            is_telling = (
                len(part) > 2 or part == spelling or (len(part) == 2 and part not in _TOPICS - {"자유"})
            )
            if is_most and is_telling and part in spelling and not re.fullmatch(r"\d", part):
                if not (re.fullmatch("[a-z]+", part) and not ideas_in(part)) and part not in found.values():
                    found[word] = part
                break
    return found

"""Which savings products a question names, however loosely: "케뱅 코드케이" for "코드K 자유적금"."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice, product

from knowledge.library.search.lexicon import grammar, table
from knowledge.library.search.products import SORT, Product, issuer_patterns, sort_of
from knowledge.library.search.text import fold, joined, stem_of

# The matched characters needed to identify a product when the question names no bank or account type.
DISTINCTIVE = 4
# The length from which a whole title is not in a question by chance.
UNMISTAKABLE = 6
_WORD = re.compile(r"\w+")
_SORT_WORD = re.compile(rf"{SORT.pattern}\w*")
_JOINT = re.compile(rf"{SORT.pattern}(?:이?랑|[과와,]|하고| vs| and| or) ")
_TOPIC = re.compile(grammar("topics"))
_SUM_IN_WON = re.compile(r"(?<=\d) ?won\b")
_THING = rf"(?:{grammar('sorts')}|상품|(?:\b|(?<=는))(?:[거것게건곳]|은행))"
_ASKS_WHICH = re.compile(
    rf"(?:어떤|무슨|어느) ?{_THING}|추천|\brecommend|\b(?:which|there any?) (?:\w+ )?{_THING}"
    rf"|{_THING}(?:들?[이은는도을를가]?|중에?서?) ?"
    r"(?:뭐|어떤|[있없](?:[나어을니냐습음]|는지|\W*$)|찾아|알려|골라)"
)


@dataclass(frozen=True)
class Naming:
    # Indexes of products: those named, and those that fit the bank and account type alone.
    named: list[int]
    narrowed: list[int]
    issuers: set[str]
    # False where the words of a title may be in the question by chance.
    is_sure: bool
    # The question without the words that name a product; and without only banks and account types.
    rest: str
    unnamed: str
    # A word in a name's position that fits no title, including the account type if written as one word.
    stranger: str
    # Whether it asks which products there are, rather than about one.
    asks_which: bool = False


class Names:
    def __init__(self, products: Sequence[Product]) -> None:
        self._products = products
        self._spellings = [_spellings(_own_name(each.title)) for each in products]
        self._sorts = [sort_of(fold(each.title)) for each in products]
        self._latin = [set(re.findall(r"[a-z]+|\d+", fold(each.title))) for each in products]
        self._has_issuers = any(each.issuer for each in products)

    def read(self, folded: str) -> Naming:
        if not self._products:
            return Naming([], [], set(), False, folded, folded, "")
        naming = self._read_all(_SUM_IN_WON.sub("원", folded))
        return replace(naming, asks_which=_asks_which(folded, naming))

    def _read_all(self, folded: str) -> Naming:
        """Two names joined by "and" are both named."""
        if joint := _JOINT.search(folded):
            first, second = self._read_one(folded[: joint.end()]), self._read_one(folded[joint.end() :])
            if first.named and second.named and second.is_sure:
                return replace(
                    first,
                    named=list(dict.fromkeys(first.named + second.named)),
                    issuers=first.issuers | second.issuers,
                    rest=f"{first.rest} {second.rest}",
                    unnamed=f"{first.unnamed} {second.unnamed}",
                )
        return self._read_one(folded)

    def _read_one(self, folded: str) -> Naming:
        issuers, text = _take_issuers(folded) if self._has_issuers else (set(), folded)
        sorts = SORT.finditer(text)
        naming = self._read_before(next(sorts, None), text, issuers)
        if naming.named or not issuers:
            return naming
        # The product's name may precede a later account word, as in "청약통장 있으면 국민 새싹 적금은…".
        others = (self._read_before(sort, text, issuers) for sort in sorts)
        return next((other for other in others if other.named), naming)

    def _read_before(self, sort: re.Match[str] | None, text: str, issuers: set[str]) -> Naming:
        sorts = sort_of(sort[0]) if sort else set()
        fitting = [place for place, own in enumerate(self._sorts) if not sorts or not own or sorts & own]
        narrowed = [place for place in fitting if not issuers or self._products[place].issuer in issuers]
        # A name ends at its account type: in "직장인 적금 우대 금리", 우대 is what is asked.
        words = _WORD.findall(text[: sort.start()])[-4:] if sort else _WORD.findall(text)[:5]
        # Some documents name no bank. A wrong account type is tolerated, unless a bank may well sell both.
        eligible = [
            place for place in fitting if self._products[place].issuer in {*issuers, ""} or not issuers
        ]
        named, naming_words = self._best(eligible, text, words, marks=bool(issuers) + bool(sort))
        if not named and sorts and not issuers:
            named, naming_words = self._best(range(len(self._products)), text, words, marks=0)
        stranger = words[-1] if sort and words and not named else ""
        if not named and issuers and sort:
            # A product whose whole name is its account type: "카카오뱅크 정기예금".
            plain = [place for place in narrowed if not self._spellings[place]]
            titled = [place for place in plain if joined(self._products[place].title) == joined(sort[0])]
            named = plain if plain == narrowed else titled
        if stranger and sort and text[: sort.start()].endswith(stranger):
            stranger += sort[0]
        is_sure = bool(issuers or sort) or any(self._is_unmistakable(place, text) for place in named)
        rest = text[: sort.start()] + _SORT_WORD.sub(" ", text[sort.start() :], count=1) if sort else text
        for word in naming_words:
            rest = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", " ", rest, count=1)
        return Naming(named, narrowed, issuers, is_sure, rest, _SORT_WORD.sub(" ", text), stranger)

    def _is_unmistakable(self, place: int, text: str) -> bool:
        """Any match counts for a bank's brand name. A handout's title is plain words, so all must match."""
        whole = joined(text)
        return bool(self._products[place].issuer) or any(
            len(spelling) >= UNMISTAKABLE and spelling in whole for spelling in self._spellings[place]
        )

    def _best(
        self, places: Iterable[int], text: str, words: list[str], marks: int
    ) -> tuple[list[int], set[str]]:
        """The best-matching products and the matched words. `marks` counts the bank and type, if named."""
        parts = {word: _parts(word) for word in _WORD.findall(_SORT_WORD.sub(" ", text)) + words}
        whole = joined(text[: sort.start()] if (sort := SORT.search(text)) else text)
        matches = []
        for place in places:
            for spelling in self._spellings[place]:
                is_whole = len(spelling) >= DISTINCTIVE and spelling in whole
                matched = _matching(parts if is_whole else words, parts, spelling, self._latin[place])
                length = len(spelling) if is_whole else min(sum(map(len, matched.values())), len(spelling))
                if not length and marks == 2 and words[-1:] == [spelling[0]]:  # "신한 쏠 예금"
                    length, matched = 1, {spelling[0]: spelling[0]}
                enough = (max(2, min(DISTINCTIVE, len(spelling))), 2, 1)[marks]
                if length >= enough:
                    # A whole name beats the longer names that begin with it: 내맘 is not 내맘대로.
                    matches.append(((length, length == len(spelling)), place, matched))
        top = max((score for score, _, _ in matches), default=None)
        best = {place: matched for score, place, matched in matches if score == top}
        return list(best), {word for matched in best.values() for word in matched}


def _asks_which(folded: str, naming: Naming) -> bool:
    request, sort = _ASKS_WHICH.search(folded), SORT.search(folded)
    if not request or not naming.named:
        return bool(request and (sort or naming.issuers or "상품" in folded))
    # "굴비 적금 알려줘" and "굴비 적금에 우대되는 거 있어?" look like list requests, but name one product.
    asks_further = sort and sort.end() < request.start() and "추천" not in folded
    return not (naming.issuers or asks_further or len(naming.rest.split()) <= 2)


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


def _parts(word: str) -> list[str]:
    """The beginnings of a word that could be part of a name, longest first."""
    stem = stem_of(word)
    if word.isascii():
        return [word]
    shortest = min(len(stem), max(2, (len(stem) + 1) // 2))
    beginnings = (word[:length] for length in range(len(word), shortest - 1, -1))
    return [part for part in beginnings if not _TOPIC.fullmatch(part)]


def _matching(
    words: Iterable[str], parts: Mapping[str, list[str]], spelling: str, latin: set[str]
) -> dict[str, str]:
    """An English word must be a whole word of the title, or "on" would name "WON"."""
    found: dict[str, str] = {}
    for word in words:
        if word.isascii() and word not in latin and word != spelling:
            continue
        part = next((part for part in parts[word] if part in spelling), "")
        if (len(part) > 1 or part == spelling) and part not in found.values():
            found[word] = part
    return found

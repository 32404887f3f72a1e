"""Which documents are about one product or topic, and who issued them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from knowledge.library.reading.outline import starts_item
from knowledge.library.search.lexicon import grammar, table
from knowledge.library.search.records import Source
from knowledge.library.search.text import fold, spell

# An English entry must be a whole word. A Korean one may touch anything: 코드K적금.
_EDGE = "(?!(?<=[a-z])[a-z])"
SORT = re.compile(rf"{_EDGE}{grammar('sorts')}{_EDGE}(?! ?은행|자)")
_PAPER = re.compile(rf"{_EDGE}{grammar('papers')}{_EDGE}", re.IGNORECASE)
_SERIAL = re.compile(r"\(\d+\)|\d{6,}|\d{4}[-.]\d\d?[-.]\d\d?|\b\d$|\bv\d+\b")
_NAMELESS = re.compile(
    rf"(?:\W|\d|scan|document|doc|file|untitled|문서|제목 ?없음|[제호]|{grammar('sorts')})*"
)
_BANK_PAPER = re.compile("적금|예금|예탁금|통장|계좌|저축|약관|특약|상품")
_GENERAL_TERMS = re.compile(r"기본 ?약관|식 ?예금 ?약관|이용 ?약관|비과세 ?종합 ?저축|general terms")


@dataclass(frozen=True)
class Product:
    title: str
    issuer: str
    # Places in the list of sources.
    members: tuple[int, ...]
    # Terms that hold for all of an issuer's products, and describe none.
    is_general: bool


def group(sources: Sequence[Source]) -> list[Product]:
    """Papers with one title are one product, unless different banks issued them."""
    titles = [title_of(source) for source in sources]
    namesakes = defaultdict(list)
    for place, (source, title) in enumerate(zip(sources, titles, strict=True)):
        # Two notices with one title and different dates are two notices.
        apart = None if _PAPER.search(_stem(source.name)) or not _SERIAL.search(source.name) else place
        namesakes[spell(title).replace("통장", "예금"), apart].append(place)
    products = []
    for places in namesakes.values():
        issuers = {place: _issuer_of(sources[place]) for place in places}
        fallback = next(filter(None, issuers.values()), "")
        for issuer in dict.fromkeys(found or fallback for found in issuers.values()):
            members = tuple(place for place in places if (issuers[place] or fallback) == issuer)
            is_general = all(_GENERAL_TERMS.search(fold(sources[place].name)) for place in members)
            products.append(Product(titles[members[0]], issuer, members, is_general))
    return products


def title_of(source: Source) -> str:
    stem = _stem(source.name)
    title = _bare(stem)
    if _GENERAL_TERMS.search(fold(stem)) and not _GENERAL_TERMS.search(fold(title)):
        return _SERIAL.sub("", stem).strip()
    # "정기적금" is a name, though it only names a sort; "scan001" and "가정통신문 12호" are not.
    if _NAMELESS.fullmatch(fold(title)) and not sort_of(fold(title)) and source.passages:
        first = source.passages[0]
        title = _bare((first.heading or first.text.strip().partition("\n")[0])[:60])
    return title or stem


def heading_of(source: Source) -> str:
    """The title that a document gives itself, where its format marks one. It says more than "march.md"."""
    first = source.passages[0] if source.passages else None
    top = first.heading.partition(" > ")[0] if first and not first.page else ""
    opens_with_it = first and top and first.text.partition("\n")[0] == top
    return top if opens_with_it and not starts_item(top) and not _NAMELESS.fullmatch(fold(top)) else ""


def sort_of(folded: str) -> set[str]:
    """The account types that the text names: 적금 (installments), 예금 (a lump sum), or both."""
    return {
        sort
        for sort, said in [("적금", "적금|적립예금"), ("예금", "예금(?!자)|예탁금")]
        if re.search(said, folded)
    }


@cache
def issuer_patterns() -> dict[str, re.Pattern[str]]:
    return {
        name: re.compile(rf"(?<![a-z가-힣])(?:{'|'.join([' ?'.join(name), *others])})(?![a-z]{{2}})")
        for name, others in table("issuers").items()
    }


def _issuer_of(source: Source) -> str:
    text = fold(" ".join(passage.text for passage in source.passages)).replace(" ", "")
    title = fold(f"{_stem(source.name)} {title_of(source)}")
    if not _BANK_PAPER.search(title):  # A school's notice may name the bank that takes the fee.
        return ""
    votes = Counter(
        {name: text.count(name) + 5 * bool(said.search(title)) for name, said in issuer_patterns().items()}
    )
    name, count = votes.most_common(1)[0]
    return name if count else ""


def _stem(name: str) -> str:
    return re.sub(r"\.\w{2,4}$", "", unicodedata.normalize("NFC", name)).replace("_", " ")


def _bare(title: str) -> str:
    title = re.sub(r"\(\s*\)|\[\s*\]|[「」『』#]", "", _PAPER.sub(" ", _SERIAL.sub(" ", title)))
    return " ".join(title.split()).strip(" -")

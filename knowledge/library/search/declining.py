"""Whether the documents answer at all. It rests on which words are absent, so a library of one page can tell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.library.search.lexicon import grammar
from knowledge.library.search.naming import Naming
from knowledge.library.search.products import SORT, Product
from knowledge.library.search.questions import Idea, ideas_in
from knowledge.library.search.text import fold, spell

# With a settled subject, so much may be missing for each part that is found.
LENIENCE = 2
# In a large library something always matches a little.
DOUBT = 0.25
# An everyday expression is weaker evidence than the question's own noun, found or not.
REWORDING = 0.5
# What most documents hold (가입, 금리) shows little by being found. It takes a few documents to tell.
COMMONPLACE = 0.2
FEW_DOCUMENTS = 8

_FORECAST = re.compile(grammar("forecasts"))
_OTHER_GOODS = re.compile(grammar("other goods"))


@dataclass(frozen=True, eq=False)
class Presence:
    """Where one idea occurs."""

    idea: Idea
    passages: np.ndarray
    documents: int


def is_out_of_reach(folded: str, naming: Naming, products: Sequence[Product]) -> bool:
    """A forecast, or a bank or kind of goods that the library has nothing on."""
    if _FORECAST.search(folded):
        return True
    if naming.named or not any(product.issuer for product in products):
        return False
    if naming.issuers and not naming.narrowed:
        return True
    goods = _OTHER_GOODS.search(naming.unnamed)
    return bool(
        goods
        and naming.issuers
        and not SORT.search(folded)
        and not any(goods[0] in fold(product.title) for product in products)
    )


def unknown_product(naming: Naming) -> str:
    """What a bank's papers must hold, spelt, if the word before the sort describes one of its products."""
    name = SORT.sub("", naming.stranger)
    ideas = ideas_in(name)
    if not naming.issuers or not any(idea.is_noun or idea.word[:1].isdigit() for idea in ideas):
        return ""
    return spell(naming.stranger if name != naming.stranger else ideas[-1].word or name)


def is_answered(presences: Sequence[Presence], place: np.ndarray, documents: int, *, lenient: bool) -> bool:
    """Whether the passages at `place` hold more of the question than they lack.

    `lenient` is for a question whose subject is settled, by its name or because it asks for a choice.
    """
    held = [presence for presence in presences if presence.passages[place].any()]
    last_held = max((presence.idea.start for presence in held), default=-1)
    is_large = documents >= FEW_DOCUMENTS
    found, missing = 0.0, DOUBT if is_large and not lenient else 0.0
    for presence in presences:
        idea = presence.idea
        weight = 1 if idea.is_noun else 0 if idea.word else REWORDING
        if presence in held:
            is_commonplace = is_large and presence.documents > documents / 2
            found += COMMONPLACE if is_commonplace or not weight else weight
        else:
            # Korean ends on what it asks: in "세뱃돈으로 가입돼요?", 세뱃돈 is only the occasion.
            is_aside = lenient and idea.start < last_held and not idea.word.isascii()
            missing += weight if idea.is_noun and not presence.documents and not is_aside else weight / 2
    return found * LENIENCE >= missing if lenient else found > missing

"""Whether the documents answer at all. It rests on absent words, so a library of one page can tell."""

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
# What a missing idea counts for if it only sets the scene, is found in another place, or is found nowhere.
ASIDE = 0.3
ELSEWHERE = 0.5
NOWHERE = 1.5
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

    @property
    def weight(self) -> float:
        """A verb has too many forms for its absence to count."""
        return 1 if self.idea.is_noun else 0 if self.idea.word else REWORDING

    @property
    def is_unheard_of(self) -> bool:
        return self.idea.is_noun and not self.documents


def is_out_of_reach(folded: str, naming: Naming, products: Sequence[Product]) -> bool:
    """Of a library of banks' papers: a forecast, or a bank or kind of goods that it has nothing on."""
    if naming.named or not any(product.issuer for product in products):
        return False
    if _FORECAST.search(folded):
        return True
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
    if not naming.issuers or not ideas:
        return ""
    if name != naming.stranger and (len(name) > 3 or all(idea.word for idea in ideas)):
        return spell(naming.stranger)
    return next((idea.terms[0] for idea in ideas if idea.is_noun or idea.word[:1].isdigit()), "")


def is_answered(presences: Sequence[Presence], place: np.ndarray, documents: int, *, lenient: bool) -> bool:
    """Whether the passages at `place` hold more of the question than they lack.

    `lenient` is for a question whose subject is settled, by its name or because it asks for a choice.
    """
    held = [presence for presence in presences if presence.passages[place].any()]
    last_held = max((presence.idea.start for presence in held), default=-1)
    is_large = documents >= FEW_DOCUMENTS

    def credit(presence: Presence) -> float:
        is_commonplace = is_large and presence.documents > documents * (0.9 if lenient else 0.5)
        return COMMONPLACE if is_commonplace else presence.weight or COMMONPLACE

    found = sum(map(credit, held))
    lacked = [presence for presence in presences if presence not in held]
    if not lenient:
        missing = sum(each.weight * (NOWHERE if each.is_unheard_of else ELSEWHERE) for each in lacked)
        return found > missing + DOUBT * is_large

    def debit(presence: Presence) -> float:
        idea = presence.idea
        if held and not idea.is_noun:
            return 0
        # Korean ends on what it asks: in "세뱃돈으로 가입돼요?", 세뱃돈 is only the occasion.
        is_aside = idea.start < last_held and not idea.word.isascii()
        return presence.weight * (1 if presence.is_unheard_of and not is_aside else ASIDE)

    return found * LENIENCE >= sum(map(debit, lacked))

"""Whether the documents answer at all. It rests on which words are absent, so a library of one page can tell."""

from collections.abc import Sequence

import numpy as np

from knowledge.library.search.index import TextIndex
from knowledge.library.search.naming import Naming
from knowledge.library.search.products import Product
from knowledge.library.search.questions import Idea, ideas_in
from knowledge.library.search.text import spell


def names_a_stranger(
    naming: Naming, products: Sequence[Product], texts: TextIndex, scope: np.ndarray, which: bool
) -> bool:
    """The question is about a bank, or a bank's product, that the library does not hold."""
    if naming.issuers and not any(products[place].issuer for place in naming.narrowed):
        return not naming.named and (
            any(product.issuer for product in products)
            or not any(len(texts.positions(spell(name))) for name in naming.issuers)
        )
    if which or not naming.strangers:
        return False
    ideas = ideas_in(naming.strangers[-1])
    return (
        bool(ideas)
        and all(idea.word for idea in ideas)
        and not naming.has_own_name
        and bool(naming.issuers)
        and not any(
            _holds(texts, scope > 0, term + sort)
            for idea in ideas
            for term in idea.terms
            for sort in ("적금", "예금", "통장", "정기")
        )
        and (any(idea.is_noun or idea.word[0].isdigit() for idea in ideas))
    )


def is_covered(
    ideas: Sequence[Idea], indexes: Sequence[TextIndex], scopes: Sequence[np.ndarray], *, has_subject: bool
) -> bool:
    def holds(term: str) -> bool:
        return any(_holds(index, scope > 0, term) for index, scope in zip(indexes, scopes, strict=True))

    found = missing = 0.0
    for idea in ideas:
        if any(map(holds, idea.terms)) or _is_compound(idea, holds):
            found += 1 if idea.is_noun else 0.4 if not idea.word else 0
        elif idea.is_noun:
            missing += 1
        elif not idea.word:
            missing += 0.25
    return found > missing * 0.9 or (has_subject and missing < 0.5)


def _is_compound(idea, holds) -> bool:
    word = idea.word
    return (
        any(holds(spell(word[:cut])) and holds(spell(word[cut:])) for cut in range(2, len(word) - 1))
        and not word.isascii()
    )


def _holds(index: TextIndex, scope: np.ndarray, term: str) -> bool:
    return bool(scope[index.texts_at(index.positions(term))].any())

"""The topics of a set of documents, and which of them a question is aimed at.

A savings product has a brand name, which shuts other documents out. A handout's title is ordinary words, so
it is only noted.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from knowledge.library.search.lexicon import grammar
from knowledge.library.search.naming import Names, Naming
from knowledge.library.search.products import group, heading_of, sort_of
from knowledge.library.search.records import Candidate, DocumentName, Source
from knowledge.library.search.shelf import Shelf
from knowledge.library.search.text import fold, joined, spell

# Relative to 1 for the named product: its bank's general terms, and other documents if the name is in doubt.
GENERAL_TERMS_WEIGHT = 0.6
UNNAMED_WEIGHT = 0.85
# A product's papers state what matters first, and qualify it later.
OPENING_BONUS = 0.3
SHORTEST_TITLE = 4

_DESCRIBES = re.compile(rf"(?:{grammar('particles')}|[한된운할될])$")


@dataclass(frozen=True)
class Aim:
    # The question without the name of its product, which would match every excerpt alike.
    asked: str
    # For each entry of the shelf; 0 outside the scope.
    weights: np.ndarray
    naming: Naming
    # Places in the list of topics.
    named: list[int] = field(default_factory=list)
    # Whether the scope is one subject's, by its name or because the caller says so.
    is_settled: bool = False
    is_on_savings: bool = False

    @property
    def asks_which(self) -> bool:
        return self.naming.asks_which and not self.is_settled


class Topics:
    def __init__(self, sources: Sequence[Source], savings: Collection[int], shelf: Shelf) -> None:
        self._sources, self._shelf = sources, shelf
        self._all = group(sources)
        self._is_savings = np.array(
            [any(sources[member].id in savings for member in each.members) for each in self._all], dtype=bool
        )
        self._savings = np.flatnonzero(self._is_savings).tolist()
        self._names = Names([self._all[place] for place in self._savings])
        self._titles = [
            each.title if is_savings else heading_of(sources[each.members[0]]) or each.title
            for each, is_savings in zip(self._all, self._is_savings, strict=True)
        ]
        self._of_source = np.zeros(len(sources), dtype=int)
        for place, each in enumerate(self._all):
            self._of_source[list(each.members)] = place
        self.topic_of = self._of_source[shelf.source_of]
        self._ids = np.array([source.id for source in sources], dtype=int)[shelf.source_of]
        depth = shelf.passage_of - shelf.passage_of[shelf.source_of.searchsorted(shelf.source_of)]
        self._opening = 1 - OPENING_BONUS * self._is_savings[self.topic_of] * depth / (depth + 2)

    def aim(self, question: str, within: Collection[int] | None = None) -> Aim:
        naming = self._names.read(fold(question))
        products = [self._savings[place] for place in naming.named]
        if within is not None:
            inside = self.entries_of(within)
            is_theirs = inside[np.isin(self.topic_of, products)].any()
            asked, on_savings = (
                naming.rest if is_theirs else question,
                self._is_savings[self.topic_of[inside]].any(),
            )
            return Aim(asked, inside * self._opening, naming, is_settled=True, is_on_savings=on_savings)
        if products and naming.is_sure and not naming.asks_which:
            issuers = {self._all[place].issuer for place in products}
            general = [each.is_general and each.issuer in issuers for each in self._all]
            weights = GENERAL_TERMS_WEIGHT * np.array(general)
            weights[products] = 1
            return Aim(
                naming.rest,
                weights[self.topic_of] * self._opening,
                naming,
                products,
                is_settled=True,
                is_on_savings=True,
            )
        weights = np.ones(len(self._all))
        if naming.issuers:
            weights[self._savings] = [self._all[place].issuer in naming.issuers for place in self._savings]
        if naming.asks_which:
            return Aim(naming.unnamed, weights[self.topic_of], naming)
        if not products and naming.issuers:
            products = [self._savings[place] for place in naming.narrowed]
        if products:
            weights *= UNNAMED_WEIGHT
            weights[products] = 1
        named = [place for place in products if not self._all[place].is_general] or self._titled(question)
        on_savings = bool(self._savings and sort_of(fold(question)))
        return Aim(question, weights[self.topic_of], naming, named, is_on_savings=on_savings)

    def is_savings(self, entry: int) -> bool:
        return self._is_savings[self.topic_of[entry]]

    def entries_of(self, documents: Collection[int]) -> np.ndarray:
        return np.isin(self._ids, list(documents))

    def lacks(self, aim: Aim, best: int) -> bool:
        """Whether the question names a bank or product that the library lacks, so `best` is another's."""
        naming, topic = aim.naming, self.topic_of[best]
        if naming.named or not naming.issuers or not self._is_savings[topic]:
            return False
        if self._all[topic].issuer not in naming.issuers or not naming.narrowed:
            return True
        # The 모임 of "토스 모임통장" is a name, where the 좋은 of "토스 좋은 적금" only describes.
        if aim.asks_which or len(naming.stranger) < 2 or _DESCRIBES.search(naming.stranger):
            return False
        return not self._shelf.words.counts(spell(naming.stranger))[aim.weights > 0].any()

    def best(self, scores: np.ndarray, aim: Aim, count: int) -> list[int]:
        """The best topics, from a score for each source. A topic that the question settles on comes first."""
        best = np.zeros(len(self._all))
        np.maximum.at(best, self._of_source, scores)
        best[aim.named] += 4 * aim.is_settled
        places = np.argsort(-best, kind="stable")[:count]
        return [place for place in places.tolist() if best[place] > 0]

    def candidate(self, place: int, scores: np.ndarray) -> Candidate:
        members = sorted(self._all[place].members, key=lambda member: -scores[member])
        sources = [self._sources[member] for member in members]
        documents = tuple(DocumentName(source.id, source.name) for source in sources)
        return Candidate(self._titles[place], documents, sources[0].summary, float(scores[members[0]]))

    def candidates(self, places: Sequence[int], scores: np.ndarray) -> list[Candidate]:
        return sorted((self.candidate(place, scores) for place in places), key=lambda each: -each.score)

    def _titled(self, question: str) -> list[int]:
        """The other documents whose whole title, or whole file name, is in the question."""
        asked = joined(question)
        return [
            place
            for place in np.flatnonzero(~self._is_savings).tolist()
            for titles in [map(joined, (self._titles[place], self._all[place].title))]
            if any(len(title) >= SHORTEST_TITLE and title in asked for title in titles)
        ]

"""How well each text of an index matches a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from knowledge.library.search.index import TextIndex, rarity
from knowledge.library.search.questions import Idea, grams_in, ideas_in

# Two ideas within this many characters are probably in one sentence or row.
NEAR = 30
NEAR_WEIGHT = 0.3
GRAM_WEIGHT = 0.5
# Nearness is scored for pairs, so only for the rarest ideas of a long question.
NEAR_IDEAS = 8


@dataclass(frozen=True)
class Query:
    ideas: Sequence[Idea]
    grams: Sequence[str]

    @classmethod
    def of(cls, folded: str) -> "Query":
        return cls(ideas_in(folded), grams_in(folded))


def score(index: TextIndex, query: Query, scope: np.ndarray) -> np.ndarray:
    """BM25 over syllable pairs and ideas, plus a bonus for ideas that stand together. 0 outside `scope`."""

    def weight_of(counts: np.ndarray) -> float:
        # A word that is rare in the library but on every page of this product does not tell its pages apart.
        return (rarity(counts) + rarity(counts[scope])) / 2

    scores = np.zeros(index.size)
    for gram in query.grams:
        counts = index.counts(index.positions(gram))
        scores += GRAM_WEIGHT * weight_of(counts) * index.saturate(counts)

    located = []
    for idea in query.ideas:
        positions = index.positions_of_any(idea.terms)
        if len(positions):
            counts = index.counts(positions)
            weight = weight_of(counts)
            scores += weight * index.saturate(counts)
            located.append((weight, positions[scope[index.texts_at(positions)]]))

    located.sort(key=lambda each: -each[0])
    for (_, rarer), (weight, commoner) in combinations(located[:NEAR_IDEAS], 2):
        near = commoner.searchsorted(rarer + NEAR) - commoner.searchsorted(rarer - NEAR)
        same = commoner.searchsorted(rarer + 2) - commoner.searchsorted(rarer - 1)
        scores += NEAR_WEIGHT * weight * index.saturate(index.counts(rarer[near > same]))
    return scores * scope


def fuse(scores: np.ndarray, similarities: np.ndarray, scope: np.ndarray, share: float) -> np.ndarray:
    """Words and meaning on one scale from 0 to 1. A text with no vector yet (NaN) counts as middling."""
    known = scope & ~np.isnan(similarities)
    if not known.any():
        return scores
    floor, top = np.median(similarities[known]), similarities[known].max()
    meaning = np.nan_to_num((similarities - floor) / (top - floor or 1)).clip(0)
    return ((1 - share) * scores / (scores.max() or 1) + share * meaning) * scope

"""Where any substring occurs in a list of texts, and what BM25 makes of it."""

from collections.abc import Iterable, Sequence

import numpy as np

K1 = 1.2
B = 0.75


class TextIndex:
    """Every position of the texts, sorted by the two characters that start there.

    A term of any length is found from its rarest pair, so phrases need no second index.
    """

    def __init__(self, spelt: Sequence[str]) -> None:
        self.size = len(spelt)
        self._codes = _codes("\n".join(spelt) + "\n\n")
        pairs = _pairs(self._codes)
        self._positions = np.argsort(pairs, kind="stable").astype(np.int32)
        self._pairs = pairs[self._positions]
        lengths = np.array([len(text) + 1 for text in spelt], dtype=np.int64)
        self._starts = np.cumsum(lengths) - lengths
        self._damping = K1 * (1 - B + B * lengths / (lengths.mean() if self.size else 1))

    def __contains__(self, term: str) -> bool:
        return bool(len(self._find(term)))

    def _find(self, term: str) -> np.ndarray:
        """Its positions. A single character is too ambiguous to search for, and is found nowhere."""
        codes = _codes(term)
        if len(codes) < 2:
            return self._positions[:0]
        pairs = _pairs(codes)
        first, last = self._pairs.searchsorted(pairs), self._pairs.searchsorted(pairs, "right")
        rarest = int(np.argmin(last - first))
        found = self._positions[first[rarest] : last[rarest]] - rarest
        if len(codes) > 2:
            found = found[(found >= 0) & (found <= len(self._codes) - len(codes))]
            for offset, code in enumerate(codes):
                found = found[self._codes[found + offset] == code]
        return found

    def counts(self, term: str) -> np.ndarray:
        return np.bincount(self._starts.searchsorted(self._find(term), "right") - 1, minlength=self.size)

    def bm25(self, terms: Iterable[str], scope: np.ndarray) -> np.ndarray:
        scores = np.zeros(self.size)
        for counts in map(self.counts, set(terms)):
            # A word that is rare in the library but all over this document does not tell its parts apart.
            weight = (_rarity(counts) + _rarity(counts[scope])) / 2
            scores += weight * counts * (K1 + 1) / (counts + self._damping)
        return scores

    def share_held(self, terms: Iterable[str], texts: int | np.ndarray) -> float:
        """How much of these terms some texts hold, from 0 to 1. Rare ones count for more."""
        counts = [self.counts(term) for term in set(terms)]
        return sum(_rarity(each) for each in counts if each[texts].any()) / (sum(map(_rarity, counts)) or 1)


def scaled(scores: np.ndarray) -> np.ndarray:
    """Scale the scores so that the best is 1."""
    return scores / (scores.max(initial=0) or 1)


def _rarity(counts: np.ndarray) -> float:
    """BM25's inverse document frequency, in the form that stays positive in a library of one text."""
    holding = np.count_nonzero(counts)
    return float(np.log1p((len(counts) - holding + 0.5) / (holding + 0.5)))


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-16-le"), dtype=np.uint16)


def _pairs(codes: np.ndarray) -> np.ndarray:
    return codes[:-1].astype(np.uint32) << 16 | codes[1:]

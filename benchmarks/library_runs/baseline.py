"""Plain BM25 over character bigrams."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import mean

import numpy as np


def bigrams(text: str) -> list[str]:
    words = re.findall(r"\w+", text.lower())
    return [word[at : at + 2] for word in words for at in range(max(len(word) - 1, 1))]


def plain_bm25(texts: Sequence[str]) -> Callable[[str], list[int]]:
    """Gives the places of the hundred best texts for a question."""
    counts = [Counter(bigrams(text)) for text in texts]
    average = mean(count.total() for count in counts)
    postings = defaultdict(dict)
    for at, count in enumerate(counts):
        damping = 1.2 * (0.25 + 0.75 * count.total() / average)
        for gram, times in count.items():
            postings[gram][at] = times * 2.2 / (times + damping)

    def search(question: str) -> list[int]:
        scores = np.zeros(len(texts))
        for posting in (postings[gram] for gram in bigrams(question)):
            rarity = math.log1p((len(texts) - len(posting) + 0.5) / (len(posting) + 0.5))
            scores[list(posting)] += rarity * np.array(list(posting.values()))
        return np.argsort(-scores)[:100].tolist()

    return search

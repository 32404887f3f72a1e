"""The part of a passage that answers best, word for word."""

import re

import numpy as np

from knowledge.library.search.labels import label_of, share_asked
from knowledge.library.search.scoring import Query
from knowledge.library.search.text import spell

LONGEST = 260
# A label such as "가입금액" says nothing without the line after it.
SHORTEST = 40
MOST_SENTENCES = 4
GRAM_WEIGHT = 0.3
LABEL_WEIGHT = 0.5
_DIGIT = re.compile(r"\d")
_SENTENCE = re.compile(
    rf"\S.{{0,{LONGEST - 2}}}?(?:(?<=[^\d\s])[.?!](?=\s)|$)|\S.{{0,{LONGEST - 2}}}(?=\s)|\S{{1,{LONGEST}}}",
    re.MULTILINE,
)


def best_quote(text: str, query: Query) -> str:
    spans = [match.span() for match in _SENTENCE.finditer(text)]
    if not spans:
        return ""
    holds = np.zeros((len(spans), len(query.ideas) + len(query.grams)))
    spelt = [spell(text[start:end]) for start, end in spans]
    whole = "\n".join(spelt)
    for column, terms in enumerate([idea.terms for idea in query.ideas] + [(gram,) for gram in query.grams]):
        for term in terms:
            if term in whole:
                holds[[row for row, line in enumerate(spelt) if term in line], column] = 1
    weights = np.array([1] * len(query.ideas) + [GRAM_WEIGHT] * len(query.grams))
    weights = weights / np.sqrt(holds.sum(axis=0).clip(1))

    runs = [
        (first, last)
        for first in range(len(spans))
        for last in range(first, min(first + MOST_SENTENCES, len(spans)))
        if spans[last][1] - spans[first][0] <= LONGEST or last == first
    ]
    firsts, lasts = np.array(runs).T
    so_far = holds.cumsum(axis=0)
    found = (so_far[lasts] - so_far[firsts] + holds[firsts] > 0) @ weights
    labels = [_label_at(text, start) for start, _ in spans]
    found += LABEL_WEIGHT * np.array([share_asked(label, query.ideas) for label in labels])[firsts]
    first, last = runs[np.argmax(found * [_appeal(text[spans[a][0] : spans[b][1]]) for a, b in runs])]
    start, end = spans[first][0], spans[last][1]
    for (_, further), label in zip(spans[last + 1 :], labels[last + 1 :], strict=True):
        is_whole = end - start >= SHORTEST or re.search(r"[.?!]$|\S: .*\S$", text[start:end])
        if is_whole or (label and labels[first]) or further - start > LONGEST:
            break
        end = further
    return text[start:end].strip()


def _label_at(text: str, start: int) -> str:
    return label_of(text[start:].partition("\n")[0]) if text[start - 1 : start] in "\n" else ""


def _appeal(quote: str) -> float:
    """Of two quotes with the same words, the shorter and the one with a figure."""
    return (1.1 if _DIGIT.search(quote) else 1) * (1 - 0.2 * len(quote) / LONGEST)

"""Reranks the best matches. The scores order them, and say whether any of them answers.

"Library search" in docs/benchmarks.md tells how the constants were chosen.
"""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from knowledge.library.search.excerpts import Form
from knowledge.library.search.shelf import Entry

# The reranker's time goes by tokens, which are about four bytes in Korean and English alike.
BYTES_READ = 4600
FEWEST_READ, MOST_READ = 8, 24
LONGEST_READING = 700
# This many of the best excerpts are scored again, together with the sentence before them.
READ_AGAIN = 3
# The sentence before is shown too if it raises the score by this much.
CONTEXT_GAIN = 2.0
# "And where?" gives the reranker nothing to go by, and is nearly always about what was just quoted. So a row
# that was just quoted gains this much, and a sentence half. The gain fades as the question grows from 20 to
# 45 bytes.
IN_HAND, ELLIPTICAL = 4.0, (20, 45)
# The weight of the first-stage match score. It affects only the order.
MATCH_WEIGHT = 7.0

# The best score, plus its lead over the third best, has to pass a bar. The bar rises with the question's
# length and the number of excerpts searched, since both make a high score by chance more likely.
LONGEST_LEAD = 5.0
# The weight of word overlap. Without it, any date would partly answer "When is graduation?".
SHARED_WEIGHT = 4.0
BAR = -1.6
BAR_A_BYTE, LONGEST_QUESTION = 0.05, 120
BAR_A_DOUBLING, SMALL_SHELF = 0.8, 256


class Reranker(Protocol):
    def relevance(self, question: str, passages: Sequence[str]) -> list[float]: ...


@dataclass(frozen=True)
class Judged:
    # Its index in `Shelf.entries`.
    place: int
    score: float
    # The sort key: the reranker's score plus the weighted first-stage match.
    merit: float
    needs_sentence_before: bool = False
    is_in_hand: bool = False


def worth_reading(question: str, entries: Sequence[Entry]) -> int:
    """How many of the entries, from the first, fit in the reranker's budget."""
    costs = np.cumsum([len(f"{question}{_reading(entry)}".encode()) for entry in entries])
    return max(FEWEST_READ, int(costs.searchsorted(BYTES_READ)))


def judge(
    reranker: Reranker,
    question: str,
    entries: dict[int, Entry],
    matches: np.ndarray,
    in_hand: Container[int] = (),
) -> list[Judged]:
    """Rerank, best first. `in_hand` are the entries that the last answer quoted, or that follow those."""
    favour = IN_HAND * np.interp(len(question.encode()), ELLIPTICAL, (1, 0))

    def judged(place: int, score: float, needs_sentence_before: bool = False) -> Judged:
        score += favour * (place in in_hand) * (1 if entries[place].excerpt.form == Form.ROW else 0.5)
        return Judged(
            place, score, score + MATCH_WEIGHT * matches[place], needs_sentence_before, place in in_hand
        )

    scores = reranker.relevance(question, [_reading(entry) for entry in entries.values()])
    alone = dict(zip(entries, scores, strict=True))
    found = {place: judged(place, score) for place, score in alone.items()}
    best = sorted(found, key=lambda place: -found[place].merit)[:READ_AGAIN]
    again = [place for place in best if entries[place].sentence_before]
    scores = reranker.relevance(question, [_reading(entries[place], in_context=True) for place in again])
    for place, score in zip(again, scores, strict=True):
        found[place] = judged(place, (alone[place] + score) / 2, score - alone[place] > CONTEXT_GAIN)
    return sorted(found.values(), key=lambda each: -each.merit)


def by_match_alone(places: Sequence[int], matches: np.ndarray) -> list[Judged]:
    found = (Judged(place, 0, MATCH_WEIGHT * matches[place]) for place in places)
    return sorted(found, key=lambda each: -each.merit)


def confidence(question: str, judged: Sequence[Judged], searched: int, shared: float) -> float:
    """Above 0 if the best of them answers. `shared` is how much of the question's words it holds."""
    best, scores = judged[0].score, sorted((each.score for each in judged), reverse=True)
    lead = min(best - scores[2], LONGEST_LEAD) if len(scores) > 2 else LONGEST_LEAD / 2
    length = min(len(question.encode()), LONGEST_QUESTION)
    doublings = math.log2(max(searched / SMALL_SHELF, 1))
    return float(
        best + lead + SHARED_WEIGHT * shared - (BAR + BAR_A_BYTE * length + BAR_A_DOUBLING * doublings)
    )


def _reading(entry: Entry, *, in_context: bool = False) -> str:
    """The text to rerank. Headings and any lead-in come last, so they are not taken for the answer."""
    excerpt, above = entry.excerpt, entry.headings
    if excerpt.label.endswith("."):
        excerpt, above = replace(excerpt, label=""), [*above, excerpt.label]
    text = excerpt.reading[:LONGEST_READING]
    if in_context and entry.sentence_before:
        text = f"{entry.sentence_before.quote} {excerpt.quote}"[-LONGEST_READING:]
    return f"{text} ({', '.join(above)})"

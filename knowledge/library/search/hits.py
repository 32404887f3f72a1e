"""From judged excerpts to what a search returns: a ranking of passages, and the quotes that answer."""

import math
from collections.abc import Sequence

import numpy as np

from knowledge.library.search.context import with_context
from knowledge.library.search.excerpts import Form
from knowledge.library.search.judging import MATCH_WEIGHT, Judged
from knowledge.library.search.records import Hit
from knowledge.library.search.shelf import Entry, Shelf
from knowledge.library.search.text import word_grams

# A runner-up is also shown if its merit is within CLOSE of the best, and all quotes fit in ROOM characters.
CLOSE = 2.8
MOST_ANSWERS = 3
ROOM = 470


def ranking(shelf: Shelf, judged: Sequence[Judged], matches: np.ndarray, limit: int) -> list[Hit]:
    """The best passage of each page; a page's other passages only when pages run out."""
    order = np.argsort(-matches, kind="stable")[: np.count_nonzero(matches)]
    _, firsts = np.unique(shelf.passage_of[order], return_index=True)
    # Entries that were not reranked come last, in order of match score.
    floor = min((each.merit for each in judged), default=0)
    unread = [Judged(at, floor, floor - 1 / (1 + matches[at])) for at in order[np.sort(firsts)][: 3 * limit]]
    each_passage: dict[int, Judged] = {}
    each_page: dict[tuple[int, int], Judged] = {}
    for each in [*judged, *unread]:
        entry = shelf.entries[each.place]
        each_passage.setdefault(entry.passage.id, each)
        each_page.setdefault((entry.source.id, entry.passage.page or -entry.passage.id), each)
    ranked = list(dict.fromkeys([*each_page.values(), *each_passage.values()]))[:limit]
    return [hit_for(shelf, each) for each in ranked]


def answers(shelf: Shelf, judged: Sequence[Judged], question: str) -> list[Hit]:
    """The best and its close rivals, best first. Neighbours are joined, in the document's order."""
    shown: dict[int, Judged] = {}
    for each in judged[:MOST_ANSWERS]:
        if shown and not _is_a_rival(shelf, each.place, judged[0], question):
            continue
        places = [place for place in _shown_with(shelf, each) if place not in shown]
        length = sum(len(shelf.entries[place].excerpt.quote) for place in [*shown, *places])
        if not shown or (judged[0].merit - each.merit < CLOSE and length <= ROOM):
            shown |= dict.fromkeys(places, each)
    runs: list[list[int]] = []
    for place in sorted(shown):
        if runs and runs[-1][-1] == place - 1 and shelf.entries[place].at:
            runs[-1].append(place)
        else:
            runs.append([place])
    found = [_quoting(shelf, run, max(shown[place].merit for place in run)) for run in runs]
    return sorted(found, key=lambda hit: -hit.score)


def hit_for(shelf: Shelf, judged: Judged) -> Hit:
    return _quoting(shelf, _shown_with(shelf, judged), judged.merit)


def _is_a_rival(shelf: Shelf, place: int, best: Judged, question: str) -> bool:
    """Whether to show this excerpt beside the best one. A heading is never shown.

    A table's rows look alike to the reranker, so the words shared with the question decide between them.
    """
    own, theirs = shelf.entries[place], shelf.entries[best.place]
    if own.passage is theirs.passage and own.excerpt.head and theirs.excerpt.head:
        words = word_grams(question)
        shares = [shelf.words.share_held(words, at) for at in (place, best.place)]
        return shares[0] > shares[1] if best.is_in_hand else shares[0] >= shares[1]
    return own.excerpt.form != Form.HEADING


def _shown_with(shelf: Shelf, judged: Judged) -> list[int]:
    entry = shelf.entries[judged.place]
    around = with_context(entry.neighbours, entry.at)
    first = min(around.start, entry.at - judged.needs_sentence_before)
    return [judged.place - entry.at + at for at in range(first, around.stop)]


def _quoting(shelf: Shelf, places: Sequence[int], merit: float) -> Hit:
    return hit_quoting([shelf.entries[place] for place in places], 1 / (1 + math.exp(MATCH_WEIGHT - merit)))


def hit_quoting(entries: Sequence[Entry], score: float) -> Hit:
    """A hit that quotes these adjacent entries of one passage."""
    first, excerpts = entries[0], tuple(entry.excerpt for entry in entries)
    source, passage = first.source, first.passage
    return Hit(
        chunk_id=passage.id,
        document_id=source.id,
        file=source.name,
        page=passage.page,
        heading=passage.heading,
        paragraph=passage.paragraph,
        text=passage.text,
        score=score,
        quote=passage.text[excerpts[0].start : excerpts[-1].end],
        excerpts=excerpts,
        neighbours=first.neighbours,
        title=first.title,
    )

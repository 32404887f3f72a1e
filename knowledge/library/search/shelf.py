"""All the excerpts of a set of documents, and a first, quick measure of how each matches a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.library.search.excerpts import Excerpt, Form
from knowledge.library.search.index import TextIndex, scaled
from knowledge.library.search.products import heading_of, title_of
from knowledge.library.search.records import Passage, Source
from knowledge.library.search.text import joined, sound, sound_grams, spell, word_grams

# Weights of the match score's parts. Each part runs from 0 to 1, where 1 is the best in the search's scope.
OWN_WORDS = 0.14
SOUNDS = 0.14
PASSAGE_WORDS = 0.24
MEANING = 0.48
# Between these lengths in bytes, the passage's match gains weight: no sentence holds all of a long question.
LONG_QUESTION = (90, 150)

_TOPIC = re.compile(r"(?:\w{2,}?(?=[은는](?:요)?\b)|\d+\w?)")


@dataclass(frozen=True)
class Entry:
    """An excerpt with its document and passage."""

    source: Source
    passage: Passage
    title: str
    # All the excerpts of its passage, and which of them it is.
    neighbours: Sequence[Excerpt]
    at: int

    @property
    def excerpt(self) -> Excerpt:
        return self.neighbours[self.at]

    @property
    def headings(self) -> list[str]:
        """From the document's title down."""
        return list(dict.fromkeys([self.title, *self.excerpt.headings]))

    @property
    def text(self) -> str:
        """As it is indexed and embedded."""
        return f"{' > '.join(self.headings)}: {self.excerpt.reading}"

    @property
    def paragraph(self) -> str:
        return self.passage.text.split("\n")[self.excerpt.line]

    @property
    def sentence_before(self) -> Excerpt | None:
        """The previous sentence of the paragraph, which may hold what "he" or "this" refers to."""
        before = self.neighbours[self.at - 1] if self.at else None
        is_prose = before and self.excerpt.form == Form.SENTENCE and before.line == self.excerpt.line
        return before if is_prose else None


def entries_of(source: Source) -> list[Entry]:
    title = heading_of(source) or title_of(source)
    return [
        Entry(source, passage, title, excerpts, at)
        for passage in source.passages
        for excerpts in [passage.excerpts()]
        for at in range(len(excerpts))
    ]


class Shelf:
    """Arrays here have a value for each of `entries`."""

    def __init__(self, sources: Sequence[Source]) -> None:
        each_source = [entries_of(source) for source in sources]
        self.entries = [entry for entries in each_source for entry in entries]
        self.source_of = np.repeat(np.arange(len(sources)), [len(entries) for entries in each_source])
        opens_a_passage = np.array([entry.at == 0 for entry in self.entries], dtype=bool)
        self.passage_of = opens_a_passage.cumsum() - 1
        self._firsts = np.flatnonzero(opens_a_passage)
        spelt = [spell(entry.text) for entry in self.entries]
        self.words = TextIndex(spelt)
        self._sounds = TextIndex(list(map(sound, spelt)))
        firsts = (self.entries[first] for first in self._firsts)
        self._passages = TextIndex(
            [spell(f"{each.source.name} {' '.join(each.headings)}\n{each.passage.text}") for each in firsts]
        )

    def match(self, question: str, scope: np.ndarray, similarities: np.ndarray | None) -> np.ndarray:
        """Each entry's match score: up to about 1, and 0 outside `scope`. With no vector, by words only."""
        pairs = word_grams(question)
        sounds = [gram for word in question.split() for gram in sound_grams(spell(word))]
        by_passage = scaled(self._passages.bm25(pairs, scope[self._firsts])[self.passage_of] * scope)
        matches = (
            OWN_WORDS * scaled(self.words.bm25(pairs, scope) * scope)
            + SOUNDS * scaled(self._sounds.bm25(sounds, scope) * scope)
            + PASSAGE_WORDS * by_passage
        ) / (1 - MEANING)
        if similarities is not None and (known := scope & ~np.isnan(similarities)).any():
            floor = np.median(similarities[known]) if known.sum() > 2 else 0
            meaning = scaled(np.where(known, similarities - floor, 0).clip(0))
            matches = np.where(known, (1 - MEANING) * matches + MEANING * meaning, matches)
        return matches + np.interp(len(question.encode()), LONG_QUESTION, (0, 1)) * by_passage

    def mentions(self, text: str) -> np.ndarray:
        """Each entry's BM25 score for the text, scaled so that the best in the library is 1."""
        return scaled(self.words.bm25(word_grams(text), np.ones(len(self.entries), dtype=bool)))

    def in_hand(self, question: str, answer: str, among: np.ndarray) -> list[int]:
        """The first two excerpts that the last answer quoted, each with any sentence that goes on from it.

        None if the question turns to something that they do not mention, as "4반은?" and "축구는 얼마야?" do.
        """
        quoted, starts = joined(answer), {}
        for place in np.flatnonzero(among).tolist():
            excerpt = self.entries[place].excerpt
            if excerpt.form != Form.HEADING and excerpt.words and excerpt.words in quoted:
                starts[place] = quoted.index(excerpt.words)
        firsts = sorted(starts, key=starts.__getitem__)[:2]
        held = spell(" ".join(self.entries[at].text for at in firsts))
        if any(spell(topic) not in held for topic in _TOPIC.findall(question)):
            return []
        following = [at + 1 for at in firsts if at + 1 < len(self.entries)]
        return firsts + [at for at in following if self.entries[at].sentence_before]

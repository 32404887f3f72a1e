"""Searches one set of documents: which topics fit a question, and which excerpts answer it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest

import numpy as np

from core.language import Cause, Unavailable
from knowledge.library.search import hits, judging
from knowledge.library.search.index import TextIndex, scaled
from knowledge.library.search.judging import MOST_READ, Judged, Reranker
from knowledge.library.search.orders import gives_orders
from knowledge.library.search.records import Candidate, Findings, Hit, SoFar, Source
from knowledge.library.search.shelf import Shelf
from knowledge.library.search.text import spell, word_grams
from knowledge.library.search.topics import Aim, Topics
from knowledge.library.search.typos import respelt, tidied

CANDIDATES = 5
HITS = 10
# Only the start of a longer question is searched for.
QUESTION_LENGTH = 300
SUMMARY_WEIGHT = 0.5
# Added to the match score of excerpts that belong to the conversation's current subject.
LOYALTY = 0.4
# The confidence threshold for a follow-up. It is lower because a follow-up leaves its subject unsaid.
FOLLOW_UP_BAR = -2.5
# The reranker knows little banking vocabulary, so a question about an account has a much lower threshold. It
# applies in full once the documents searched contain the FAMILIAR share of the question's words.
ACCOUNT_BAR, FAMILIAR = -8.0, 0.1
# With no reranker, an excerpt is shown if it holds this share of the question's words.
LEAST_SHARED = 0.1
# Below this confidence, an answer is offered only as the nearest thing found.
SURE = 2.0
# How many topics `rank` reads, and how many excerpts of each.
TOPICS_RANKED, EXCERPTS_A_TOPIC = 8, 2


@dataclass(frozen=True)
class _Search:
    matches: np.ndarray
    # Best first.
    judged: list[Judged]
    unjudged: Cause | None
    is_answered: bool = False
    is_sure: bool = False


class Engine:
    """Immutable once built, so threads may share it. `savings` are the ids of documents on savings accounts.

    `similarities` is always each entry's cosine with the question, in the order of `shelf.entries`.
    """

    def __init__(self, sources: Sequence[Source], savings: Collection[int] = ()) -> None:
        self.sources = sources
        self.shelf = Shelf(sources)
        self.topics = Topics(sources, savings, self.shelf)
        self._summaries = TextIndex([spell(f"{source.name}\n{source.summary}") for source in sources])

    def named_in(self, question: str) -> list[Candidate]:
        aim = self._aim(question)
        return self.topics.candidates(aim.named, self._best_by_source(self._matches(aim, None)))

    def words_to_embed(self, question: str, within: Collection[int] | None = None) -> str:
        return tidied(self._aim(question, within).asked)

    def is_about_an_account(self, question: str, within: Collection[int] | None = None) -> bool:
        return self._aim(question, within).is_on_savings

    def look_up(
        self,
        question: str,
        within: Collection[int] | None = None,
        similarities: np.ndarray | None = None,
        reranker: Reranker | None = None,
        *,
        so_far: SoFar | None = None,
        in_other_words: str = "",
        limit: int = HITS,
    ) -> Findings:
        """`in_other_words` is the question's topic in the documents' vocabulary, if the caller knows it."""
        aim = self._aim(question, within)
        if in_other_words:
            aim = replace(aim, asked=f"{in_other_words} {aim.asked}")
        elif so_far and not (aim.naming.named or aim.naming.issuers):  # It may not be about savings.
            aim = replace(aim, is_on_savings=False)
        search = self._search(aim, similarities, reranker, so_far or SoFar(()))
        candidates = self._candidates(aim, search)
        answerable = search.is_answered or (aim.asks_which and bool(search.judged and aim.naming.narrowed))
        # Quotes from two documents side by side would read as one answer.
        topic_of = self.topics.topic_of
        rivals = [each for each in search.judged if topic_of[each.place] == topic_of[search.judged[0].place]]
        return Findings(
            candidates=candidates,
            subject=candidates[0] if answerable and not aim.asks_which else None,
            hits=hits.ranking(self.shelf, search.judged, search.matches, limit),
            answerable=answerable,
            asks_which=aim.asks_which,
            answers=hits.answers(self.shelf, rivals, aim.asked) if search.is_answered else [],
            is_sure=search.is_sure,
            unjudged=search.unjudged,
        )

    def rank(
        self,
        question: str,
        within: Collection[int],
        similarities: np.ndarray | None = None,
        reranker: Reranker | None = None,
    ) -> list[tuple[Candidate, Hit]]:
        """The topics among these documents that fit best, each with its best excerpt."""
        aim = self._aim(question, within)
        matches, topic_of = self._matches(aim, similarities), self.topics.topic_of
        scores = self._best_by_source(matches)
        places = [
            place
            for topic in self.topics.best(scores, aim, TOPICS_RANKED)
            for place in islice(self._best(matches * (topic_of == topic)), EXCERPTS_A_TOPIC)
        ]
        judged, _unjudged = self._judge(tidied(aim.asked), places, matches, reranker)
        best: dict[int, Judged] = {}
        for each in judged:
            best.setdefault(topic_of[each.place], each)
        return [(self.topics.candidate(at, scores), hits.hit_for(self.shelf, best[at])) for at in best]

    def _aim(self, question: str, within: Collection[int] | None = None) -> Aim:
        return self.topics.aim(question[:QUESTION_LENGTH], within)

    def _search(
        self, aim: Aim, similarities: np.ndarray | None, reranker: Reranker | None, so_far: SoFar
    ) -> _Search:
        """In a conversation, rerank the best matches inside and outside its subject, taken in turn."""
        in_subject = self.topics.entries_of(so_far.documents) & (aim.weights > 0)
        in_hand = self.shelf.in_hand(aim.asked, so_far.answer, in_subject)
        matches = self._matches(aim, similarities) + LOYALTY * in_subject
        sides = (islice(self._best(matches * side), MOST_READ) for side in (in_subject, ~in_subject))
        in_turn = (place for pair in zip_longest(*sides) for place in pair if place is not None)
        places = list(dict.fromkeys([*in_hand, *in_turn]))[:MOST_READ]
        entries = [self.shelf.entries[place] for place in places]
        question = respelt(tidied(aim.asked), (entry.text for entry in entries), self.shelf.words)
        places = places[: judging.worth_reading(question, entries)]
        judged, unjudged = self._judge(question, places, matches, reranker, in_hand)
        if not judged or not any(map(str.isalnum, question)) or self.topics.lacks(aim, judged[0].place):
            return _Search(matches, judged, unjudged)
        shared = self.shelf.words.share_held(word_grams(question), judged[0].place)
        if unjudged:
            return _Search(matches, judged, unjudged, is_answered=shared > LEAST_SHARED)
        goes_on = in_subject[judged[0].place]
        searched = int(np.count_nonzero(in_subject if goes_on else aim.weights))
        confidence = judging.confidence(question, judged, searched, shared)
        if aim.is_on_savings and self.topics.is_savings(judged[0].place):
            known = self.shelf.words.share_held(word_grams(question), aim.weights > 0)
            bar = ACCOUNT_BAR * min(1, known / FAMILIAR)
        else:
            bar = FOLLOW_UP_BAR if goes_on else 0
        return _Search(
            matches,
            judged,
            None,
            is_answered=confidence > bar,
            is_sure=confidence > SURE and not judged[0].is_in_hand,
        )

    def _matches(self, aim: Aim, similarities: np.ndarray | None) -> np.ndarray:
        matches = self.shelf.match(aim.asked, aim.weights > 0, similarities)
        # If the subject is settled or a list is asked for, excerpts that match nothing still rank, last.
        return (matches + 1e-6 * (aim.is_settled or aim.asks_which)) * aim.weights

    def _best(self, matches: np.ndarray) -> Iterator[int]:
        """Indexes of matching entries, best first, without repeats within a topic or prompt injections."""
        seen = set()
        for place in np.argsort(-matches, kind="stable")[: np.count_nonzero(matches)].tolist():
            entry = self.shelf.entries[place]
            text = self.topics.topic_of[place], entry.excerpt.label, entry.excerpt.words
            if not entry.passage.page:  # The same words under another heading are another fact.
                text = self.topics.topic_of[place], entry.passage.heading, entry.excerpt.reading
            if text not in seen and not gives_orders(entry.paragraph):
                seen.add(text)
                yield place

    def _judge(
        self,
        question: str,
        places: list[int],
        matches: np.ndarray,
        reranker: Reranker | None,
        in_hand: Sequence[int] = (),
    ) -> tuple[list[Judged], Cause | None]:
        """Rerank the entries. With no reranker, order them by match score and also return the cause."""
        entries = {place: self.shelf.entries[place] for place in places}
        try:
            if reranker:
                return judging.judge(reranker, question, entries, matches, in_hand), None
            cause = Cause.OFF
        except Unavailable as error:
            cause = error.cause
        return judging.by_match_alone(places, matches), cause

    def _candidates(self, aim: Aim, search: _Search) -> list[Candidate]:
        """Rank topics by their summaries and best excerpts, as a summary cannot hold every condition."""
        in_scope = self._best_by_source(aim.weights) > 0
        summaries = scaled(self._summaries.bm25(word_grams(aim.asked), in_scope) * in_scope)
        scores = self._best_by_source(search.matches) + SUMMARY_WEIGHT * summaries
        if search.judged and (
            search.is_answered or not aim.asks_which
        ):  # The document that holds the answer ranks first.
            scores[self.shelf.source_of[search.judged[0].place]] += 2
        return [self.topics.candidate(topic, scores) for topic in self.topics.best(scores, aim, CANDIDATES)]

    def _best_by_source(self, scores: np.ndarray) -> np.ndarray:
        best = np.zeros(len(self.sources))
        np.maximum.at(best, self.shelf.source_of, scores)
        return best

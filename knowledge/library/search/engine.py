"""The two tracks over one set of documents, and the choice between them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from knowledge.library.search import declining
from knowledge.library.search.audience import Audience, Fit, audience_in, who_may_join
from knowledge.library.search.index import TextIndex
from knowledge.library.search.labels import labels_in
from knowledge.library.search.naming import Names, Naming
from knowledge.library.search.products import SORT, group, sort_of
from knowledge.library.search.questions import Idea, ideas_in, request_for_choice
from knowledge.library.search.quotes import best_quote
from knowledge.library.search.records import Candidate, DocumentName, Findings, Hit, Source
from knowledge.library.search.scoring import Query, fuse, score
from knowledge.library.search.text import fold, spell

CANDIDATES = 5
HITS = 10
# Only the start of a longer question is searched for.
QUESTION_LENGTH = 500
SUMMARY_WEIGHT = 0.5
# Against 1 for the subject: its bank's general terms, a product of the other sort, and other documents
# when the question may only seem to name one.
GENERAL_TERMS_WEIGHT = 0.6
OTHER_SORT_WEIGHT = 0.4
UNNAMED_WEIGHT = 0.85
# A product's papers state what matters first, and qualify it later.
OPENING_BONUS = 0.6
# A short question is answered by the row that bears its words as a label; other rows only mention them.
LABEL_WEIGHT = 1.0
LABEL_IDEAS = 2
# More than words can score, so that they only order products which admit the person alike.
FIT_WEIGHT = 2
MEANING_SHARE = 0.2


@dataclass(frozen=True)
class _Aim:
    folded: str
    naming: Naming
    asks_which: bool
    query: Query
    # For each passage; 0 outside the subject.
    weights: np.ndarray
    has_subject: bool = False
    # Whether a name shut other documents out, which a survey should still list after it.
    is_narrowed: bool = False
    audience: Audience | None = None


class Engine:
    """Immutable once built, so threads may share it.

    `similarities` is always each passage's cosine with the question, in the order of `passages`.
    """

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self.products = group(sources)
        self.passages = [passage for source in sources for passage in source.passages]
        self._names = Names(self.products)
        self._sorts = [sort_of(fold(product.title)) for product in self.products]
        sizes = np.array([len(source.passages) for source in sources], dtype=int)
        self._source_of = np.repeat(np.arange(len(sources)), sizes)
        self._document_ids = np.array([source.id for source in sources], dtype=int)[self._source_of]
        self._product_of_source = np.zeros(len(sources), dtype=int)
        for place, product in enumerate(self.products):
            self._product_of_source[list(product.members)] = place
        self._product_of = self._product_of_source[self._source_of]
        self._texts = TextIndex([spell(f"{passage.heading}\n{passage.text}") for passage in self.passages])
        self._labels = TextIndex([labels_in(passage.text) for passage in self.passages])
        self._who_may_join = [who_may_join(source.passages) for source in sources]
        titles = [self.products[place].title for place in self._product_of_source]
        self._summaries = TextIndex(
            [spell(f"{title}\n{source.summary}") for title, source in zip(titles, sources, strict=True)]
        )
        self._depth = np.arange(len(self.passages)) - (np.cumsum(sizes) - sizes)[self._source_of]

    def survey(self, question: str, similarities: np.ndarray | None = None) -> list[Candidate]:
        aim = self._aim(question, None)
        return self._survey(aim, self._scores(aim, similarities))

    def named_in(self, question: str) -> list[Candidate]:
        aim = self._aim(question, None)
        places = [place for place in _subjects(aim.naming) if not self.products[place].is_general]
        if aim.asks_which or not places:
            return []
        return self._survey(aim, self._scores(aim, None))[: len(places)]

    def search(
        self,
        question: str,
        within: Collection[int] | None = None,
        limit: int = HITS,
        similarities: np.ndarray | None = None,
    ) -> list[Hit]:
        aim = self._aim(question, within)
        return self._hits(self._scores(aim, similarities), aim.query, limit)

    def look_up(
        self, question: str, within: Collection[int] | None = None, similarities: np.ndarray | None = None
    ) -> Findings:
        aim = self._aim(question, within)
        scores = self._scores(aim, similarities)
        candidates = self._survey(aim, scores)
        if aim.asks_which:
            theirs = (scores * np.isin(self._document_ids, each.document_ids) for each in candidates)
            hits = [hit for their_scores in theirs for hit in self._hits(their_scores, aim.query, 1)]
        else:
            hits = self._hits(scores, aim.query, HITS)
        answerable = bool(hits) and self._answers(aim, scores)
        subject = candidates[0] if answerable and not aim.asks_which else None
        return Findings(candidates, subject, hits, answerable, aim.asks_which)

    def _aim(self, question: str, within: Collection[int] | None) -> _Aim:
        folded = fold(question[:QUESTION_LENGTH])
        naming = self._names.read(folded)
        if within is not None:
            inside = np.isin(self._document_ids, list(within)).astype(float)
            is_theirs = inside[np.isin(self._product_of, naming.named)].any()
            return _Aim(folded, naming, False, Query.of(naming.rest if is_theirs else folded), inside, True)

        if _asks_which(folded, naming):
            weights = self._weights_for_choice(sort_of(folded), naming.issuers)
            audience = audience_in(naming.unnamed)
            return _Aim(folded, naming, True, Query.of(naming.unnamed), weights, audience=audience)

        subjects = _subjects(naming)
        weights = np.full(len(self.products), UNNAMED_WEIGHT)
        if is_sure := bool(subjects and naming.is_sure):
            issuers = {self.products[place].issuer for place in subjects}
            weights = GENERAL_TERMS_WEIGHT * np.array(
                [each.is_general and each.issuer in issuers for each in self.products]
            )
        weights[subjects] = 1
        query = Query.of(naming.rest if is_sure else folded)
        return _Aim(
            folded, naming, False, query, weights[self._product_of], is_sure and bool(naming.named), is_sure
        )

    def _weights_for_choice(self, sorts: set[str], issuers: set[str]) -> np.ndarray:
        weights = np.ones(len(self.products))
        for place, (product, own) in enumerate(zip(self.products, self._sorts, strict=True)):
            if issuers and product.issuer not in issuers:
                weights[place] = 0
            elif product.is_general or (sorts and not sorts & own):
                weights[place] = OTHER_SORT_WEIGHT
        return weights[self._product_of]

    def _scores(self, aim: _Aim, similarities: np.ndarray | None) -> np.ndarray:
        scope = aim.weights > 0
        scores = score(self._texts, aim.query, scope)
        if aim.has_subject and len(aim.query.ideas) <= LABEL_IDEAS:
            scores += LABEL_WEIGHT * score(self._labels, Query(aim.query.ideas, ()), scope)
        if similarities is not None:
            scores = fuse(scores, similarities, scope, MEANING_SHARE)
        if (
            aim.has_subject
            or aim.is_narrowed
            or (aim.asks_which and not any(idea.is_noun for idea in aim.query.ideas))
        ):
            # Even a passage with none of the words is worth offering, last.
            scores = scores + 1e-6
        # So is any passage of a document whose summary alone has them.
        scores = (
            scores
            + 1e-6 * score(self._summaries, aim.query, self._best_by_source(aim.weights) > 0)[self._source_of]
        )
        if aim.naming.is_sure or aim.has_subject:
            scores = scores * (1 + OPENING_BONUS / (1 + self._depth / 2))
        return scores * aim.weights

    def _survey(self, aim: _Aim, scores: np.ndarray) -> list[Candidate]:
        ranked = self._rank_sources(aim, scores)
        if aim.audience:
            ranked = self._for_audience(aim.audience, ranked, self._best_by_source(aim.weights))
        if not aim.asks_which and scores.any():
            # The subject leads: what the question names, and of those the one that holds the answer.
            ranked[self._source_of[scores.argmax()]] += 1
            ranked += 3 * aim.is_narrowed * (self._best_by_source(aim.weights) == 1)
        if aim.is_narrowed:
            wide = replace(aim, query=Query.of(aim.naming.unnamed), weights=1.0 * (aim.weights == 0))
            ranked += 0.5 * self._rank_sources(wide, score(self._texts, wide.query, wide.weights > 0))
        best = np.zeros(len(self.products))
        np.maximum.at(best, self._product_of_source, ranked)
        places = np.argsort(-best, kind="stable")[:CANDIDATES]
        return [self._candidate(int(place), ranked) for place in places if best[place] > 0]

    def _rank_sources(self, aim: _Aim, scores: np.ndarray) -> np.ndarray:
        """A summary cannot hold every condition, so a document's best passage speaks for it too."""
        weights = self._best_by_source(aim.weights)
        summaries = score(self._summaries, aim.query, weights > 0) * weights
        return _scaled(self._best_by_source(scores)) + SUMMARY_WEIGHT * _scaled(summaries)

    def _for_audience(self, audience: Audience, ranked: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Who may join counts for more than a mention elsewhere, as in "minors cannot close it by phone"."""
        lines = ("\n".join(self._who_may_join[at] for at in product.members) for product in self.products)
        fits = np.array(
            [audience.fit(product.title, line) for product, line in zip(self.products, lines, strict=True)]
        )[self._product_of_source]
        lifted = (ranked + FIT_WEIGHT * fits * weights) * (ranked > 0) * (fits != Fit.SHUT_OUT)
        return lifted if lifted.any() else ranked

    def _answers(self, aim: _Aim, scores: np.ndarray) -> bool:
        naming, scope = aim.naming, np.flatnonzero(aim.weights)
        if declining.is_out_of_reach(aim.folded, naming, self.products):
            return False
        unknown = declining.unknown_product(naming)
        if unknown and not self._holding([unknown])[scope].any():
            return False
        presences = [self._presence(idea) for idea in aim.query.ideas]
        places = [scope]
        if not aim.has_subject:
            # Words scattered over a library answer nothing: they must meet in a passage or beside it.
            best = np.argsort(-scores, kind="stable")[:CANDIDATES]
            places = [
                scope[(abs(scope - at) <= 1) & (self._source_of[scope] == self._source_of[at])] for at in best
            ]
        lenient = aim.has_subject or aim.asks_which or bool(naming.issuers and SORT.search(aim.folded))
        return any(
            declining.is_answered(presences, place, len(self.sources), lenient=lenient) for place in places
        )

    def _presence(self, idea: Idea) -> declining.Presence:
        passages = self._holding(idea.terms)
        if idea.is_noun and not idea.word.isascii():
            # A last syllable is often a suffix: 결산일, 가입액.
            passages |= self._holding([spell(idea.word[:-1])])
            # A compound may be written apart: 우대조건 as 우대 … 조건.
            for cut in range(2, len(idea.word) - 1):
                passages |= self._holding([spell(idea.word[:cut])]) & self._holding([spell(idea.word[cut:])])
        return declining.Presence(idea, passages, len(np.unique(self._source_of[passages])))

    def _holding(self, terms: Sequence[str]) -> np.ndarray:
        """Which passages hold one of the terms, in their text or their document's title or summary."""
        in_text = self._texts.counts(self._texts.positions_of_any(terms)) > 0
        in_summary = self._summaries.counts(self._summaries.positions_of_any(terms)) > 0
        return in_text | in_summary[self._source_of]

    def _best_by_source(self, scores: np.ndarray) -> np.ndarray:
        best = np.zeros(len(self.sources))
        np.maximum.at(best, self._source_of, scores)
        return best

    def _candidate(self, place: int, ranked: np.ndarray) -> Candidate:
        product = self.products[place]
        members = sorted(product.members, key=lambda member: -ranked[member])
        sources = [self.sources[member] for member in members]
        documents = tuple(DocumentName(source.id, source.name) for source in sources)
        return Candidate(product.title, documents, sources[0].summary, float(ranked[members[0]]))

    def _hits(self, scores: np.ndarray, query: Query, limit: int) -> list[Hit]:
        """The best passage of each page; a page's other passages only when pages run out."""
        firsts: list[int] = []
        others: list[int] = []
        seen = set()
        for place in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]:
            passage = self.passages[place]
            page = (self._source_of[place], passage.page or -passage.id)
            (others if page in seen else firsts).append(place)
            seen.add(page)
            if len(firsts) == limit:
                break
        return [self._hit(place, float(scores[place]), query) for place in [*firsts, *others][:limit]]

    def _hit(self, place: int, score: float, query: Query) -> Hit:
        (pk, page, heading, paragraph, text), source = (
            self.passages[place],
            self.sources[self._source_of[place]],
        )
        return Hit(pk, source.id, source.name, page, heading, paragraph, text, score, best_quote(text, query))


def _asks_which(folded: str, naming: Naming) -> bool:
    request, sort = request_for_choice(folded), SORT.search(folded)
    if not request or not naming.named:
        return bool(request)
    # "굴비 적금 알려줘" and "굴비 적금에 우대되는 거 있어?" have the form of a choice, but have made it.
    asks_further = sort and sort.end() < request.start() and "추천" not in folded
    return not (naming.issuers or asks_further or not ideas_in(naming.rest))


def _subjects(naming: Naming) -> list[int]:
    return naming.named or (naming.narrowed if naming.issuers else [])


def _scaled(scores: np.ndarray) -> np.ndarray:
    return scores / (scores.max(initial=0) or 1)

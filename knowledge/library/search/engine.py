"""The two tracks over one set of documents, and the choice between them."""

from collections.abc import Collection, Sequence

import numpy as np

from knowledge.library.search.declining import is_covered, names_a_stranger
from knowledge.library.search.index import TextIndex
from knowledge.library.search.naming import Names, Naming
from knowledge.library.search.products import group, sort_of
from knowledge.library.search.questions import asks_which
from knowledge.library.search.quotes import best_quote
from knowledge.library.search.records import Candidate, DocumentName, Findings, Hit, Source
from knowledge.library.search.scoring import Query, fuse, score
from knowledge.library.search.text import fold, spell

CANDIDATES = 5
# Only the start of a longer question is searched for.
QUESTION_LENGTH = 1000
SUMMARY_WEIGHT = 0.5
GENERAL_TERMS_WEIGHT = 0.6
# Documents state what matters first, and qualify it later.
OPENING_BONUS = 0.3
MEANING_SHARE = 0.2


class Engine:
    """Immutable once built, so threads may share it.

    `similarities`, wherever it is taken, is each passage's cosine with the question, in the order of `passages`.
    """

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self.products = group(sources)
        self.passages = [passage for source in sources for passage in source.passages]
        self._names = Names(self.products)
        self._source_of = np.repeat(np.arange(len(sources)), [len(source.passages) for source in sources])
        self._product_of_source = np.zeros(len(sources), dtype=int)
        for place, product in enumerate(self.products):
            self._product_of_source[list(product.members)] = place
        self._product_of = self._product_of_source[self._source_of]
        self._texts = TextIndex([spell(f"{passage.heading}\n{passage.text}") for passage in self.passages])
        titles = [self.products[place].title for place in self._product_of_source]
        self._summaries = TextIndex(
            [spell(f"{title}\n{source.summary}") for title, source in zip(titles, sources, strict=True)]
        )
        depth = np.array([place for source in sources for place in range(len(source.passages))])
        self._is_general = np.array([product.is_general for product in self.products], dtype=bool)
        self._prior = 1 + OPENING_BONUS / (1 + depth / 2)

    def survey(self, question: str, similarities: np.ndarray | None = None) -> list[Candidate]:
        folded, naming, which = self._read(question)
        return self._survey(folded, naming, which, similarities)

    def named_in(self, question: str) -> list[Candidate]:
        folded, naming, which = self._read(question)
        places = self._subjects(naming) if not which else []
        if len(places) > CANDIDATES or not places:
            return []
        return self._survey(folded, naming, which, None)[: len(places)]

    def search(
        self,
        question: str,
        within: Collection[int] | None = None,
        limit: int = 10,
        similarities: np.ndarray | None = None,
    ) -> list[Hit]:
        folded, naming, which = self._read(question)
        query, scope = self._aim(folded, naming, which, within)
        return self._hits(self._scores(query, scope, similarities), query, limit)

    def look_up(
        self, question: str, within: Collection[int] | None = None, similarities: np.ndarray | None = None
    ) -> Findings:
        folded, naming, which = self._read(question)
        which = which and within is None
        query, scope = self._aim(folded, naming, which, within)
        scores = self._scores(query, scope, similarities)
        candidates = self._survey(folded, naming, which, similarities) if within is None else []
        hits = self._hits(scores, query, 10)
        subject = None
        if which:
            hits = self._one_each(scores, query, candidates) or hits
        elif hits:
            ranked = self._source_scores(scores)
            best = self._candidate(int(self._product_of[scores.argmax()]), ranked)
            is_general = self._is_general[self._product_of[scores.argmax()]]
            subject = candidates[0] if is_general and naming.named and candidates else best
            candidates = [
                subject,
                *(each for each in candidates if {*each.documents} != {*subject.documents}),
            ]
        answerable = (
            bool(hits)
            and not (within is None and names_a_stranger(naming, self.products, self._texts, scope, which))
            and is_covered(
                Query.of(naming.rest).ideas,
                [self._texts, self._summaries],
                [scope, self._sources_in(scope)],
                has_subject=bool(within or naming.named or which),
            )
        )
        return Findings(candidates[:CANDIDATES], subject if answerable else None, hits, answerable, which)

    def _read(self, question: str) -> tuple[str, Naming, bool]:
        folded = fold(question[:QUESTION_LENGTH])
        naming = self._names.read(folded)
        # "굴비 적금 알려줘" has the form of a choice, but has made it.
        has_chosen = bool(naming.named) and (
            bool(naming.issuers) or not naming.strangers and not Query.of(naming.rest).ideas
        )
        which = asks_which(folded) and not has_chosen
        return folded, naming, which

    def _subjects(self, naming: Naming) -> list[int]:
        return naming.named or (naming.narrowed if naming.issuers else [])

    def _aim(
        self, folded: str, naming: Naming, which: bool, within: Collection[int] | None
    ) -> tuple[Query, np.ndarray]:
        """What to look for, and the weight of each passage: 0 for those outside the subject."""
        if within is not None:
            inside = np.array([source.id in within for source in self.sources], dtype=float)
            return Query.of(naming.rest), inside[self._source_of]
        weights = np.zeros(len(self.products))
        if which:
            sorts = sort_of(folded)
            for place, product in enumerate(self.products):
                own = sort_of(fold(product.title))
                fits = not sorts or not own or bool(sorts & own)
                weights[place] = (1 if fits else 0.4) * (0.3 if product.is_general else 1)
                weights[place] *= not naming.issuers or product.issuer in naming.issuers
            return Query.of(naming.unnamed), weights[self._product_of]
        subjects = self._subjects(naming)
        if not subjects:
            return Query.of(folded), np.ones(len(self.passages))
        issuers = {self.products[place].issuer for place in subjects}
        weights[self._is_general & [product.issuer in issuers for product in self.products]] = (
            GENERAL_TERMS_WEIGHT
        )
        weights[subjects] = 1
        return Query.of(naming.rest), weights[self._product_of]

    def _scores(self, query: Query, weights: np.ndarray, similarities: np.ndarray | None) -> np.ndarray:
        scope = weights > 0
        scores = score(self._texts, query, scope)
        if similarities is not None:
            scores = fuse(scores, similarities, scope, MEANING_SHARE)
        if not scope.all() or not query.ideas:
            # Within a known subject even a passage with none of the words is worth offering, last.
            scores = scores + 1e-6 * scope
        return scores * weights * self._prior

    def _survey(
        self, folded: str, naming: Naming, which: bool, similarities: np.ndarray | None
    ) -> list[Candidate]:
        query, weights = self._aim(folded, naming, which, None)
        if not which:
            query, weights = Query.of(folded), np.ones(len(self.passages))
        # A summary cannot hold every condition, so a document's best passage speaks for it too.
        passages = self._source_scores(self._scores(query, weights, similarities))
        source_weights = self._source_scores(weights)
        summaries = score(self._summaries, query, source_weights > 0) * source_weights
        ranked = passages / (passages.max(initial=0) or 1) + SUMMARY_WEIGHT * summaries / (
            summaries.max(initial=0) or 1
        )
        if not which:
            ranked += 2 * np.isin(self._product_of_source, self._subjects(naming))
        best = np.zeros(len(self.products))
        np.maximum.at(best, self._product_of_source, ranked)
        places = np.argsort(-best, kind="stable")[:CANDIDATES]
        return [self._candidate(int(place), ranked) for place in places if best[place] > 0]

    def _source_scores(self, scores: np.ndarray) -> np.ndarray:
        best = np.zeros(len(self.sources))
        np.maximum.at(best, self._source_of, scores)
        return best

    def _sources_in(self, weights: np.ndarray) -> np.ndarray:
        return self._source_scores(weights) > 0

    def _candidate(self, place: int, ranked: np.ndarray) -> Candidate:
        product = self.products[place]
        members = sorted(product.members, key=lambda member: -ranked[member])
        sources = [self.sources[member] for member in members]
        documents = tuple(DocumentName(source.id, source.name) for source in sources)
        return Candidate(product.title, documents, sources[0].summary, float(ranked[members[0]]))

    def _one_each(self, scores: np.ndarray, query: Query, candidates: Sequence[Candidate]) -> list[Hit]:
        source_ids = np.array([source.id for source in self.sources])[self._source_of]
        return [
            hit
            for candidate in candidates
            for hit in self._hits(scores * np.isin(source_ids, candidate.document_ids), query, 1)
        ]

    def _hits(self, scores: np.ndarray, query: Query, limit: int) -> list[Hit]:
        """The best passage of each page; a page's other passages only when pages run out."""
        firsts, others, seen = [], [], set()
        for place in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]:
            passage = self.passages[place]
            page = (self._source_of[place], passage.page or -passage.id)
            (others if page in seen else firsts).append(place)
            seen.add(page)
            if len(firsts) == limit:
                break
        return [self._hit(place, float(scores[place]), query) for place in [*firsts, *others][:limit]]

    def _hit(self, place: int, score: float, query: Query) -> Hit:
        passage, source = self.passages[place], self.sources[self._source_of[place]]
        quote = best_quote(passage.text, query)
        return Hit(passage.id, source.id, source.name, *passage[1:], score, quote)

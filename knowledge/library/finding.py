"""Searching a library. Each process builds its index on first use, and again when the revision has moved.

`vector` is the question's embedding by the provider's model. The local model's is worked out here.
Pass one `reader` to all the searches for a question, so that it keeps its place in the queue.
"""

import threading
from collections import OrderedDict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from django.conf import settings

from core.language import Reader, Unavailable
from knowledge.library.models import Chunk, Library, Status
from knowledge.library.savings.questions import section_asked
from knowledge.library.savings.selectors import savings_documents
from knowledge.library.search.engine import HITS, QUESTION_LENGTH, Engine
from knowledge.library.search.hits import hit_for, hit_quoting
from knowledge.library.search.judging import Judged
from knowledge.library.search.orders import gives_orders
from knowledge.library.search.records import Candidate, Findings, Hit, SoFar, Source
from knowledge.library.selectors import passages_by_document, version_of
from knowledge.library.vectors.selectors import matrix_of, model_name, unit, vector_count

__all__ = [
    "Candidate",
    "Findings",
    "Hit",
    "SoFar",
    "look_up",
    "named_in",
    "nearest",
    "passages_of",
    "rank",
    "search",
    "survey",
]

LIBRARIES_KEPT = 8

Vector = Sequence[float] | None


def survey(library: Library, question: str, vector: Vector = None) -> list[Candidate]:
    """Track A: the five products or topics that fit best."""
    return look_up(library, question, vector=vector).candidates


def search(
    library: Library,
    question: str,
    *,
    within: Collection[int] | None = None,
    limit: int = HITS,
    vector: Vector = None,
) -> list[Hit]:
    """Track B: the best passages of the documents `within`, or else of what the question names."""
    return look_up(library, question, within, vector, limit=limit).hits


def named_in(library: Library, question: str) -> list[Candidate]:
    return _index_of(library).engine.named_in(question)


def look_up(
    library: Library,
    question: str,
    within: Collection[int] | None = None,
    vector: Vector = None,
    *,
    reader: Reader | None = None,
    so_far: SoFar | None = None,
    limit: int = HITS,
) -> Findings:
    """Both tracks, and whether the documents answer at all."""
    index, reader = _index_of(library), reader or Reader(settings.READING_MODELS)
    local = index.embed(question, within, reader) if vector is None else None
    section = None
    if local is not None and index.engine.is_about_an_account(question, within):
        with suppress(Unavailable):
            section = section_asked(local)
    findings = index.engine.look_up(
        question,
        within,
        index.similarities(vector if local is None else local),
        reader,
        so_far=so_far,
        in_other_words=section.words if section else "",
        limit=limit,
    )
    return replace(findings, fact_asked=section.fact) if section else findings


def rank(
    library: Library, question: str, within: Collection[int], vector: Vector, reader: Reader
) -> list[tuple[Candidate, Hit]]:
    """The topics among these documents that fit best, each with its best excerpt."""
    index = _index_of(library)
    similarities = index.similarities(index.embed(question, within, reader) if vector is None else vector)
    return index.engine.rank(question, within, similarities, reader)


def passages_of(library: Library, within: Collection[int]) -> list[Hit]:
    """Every passage of these documents, in order."""
    entries = _index_of(library).engine.shelf.entries
    return [hit_quoting([each], score=1) for each in entries if each.at == 0 and each.source.id in within]


def nearest(
    library: Library, texts: Sequence[str], within: Collection[int], reader: Reader
) -> list[Iterator[Hit]]:
    """For each text, which need be no question, the excerpts most like it. Quick, as none is reranked."""
    index, texts = _index_of(library), [text[:QUESTION_LENGTH] for text in texts]
    shelf, scope = index.engine.shelf, index.engine.topics.entries_of(within)
    try:
        similarities = [index.similarities(vector) for vector in reader.embed(texts)]
    except Unavailable:
        similarities = [None] * len(texts)

    def best_first(matches: np.ndarray) -> Iterator[Hit]:
        for place in np.argsort(-matches, kind="stable")[: np.count_nonzero(matches)].tolist():
            if not gives_orders(shelf.entries[place].paragraph):
                yield hit_for(shelf, Judged(place, 0, matches[place]))

    return [
        best_first(shelf.match(text, scope, each)) for text, each in zip(texts, similarities, strict=True)
    ]


@dataclass
class _Index:
    library: Library
    version: tuple
    engine: Engine
    # Vectors arrive in batches after the text, so they are reloaded without rebuilding the engine.
    vectors: tuple[tuple, np.ndarray] | None = None

    def embed(self, question: str, within: Collection[int] | None, reader: Reader) -> np.ndarray | None:
        try:
            return reader.embed([self.engine.words_to_embed(question, within)])[0]
        except Unavailable:
            return None

    def similarities(self, vector: Vector | np.ndarray) -> np.ndarray | None:
        if vector is None:
            return None
        state, vectors = (vector_count(self.library), model_name(), len(vector)), self.vectors
        if vectors is None or vectors[0] != state:
            chunks = [entry.passage.id for entry in self.engine.shelf.entries]
            vectors = self.vectors = state, matrix_of(self.library, chunks, len(vector))
        return vectors[1] @ unit(vector)


_indexes: OrderedDict[int, _Index] = OrderedDict()
# A class asks its first questions together: one thread builds, and the others wait for it.
_building = threading.Lock()


def _index_of(library: Library) -> _Index:
    version = version_of(library)  # Before the chunks, so that a change in between is caught next time.
    if (index := _indexes.get(library.pk)) and index.version == version:
        return index
    with _building:
        index = _indexes.pop(library.pk, None)
        if not index or index.version != version:
            index = _Index(library, version, Engine(sources_of(library), savings_documents(library)))
        _indexes[library.pk] = index
        if len(_indexes) > LIBRARIES_KEPT:
            _indexes.popitem(last=False)
        return index


def sources_of(library: Library) -> list[Source]:
    chunks = Chunk.objects.filter(document__library=library, document__status=Status.READY)
    passages = passages_by_document(chunks)
    documents = library.documents.filter(status=Status.READY).values_list("pk", "name", "summary")
    return [Source(pk, name, summary, passages[pk]) for pk, name, summary in documents if pk in passages]

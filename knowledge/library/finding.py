"""Searching a library. Each process builds its index on first use, and again when the revision has moved.

`vector` is the question's embedding by EMBEDDING_MODEL. With EMBEDDINGS=local it may be left out.
"""

import logging
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from django.conf import settings

from knowledge.library.models import Chunk, Library, Status
from knowledge.library.search.engine import Engine
from knowledge.library.search.records import Candidate, Findings, Hit, Passage, Source
from knowledge.library.vectors.actions import unit
from knowledge.library.vectors.local import EmbeddingFailed, embedder
from knowledge.library.vectors.selectors import matrix_of

__all__ = ["Candidate", "Findings", "Hit", "look_up", "named_in", "search", "survey"]

logger = logging.getLogger(__name__)

LIBRARIES_KEPT = 8

Vector = Sequence[float] | None


def survey(library: Library, question: str, vector: Vector = None) -> list[Candidate]:
    """Track A: the five products or topics that fit best."""
    index = _index_of(library)
    return index.engine.survey(question, index.similarities(question, vector))


def search(
    library: Library,
    question: str,
    *,
    within: Collection[int] | None = None,
    limit: int = 10,
    vector: Vector = None,
) -> list[Hit]:
    """Track B: the best passages of the documents `within`, or else of what the question names."""
    index = _index_of(library)
    return index.engine.search(question, within, limit, index.similarities(question, vector))


def named_in(library: Library, question: str) -> list[Candidate]:
    return _index_of(library).engine.named_in(question)


def look_up(
    library: Library, question: str, within: Collection[int] | None = None, vector: Vector = None
) -> Findings:
    """Both tracks, and whether the documents answer at all."""
    index = _index_of(library)
    return index.engine.look_up(question, within, index.similarities(question, vector))


@dataclass
class _Index:
    library: Library
    version: tuple
    engine: Engine
    matrix: np.ndarray | None = None

    def similarities(self, question: str, vector: Vector) -> np.ndarray | None:
        if vector is None and settings.EMBEDDINGS == "local":
            try:
                [vector] = embedder.embed(settings.EMBEDDING_MODEL, [question])
            except EmbeddingFailed as error:
                logger.warning("Searching by words alone. %s", str(error))
        if vector is None:
            return None
        if self.matrix is None or self.matrix.shape[1] != len(vector):
            chunk_ids = [passage.id for passage in self.engine.passages]
            self.matrix = matrix_of(self.library, chunk_ids, len(vector))
        return self.matrix @ unit(vector)


_indexes: OrderedDict[int, _Index] = OrderedDict()
# A class asks its first questions together: one thread builds, and the others wait for it.
_building = threading.Lock()


def _index_of(library: Library) -> _Index:
    # Read before the chunks, so that a change in between is caught next time. The time tells this
    # library from a restored or rolled-back one with the same id and revision.
    latest = Library.objects.filter(pk=library.pk).order_by("-documents__created_at")
    version = latest.values_list("revision", "documents__created_at").first() or ()
    if (index := _indexes.get(library.pk)) and index.version == version:
        return index
    with _building:
        index = _indexes.pop(library.pk, None)
        if not index or index.version != version:
            index = _Index(library, version, Engine(sources_of(library)))
        _indexes[library.pk] = index
        if len(_indexes) > LIBRARIES_KEPT:
            _indexes.popitem(last=False)
        return index


def sources_of(library: Library) -> list[Source]:
    passages = defaultdict(list)
    chunks = Chunk.objects.filter(document__library=library, document__status=Status.READY)
    for document_id, *fields in chunks.values_list("document_id", *Passage._fields):
        passages[document_id].append(Passage(*fields))
    documents = library.documents.filter(status=Status.READY).values_list("pk", "name", "summary")
    return [Source(pk, name, summary, passages[pk]) for pk, name, summary in documents if pk in passages]

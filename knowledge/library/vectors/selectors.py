from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from django.conf import settings
from django.db.models import QuerySet
from numpy.typing import ArrayLike

from core.language import Role
from knowledge.library.models import Chunk, Library, Status
from knowledge.library.vectors.models import ChunkVector


def model_name() -> str:
    return settings.READING_MODELS[Role.EMBEDDING].name


def unembedded_chunks() -> QuerySet[Chunk]:
    """Those that are searched, and have no vector from the configured model."""
    return Chunk.objects.filter(document__status=Status.READY).exclude(vector__model=model_name())


def vector_count(library: Library) -> int:
    return _vectors_of(library).count()


def matrix_of(library: Library, chunk_ids: Sequence[int], width: int) -> np.ndarray:
    """A row for each excerpt, given by the id of its chunk. NaN where it has no vector of this width."""
    rows = defaultdict(list)
    for row, pk in enumerate(chunk_ids):
        rows[pk].append(row)
    matrix = np.full((len(chunk_ids), width), np.nan, dtype=np.float32)
    for pk, values in _vectors_of(library).values_list("chunk_id", "values"):
        vectors = np.frombuffer(values, dtype="<f4")
        if pk in rows and len(vectors) in (width, width * len(rows[pk])):
            matrix[rows[pk]] = vectors.reshape(-1, width)
    return matrix


def unit(vectors: ArrayLike) -> np.ndarray:
    values = np.asarray(vectors, dtype="<f4")
    lengths = np.linalg.norm(values, axis=-1, keepdims=True)
    return values / np.where(lengths, lengths, 1).astype("<f4")


def _vectors_of(library: Library) -> QuerySet[ChunkVector]:
    return ChunkVector.objects.filter(chunk__document__library=library, model=model_name())

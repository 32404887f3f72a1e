from collections.abc import Sequence

import numpy as np
from django.conf import settings

from knowledge.library.models import Document, Library
from knowledge.library.vectors.models import ChunkVector


def texts_to_embed(document: Document) -> dict[int, str]:
    """By chunk id, those that have no vector from the configured model."""
    chunks = document.chunks.exclude(vector__model=settings.EMBEDDING_MODEL)
    return {chunk.pk: f"{document.name}\n{chunk.heading}\n{chunk.text}" for chunk in chunks}


def matrix_of(library: Library, chunk_ids: Sequence[int], width: int) -> np.ndarray:
    """A row for each chunk, NaN where it has no vector of this model and width."""
    rows = {pk: row for row, pk in enumerate(chunk_ids)}
    matrix = np.full((len(rows), width), np.nan, dtype=np.float32)
    stored = ChunkVector.objects.filter(chunk__document__library=library, model=settings.EMBEDDING_MODEL)
    for pk, values in stored.values_list("chunk_id", "values"):
        vector = np.frombuffer(values, dtype="<f4")
        if pk in rows and len(vector) == width:
            matrix[rows[pk]] = vector
    return matrix

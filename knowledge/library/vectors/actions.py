from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from django.conf import settings
from django.db import transaction

from core.jobs import Lane, enqueue
from knowledge.library.actions import raise_revision
from knowledge.library.models import Document
from knowledge.library.vectors.models import ChunkVector


@transaction.atomic
def store_vectors(document: Document, vectors: Mapping[int, Sequence[float]]) -> None:
    """By chunk id, from the configured model. Chunks that were re-indexed away meanwhile are passed over."""
    raise_revision(document.library_id)
    rows = [
        ChunkVector(chunk_id=pk, model=settings.EMBEDDING_MODEL, values=unit(vectors[pk]).tobytes())
        for pk in document.chunks.values_list("pk", flat=True)
        if pk in vectors
    ]
    ChunkVector.objects.bulk_create(
        rows,
        batch_size=200,
        update_conflicts=True,
        update_fields=["model", "values"],
        unique_fields=["chunk"],
    )


def queue_local_vectors(document: Document, **_: Any) -> None:
    if settings.EMBEDDINGS == "local":
        enqueue("library.embed_locally", Lane.HEAVY, {"document": document.pk}, once=True)


def unit(vector: Sequence[float]) -> np.ndarray:
    values = np.asarray(vector, dtype="<f4")
    return values / (np.linalg.norm(values) or 1)

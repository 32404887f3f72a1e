from collections.abc import Mapping

from django.conf import settings
from django.db import transaction
from numpy.typing import ArrayLike

from core.jobs import Lane, enqueue
from core.language import Role
from knowledge.library.models import Document, Library
from knowledge.library.vectors.models import ChunkVector
from knowledge.library.vectors.selectors import model_name, unembedded_chunks, unit

EMBED_JOB = "library.embed_locally"


@transaction.atomic
def store_vectors(document: Document, vectors: Mapping[int, ArrayLike]) -> None:
    """By chunk id, from the configured model. Chunks that were re-indexed away meanwhile are passed over."""
    present = document.chunks.filter(pk__in=vectors).select_for_update().values_list("pk", flat=True)
    ChunkVector.objects.bulk_create(
        [ChunkVector(chunk_id=pk, model=model_name(), values=unit(vectors[pk]).tobytes()) for pk in present],
        update_conflicts=True,
        update_fields=["model", "values"],
        unique_fields=["chunk"],
    )


def queue_local_vectors(document: Document) -> None:
    """If the model has yet to arrive, `queue_missing_vectors` catches up then."""
    if settings.READING_MODELS[Role.EMBEDDING].is_present:
        enqueue(EMBED_JOB, Lane.HEAVY, {"document": document.pk}, once=True)


@transaction.atomic
def queue_missing_vectors(library: Library | None = None) -> None:
    documents = library.documents if library else Document.objects
    for document in documents.filter(pk__in=unembedded_chunks().values("document")):
        queue_local_vectors(document)

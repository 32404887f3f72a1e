"""The provider's embeddings, through the ledger. Without them a search goes by words alone."""

from django.conf import settings

from agents.calls.ledger import CallFailed, ModelNotReady, embed_texts
from agents.models import Turn
from classroom.models import Classroom
from knowledge.library.models import Document, Library
from knowledge.library.vectors.actions import store_vectors
from knowledge.library.vectors.selectors import unembedded_chunks, vector_count

TEXTS_A_CALL = 32


def uses_provider() -> bool:
    return settings.EMBEDDINGS == "provider" and bool(settings.EMBEDDING_MODEL)


def embed_document(document: Document) -> None:
    """Each batch is stored as it comes, so a second try pays only for the rest."""
    chunks = unembedded_chunks().filter(document=document)
    texts = [(chunk.pk, f"{document.name}\n{chunk.heading}\n{chunk.text}") for chunk in chunks]
    for start in range(0, len(texts), TEXTS_A_CALL):
        batch = dict(texts[start : start + TEXTS_A_CALL])
        vectors = embed_texts(settings.EMBEDDING_MODEL, list(batch.values()))
        store_vectors(document, dict(zip(batch, vectors, strict=True)))


def question_vector(
    library: Library, question: str, classroom: Classroom | None, turn: Turn | None
) -> list[float] | None:
    if not (uses_provider() and question.strip() and vector_count(library)):
        return None
    try:
        return embed_texts(settings.EMBEDDING_MODEL, [question], classroom=classroom, turn=turn)[0]
    except (CallFailed, ModelNotReady):
        return None

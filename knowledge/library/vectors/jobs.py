from django.conf import settings
from django.db import transaction

from core.jobs import Lease, handler
from knowledge.library.models import Document
from knowledge.library.vectors.actions import store_vectors
from knowledge.library.vectors.local import embedder
from knowledge.library.vectors.selectors import texts_to_embed


@handler("library.embed_locally")
def embed_document(lease: Lease) -> None:
    document = Document.objects.filter(pk=lease.payload["document"]).first()
    if document and (texts := texts_to_embed(document)):
        vectors = embedder.embed(settings.EMBEDDING_MODEL, list(texts.values()))
        with transaction.atomic():
            store_vectors(document, dict(zip(texts, vectors, strict=True)))
            lease.finish()

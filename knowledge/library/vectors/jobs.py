from itertools import groupby

from django.conf import settings

from core.jobs import Lease, TryLater, handler
from core.language import Cause, Reader, Unavailable
from knowledge.library.models import Document
from knowledge.library.search.shelf import entries_of
from knowledge.library.selectors import searchable
from knowledge.library.vectors.actions import EMBED_JOB, store_vectors
from knowledge.library.vectors.selectors import unembedded_chunks


@handler(EMBED_JOB)
def embed_document(lease: Lease) -> None:
    """Each chunk is stored as it comes, so a long document is never begun again."""
    document = Document.objects.filter(pk=lease.payload["document"]).first()
    if document is None:
        return
    reader = Reader(settings.READING_MODELS, background=True)
    wanted = set(unembedded_chunks().filter(document=document).values_list("pk", flat=True))
    try:
        for chunk, entries in groupby(entries_of(searchable(document)), lambda entry: entry.passage.id):
            if chunk in wanted:
                store_vectors(document, {chunk: reader.embed([entry.text for entry in entries])})
    except Unavailable as error:
        if error.cause == Cause.FAILED:
            raise TryLater("The embedding model did not run.", seconds=60) from error

"""What a provider adds to a document once it has been read: a summary, and vectors."""

from typing import Any

from agents.assistant import vectors
from agents.calls.endpoints import has_a_model
from agents.courses.bundles import is_shipped
from core.jobs import Lane, enqueue
from knowledge.library.models import Document, SummarySource

SUMMARY_JOB = "agents.summarise_document"
VECTORS_JOB = "agents.embed_document"


def queue_provider_work(document: Document, **_signal: Any) -> None:
    # The heavy lane, because on the model lane a folder of documents would delay pupils' questions.
    if has_a_model() and document.summary_source == SummarySource.EXTRACT and not is_shipped(document):
        enqueue(SUMMARY_JOB, Lane.HEAVY, {"document": document.pk}, once=True)
    if vectors.uses_provider():
        enqueue(VECTORS_JOB, Lane.HEAVY, {"document": document.pk}, once=True)

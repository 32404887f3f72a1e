"""What a provider adds to a document once it has been read: a summary, and vectors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import transaction
from django.dispatch import receiver

from agents.assistant import vectors
from agents.assistant.summaries import write_summary
from agents.calls.ledger import CallFailed
from agents.models import Outcome, Provider
from core.jobs import Lane, Lease, TryLater, enqueue, handler
from core.language import Reader, Role
from knowledge.library.actions import set_summary
from knowledge.library.models import Document, Status, SummarySource
from knowledge.library.signals import document_ready

SUMMARY_JOB = "agents.summarise_document"
VECTORS_JOB = "agents.embed_document"


@receiver(document_ready)
def queue_provider_work(document: Document, **_signal: Any) -> None:
    # Not the model lane, where a folder of documents would keep pupils' questions waiting.
    if settings.GENERATOR != Provider.NULL and document.summary_source == SummarySource.EXTRACT:
        enqueue(SUMMARY_JOB, Lane.HEAVY, {"document": document.pk}, once=True)
    if vectors.uses_provider():
        enqueue(VECTORS_JOB, Lane.HEAVY, {"document": document.pk}, once=True)


@handler(SUMMARY_JOB)
def summarise(lease: Lease) -> None:
    wanted = Document.objects.filter(
        pk=lease.payload["document"], status=Status.READY, summary_source=SummarySource.EXTRACT
    )
    if settings.GENERATOR == Provider.NULL or not (document := wanted.first()):
        return
    if Reader(settings.READING_MODELS).lacks(Role.SUPPORT):  # It could not be checked.
        return
    with _patient_with_rate_limits():
        summary = write_summary(document)
    with transaction.atomic():
        lease.finish()
        if summary and wanted.exists():
            set_summary(document, summary, SummarySource.MODEL)


@handler(VECTORS_JOB)
def embed(lease: Lease) -> None:
    document = Document.objects.filter(pk=lease.payload["document"], status=Status.READY).first()
    if document and vectors.uses_provider():
        with _patient_with_rate_limits():
            vectors.embed_document(document)


@contextmanager
def _patient_with_rate_limits() -> Iterator[None]:
    """Any other failure ends the job at once: the document can be searched as it is."""
    try:
        yield
    except CallFailed as failure:
        if failure.outcome == Outcome.RATE_LIMITED:
            raise TryLater(str(failure), failure.retry_after) from failure
        raise

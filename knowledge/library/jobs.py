from collections.abc import Callable
from contextlib import suppress
from functools import partial

from django.db import transaction

from core.jobs import Lease, handler
from knowledge.library import actions, chunking
from knowledge.library.models import Document
from knowledge.library.reading import Problem, Unusable
from knowledge.library.reading.isolation import IsolatedReader
from knowledge.library.search.summaries import extract_summary

reader = IsolatedReader()


def _give_up(lease: Lease, error: Exception) -> None:
    if document := Document.objects.filter(pk=lease.payload["document"]).first():
        actions.record_problem(document, Problem.DAMAGED)


@handler(actions.READ_JOB, on_failure=_give_up)
def read_document(lease: Lease) -> None:
    with suppress(Document.DoesNotExist):  # Deleted meanwhile.
        document = Document.objects.get(pk=lease.payload["document"])
        record = _read(document)
        with transaction.atomic():
            record()
            lease.finish()


def _read(document: Document) -> Callable[[], None]:
    """Does the slow part outside any transaction, and returns the write that stores its outcome."""
    try:
        with document.file.open("rb") as file:
            reading = reader.read(document.name, file.read())
    except Unusable as error:
        return partial(actions.record_problem, document, error.problem)
    passages = chunking.split(reading.blocks)
    summary = extract_summary(document.name, [passage.text for passage in passages])
    return partial(actions.record_reading, document, reading, passages, summary)

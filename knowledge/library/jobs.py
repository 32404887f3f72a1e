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


@handler("library.read", on_failure=_give_up)
def read_document(lease: Lease) -> None:
    if not (document := Document.objects.filter(pk=lease.payload["document"]).first()):
        return
    try:
        with document.file.open("rb") as file:
            reading = reader.read(document.name, file.read())
    except Unusable as error:
        with transaction.atomic():
            actions.record_problem(document, error.problem)
            lease.finish()
        return
    passages = chunking.split(reading.blocks)
    summary = extract_summary(document.name, [passage.text for passage in passages])
    with transaction.atomic():
        actions.record_reading(document, reading, passages, summary)
        lease.finish()

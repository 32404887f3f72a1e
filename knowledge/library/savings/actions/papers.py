"""Reading a document's savings facts. The caller has raised the library's revision, which locks it."""

import hashlib

from django.db import transaction

from knowledge.library.models import Document, Status
from knowledge.library.savings import reading
from knowledge.library.savings.models import Fact, Origin, Paper
from knowledge.library.savings.selectors import lines_of


@transaction.atomic
def read_paper(document: Document) -> None:
    """Recognise the document and read its facts. Whatever the teacher has ruled or changed stays."""
    paper, is_new = Paper.objects.get_or_create(document=document)
    lines = lines_of(document)
    found = reading.facts_in(lines)
    if is_new:
        _inherit(paper, {_digest(each) for each in found})
    if not paper.is_teachers_ruling:
        paper.is_savings = reading.is_savings_terms(lines, found)
    paper.reader_version = reading.VERSION
    paper.save()
    _store(paper, found if paper.is_savings else [])


def read_outdated_papers() -> None:
    """For documents that were stored before facts were read, or were read by an older reader.

    It ends a migration, when no process has an index to renew, so the revision stays.
    """
    outdated = Document.objects.filter(status=Status.READY).exclude(paper__reader_version=reading.VERSION)
    for document in list(outdated):
        read_paper(document)


def _inherit(paper: Paper, readings: set[str]) -> None:
    """Copy the teacher's ruling from the previous version, and her changes to facts that are unchanged."""
    document = paper.document.replaces
    while document and not Paper.objects.filter(document=document).exists():
        document = document.replaces  # Skip versions that could not be read.
    if document is None:
        return
    paper.is_savings, paper.is_teachers_ruling = document.paper.is_savings, document.paper.is_teachers_ruling
    for fact in document.paper.facts.filter(reading__in=readings).exclude(origin=Origin.READ):
        fact.pk, fact.paper = None, paper
        fact.save(force_insert=True)


def _store(paper: Paper, found: list[reading.Found]) -> None:
    """Unchanged facts keep their rows, so that a form which is open meanwhile still saves."""
    readings = {_digest(each): each for each in found}
    paper.facts.filter(origin=Origin.READ).exclude(reading__in=readings).delete()
    stored = {fact.reading: fact for fact in paper.facts.all()}
    for position, (digest, each) in enumerate(readings.items()):
        fact = stored.get(digest) or Fact(paper=paper, topic=each.topic, text=each.text, rate=each.rate)
        fact.reading, fact.position = digest, position
        fact.quote, fact.page, fact.heading, fact.paragraph = each.line._replace(text=each.line.text.strip())
        fact.save()


def _digest(found: reading.Found) -> str:
    rate = "" if found.rate is None else found.rate.normalize()
    return hashlib.sha256(f"{found.topic}\n{found.text}\n{rate}".encode()).hexdigest()

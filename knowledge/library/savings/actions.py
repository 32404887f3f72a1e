"""Every write to savings facts. Each raises the library's revision first, which also locks it."""

import hashlib
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from core.errors import Conflict, Refusal
from core.text.typed import accept_text
from knowledge.library.actions import raise_revision
from knowledge.library.models import Document, Status
from knowledge.library.savings import reading
from knowledge.library.savings.models import MAX_RATE, Fact, Origin, Paper
from knowledge.library.savings.selectors import lines_of
from knowledge.library.savings.topics import CHOICES, RATES, SEVERAL, Topic
from knowledge.library.savings.values import LENGTH, limits_in

LONGEST_TEXT = 1200


@transaction.atomic
def read_paper(document: Document, **_signal: Any) -> None:
    """Recognise the document and read its facts. Whatever the teacher has ruled or changed stays."""
    raise_revision(document.library_id)
    _read(document)


@transaction.atomic
def _read(document: Document) -> None:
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
        _read(document)


@transaction.atomic
def rule_on(paper: Paper, *, is_savings: bool) -> None:
    raise_revision(paper.document.library_id)
    paper.is_savings, paper.is_teachers_ruling = is_savings, True
    paper.save(update_fields=["is_savings", "is_teachers_ruling"])
    read_paper(paper.document)


@transaction.atomic
def add_fact(paper: Paper, topic: Topic, text: str, rate: Decimal | None = None) -> Fact:
    raise_revision(paper.document.library_id)
    if topic not in SEVERAL and paper.facts.filter(topic=topic).exclude(origin=Origin.REMOVED).exists():
        raise Conflict(_("There is already a fact on this. Correct that one instead."))
    last = paper.facts.last()
    return paper.facts.create(
        topic=topic,
        text=_accept(topic, text, rate),
        rate=rate,
        origin=Origin.ADDED,
        position=last.position if last else 0,
    )


@transaction.atomic
def correct_fact(fact: Fact, text: str, rate: Decimal | None = None) -> None:
    _lock(fact)
    text = _accept(Topic(fact.topic), text, rate)
    if (text, rate) != (fact.text, fact.rate):
        fact.text, fact.rate = text, rate
        fact.origin = Origin.CORRECTED if fact.reading else Origin.ADDED
        fact.save()


@transaction.atomic
def remove_fact(fact: Fact) -> None:
    _lock(fact)
    if fact.reading:
        fact.origin = Origin.REMOVED
        fact.save()
    else:
        fact.delete()


@transaction.atomic
def restore_fact(fact: Fact) -> None:
    """Take the teacher's change back, so that the document's own words count again."""
    _lock(fact)
    fact.delete()
    read_paper(fact.paper.document)


def _inherit(paper: Paper, readings: set[str]) -> None:
    """A new version keeps the ruling, and the changes to facts that it states just as the old one did."""
    document = paper.document.replaces
    while document and not Paper.objects.filter(document=document).exists():
        document = document.replaces  # Past uploads that could not be read.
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


def _accept(topic: Topic, text: str, rate: Decimal | None) -> str:
    """Refuses words from which the answers could not read what the topic needs."""
    text = " ".join(accept_text(text, limit=LONGEST_TEXT).split())
    needs_rate = topic in (*RATES, Topic.BONUS_CAP)
    if (rate is None and needs_rate) or (rate is not None and not 0 <= rate <= MAX_RATE):
        raise Refusal(_("Give the rate as a number from 0 to 100, such as 3.5."))
    if not (text or needs_rate) or (topic in CHOICES and text not in CHOICES[topic].values):
        raise Refusal(_("Say what the fact is, or remove it."))
    if text and topic in (Topic.TERM, *RATES) and not LENGTH.search(text):
        raise Refusal(_("Write the term with its unit, such as “6 months, 12 months”."))
    if topic == Topic.LIMIT and not any(limits_in(text)):
        raise Refusal(_("Write the limit with its bound, such as “up to 300,000 won a month”."))
    return text


def _digest(found: reading.Found) -> str:
    rate = "" if found.rate is None else found.rate.normalize()
    return hashlib.sha256(f"{found.topic}\n{found.text}\n{rate}".encode()).hexdigest()


def _lock(fact: Fact) -> None:
    raise_revision(fact.paper.document.library_id)
    try:
        fact.refresh_from_db()
    except Fact.DoesNotExist:
        raise Conflict(_("This fact is no longer there. Look at the page again.")) from None

"""A teacher's changes to savings facts. Each raises the library's revision first, which also locks it."""

from decimal import Decimal

from django.db import transaction
from django.utils.translation import gettext as _

from core.errors import Conflict, Refusal
from core.text.typed import accept_text
from knowledge.library.actions import raise_revision
from knowledge.library.savings.actions.papers import read_paper
from knowledge.library.savings.models import MAX_RATE, Fact, Origin, Paper
from knowledge.library.savings.topics import CHOICES, RATES, SEVERAL, Topic
from knowledge.library.savings.values import LENGTH, limits_in

LONGEST_TEXT = 1200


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


def _accept(topic: Topic, text: str, rate: Decimal | None) -> str:
    """Validate a teacher's text, refusing any from which the topic's value could not be parsed."""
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


def _lock(fact: Fact) -> None:
    raise_revision(fact.paper.document.library_id)
    try:
        fact.refresh_from_db()
    except Fact.DoesNotExist:
        raise Conflict(_("This fact is no longer there. Look at the page again.")) from None

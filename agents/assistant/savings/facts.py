"""Savings facts as an answer shows them: beside the document's words, or marked as the teacher's."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from django.utils.translation import gettext as _

from agents.assistant.answers import Claim, Layout, Source
from agents.assistant.links import LINK, without_links
from agents.assistant.memory import Subject
from knowledge.calculators import figures
from knowledge.library.models import Library
from knowledge.library.savings.accounts import Account, Offer, Rate
from knowledge.library.savings.models import Fact
from knowledge.library.savings.selectors import accounts_in
from knowledge.library.savings.topics import Topic
from knowledge.library.search.orders import gives_orders


class Entry(NamedTuple):
    """A line of a small table, and the facts that it rests on."""

    label: str
    value: str
    facts: Sequence[Fact] = ()


def accounts_of(library: Library) -> list[Account]:
    return list(map(_without_orders, accounts_in(library)))


def account_of(subject: Subject | None, accounts: Iterable[Account]) -> Account | None:
    documents = set(subject.documents if subject else ())
    return next((account for account in accounts if documents.intersection(account.documents)), None)


def subject_of(account: Account) -> Subject:
    return Subject(account.title, list(account.documents))


def sources_of(facts: Iterable[Fact]) -> tuple[Source, ...]:
    """The facts' citations. A teacher's fact has none, as the document may contradict it."""
    sources = (
        Source(
            fact.paper_id,
            fact.paper.document.name,
            fact.page,
            fact.heading,
            fact.paragraph,
            max(LINK.split(fact.quote), key=len).strip(),
        )
        for fact in facts
        if not fact.is_teachers
    )
    return tuple(dict.fromkeys(sources))


def marked(text: str, facts: Iterable[Fact]) -> str:
    if any(fact.is_teachers for fact in facts):
        return _("%(text)s (corrected by your teacher)") % {"text": without_links(text)}
    return without_links(text)


def saying(text: str, facts: Sequence[Fact]) -> Claim:
    return Claim(marked(text, facts), sources_of(facts))


def as_table(lead: str, entries: Iterable[Entry | None], head: tuple[str, ...] = ()) -> Claim:
    known = list(filter(None, entries))
    rows = tuple((without_links(entry.label), marked(entry.value, entry.facts)) for entry in known)
    layout = Layout(lead, head, rows)
    return Claim(layout.text, sources_of(fact for entry in known for fact in entry.facts), layout=layout)


def entry_on(topic: Topic, account: Account) -> Entry | None:
    fact = account.fact(topic)
    return Entry(str(topic.label), fact.words, [fact]) if fact else None


def rate_entries(account: Account, offer: Offer | None) -> list[Entry]:
    def entry(label: str, rate: Rate, months: int | None) -> Entry:
        # An account that runs for days has no months to show.
        term = figures.months(months) if months else rate.facts[0].text or account.value(Topic.TERM)
        value = _("%(rate)s a year") % {"rate": percent(rate.percent)}
        return Entry(label, f"{value} ({term})" if term else value, rate.facts)

    if offer is None:
        return []
    rates = [(str(Topic.BASE_RATE.label), offer.base), (_("With every bonus"), offer.best)]
    return [entry(label, rate, offer.months) for label, rate in rates if rate]


def percent(rate: Decimal) -> str:
    return f"{rate.normalize():f}%"


@lru_cache(maxsize=1000)
def _without_orders(account: Account) -> Account:
    facts = [fact for fact in account.all_facts if fact.is_teachers or not gives_orders(fact.quote)]
    return replace(account, all_facts=facts)

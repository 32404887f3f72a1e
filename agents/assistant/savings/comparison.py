"""Compares accounts side by side, without saying which is better."""

import re
from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from agents.assistant.answers import Answer, Claim, Layout
from agents.assistant.inquiry import Inquiry
from agents.assistant.memory import Memory, Subject
from agents.assistant.passages import quoting, source_of
from agents.assistant.savings.details import bonus_conditions, topics_in
from agents.assistant.savings.facts import Entry, entry_on, marked, rate_entries, sources_of, subject_of
from agents.assistant.savings.wording import without_names, words_of
from knowledge.library.savings.accounts import USUAL_MONTHS, Account
from knowledge.library.savings.topics import Topic

_NO_TOPIC = re.compile(
    r"비교|차이|다른|나[아은]|좋|높|유리|이득|이자\w?$|낫|많|주[는나]|\w?번째|[첫두세네]$"
    r"|compar|better|best|differ|than|vs|versus|higher"
    r"|between|first|second|third|interest"
)


def compare(inquiry: Inquiry, question: str, accounts: Sequence[Account], memory: Memory) -> Answer:
    rest = without_names(question, [account.title for account in accounts], loosely=True)
    topics = topics_in(rest)
    if Topic.BONUS in topics and all(account.facts(Topic.BONUS) for account in accounts):
        claims = [claim for account in accounts for claim in bonus_conditions(account)]
    elif not topics and (words := words_of(rest, besides=_NO_TOPIC)):
        claims = [_passage_on(inquiry, " ".join(words), *each) for each in enumerate(accounts, start=1)]
    else:
        claims = [_table(accounts)]
    return Answer(
        [
            Claim(_("Here they are side by side. Which is better depends on what matters to you.")),
            *claims,
            Claim(_("Ask about any of them by its name or its number.")),
        ],
        answerable=any(claim.sources or claim.layout for claim in claims),
        memory=replace(memory.moved_to(None), listed=list(map(subject_of, accounts))),
    )


def ask_which(subjects: list[Subject], memory: Memory) -> Answer:
    claims = [Claim(f"{number}. {each.title}") for number, each in enumerate(subjects, start=1)]
    opening = Claim(_("Which of these do you mean? Ask again with its name or its number."))
    return Answer([opening, *claims], memory=replace(memory.moved_to(None), listed=subjects))


def _table(accounts: Sequence[Account]) -> Claim:
    # Rates are comparable only for one term, so one that all of them offer is used if there is one.
    shared = frozenset.intersection(*(account.months for account in accounts))
    months = min(shared, key=lambda each: abs(each - USUAL_MONTHS), default=None)
    columns = [{entry.label: entry for entry in _entries(account, months)} for account in accounts]
    labels = dict.fromkeys(label for column in sorted(columns, key=len, reverse=True) for label in column)
    rows = tuple((label, *(_cell(column.get(label)) for column in columns)) for label in labels)
    head = ("", *(f"{number}. {account.title}" for number, account in enumerate(accounts, start=1)))
    layout = Layout(head=head, rows=rows)
    facts = (fact for column in columns for entry in column.values() for fact in entry.facts)
    return Claim(layout.text, sources_of(facts), layout=layout)


def _entries(account: Account, months: int | None) -> list[Entry]:
    offer = account.offer(months) if months else None
    entries = [
        *(entry_on(topic, account) for topic in (Topic.WHO, Topic.TERM, Topic.LIMIT)),
        *rate_entries(account, offer if offer and offer.highest else account.usual_offer),
        *(entry_on(topic, account) for topic in (Topic.METHOD, Topic.TAX)),
    ]
    return list(filter(None, entries))


def _cell(entry: Entry | None) -> str:
    return marked(entry.value, entry.facts) if entry else _("Not stated")


def _passage_on(inquiry: Inquiry, topic: str, number: int, account: Account) -> Claim:
    findings = inquiry.look_up(topic, within=account.documents)
    if findings.answerable and (source := source_of(findings.hits[0])):
        return quoting(source, title=f"{number}. {account.title}")
    lacking = _("The documents on %(title)s do not answer that.") % {"title": account.title}
    return Claim(f"{number}. {lacking}")

"""One account from its facts: an overview, its bonuses, who may join, and the teacher's corrections."""

import re

from django.utils.translation import gettext as _

from agents.assistant.answers import Claim, Layout
from agents.assistant.memory import Saver
from agents.assistant.savings import savers
from agents.assistant.savings.facts import (
    Entry,
    as_table,
    entry_on,
    marked,
    rate_entries,
    saying,
    sources_of,
)
from knowledge.library.finding import Hit
from knowledge.library.savings.accounts import Account
from knowledge.library.savings.reading.sections import OTHER_RATE
from knowledge.library.savings.topics import BONUSES, RATES, Topic

# How a question names a topic. These matter only once the teacher has corrected it, or in a comparison.
_TOPICS = {
    Topic.BONUS: r"우대|보너스|bonus",
    Topic.BASE_RATE: r"금리|이율|이자율|몇 ?(?:%|퍼|프로)|\brates?\b",
    Topic.WHO: r"대상|자격|몇 ?살|나이|누[가구]|\bwho\b|\bage\b|how old",
    Topic.TERM: r"기간|몇 ?(?:개월|달|년)|얼마나 오래|\bterm\b|how long",
    Topic.LIMIT: r"한도|금액|얼마(?:까지|부터)|최[소대] 얼마|\blimit|(?:min|max)imum",
    Topic.METHOD: r"[단복]리|compound|simple interest",
    Topic.TAX: r"세금|과세|\btax",
}


def topics_in(question: str) -> list[Topic]:
    """The topics asked about. Empty for early termination and the like, whose 금리 and 기간 differ."""
    if OTHER_RATE.search(question):
        return []
    topics = [topic for topic, words in _TOPICS.items() if re.search(words, question, re.IGNORECASE)]
    is_bonus_rate = Topic.BONUS in topics and not re.search("기본|base", question)
    return [topic for topic in topics if not (topic == Topic.BASE_RATE and is_bonus_rate)]


def overview(account: Account) -> list[Claim]:
    entries = [
        *(entry_on(topic, account) for topic in (Topic.WHO, Topic.TERM, Topic.LIMIT)),
        *rate_entries(account, account.usual_offer),
        *(entry_on(topic, account) for topic in (Topic.METHOD, Topic.TAX)),
    ]
    if not any(entries):
        return []
    about = [saying(fact.text, [fact]) for fact in account.facts(Topic.ABOUT)]
    if account.facts(Topic.BONUS):
        closing = _("You can ask me for its bonus conditions, or how much you would get.")
    else:
        closing = _("You can ask me how much you would get.")
    return [as_table(account.title, entries), *about, *([Claim(closing)] if account.offers else [])]


def bonus_conditions(account: Account) -> list[Claim]:
    conditions, rules = account.facts(Topic.BONUS), account.facts(Topic.BONUS_RULE)
    if not conditions:
        return []
    entries = [
        Entry(fact.text, f"+{fact.percent}p" if fact.percent else _("Not stated"), [fact])
        for fact in conditions
    ]
    lead = _("The bonus conditions of %(title)s:") % {"title": account.title}
    claims = [as_table(lead, entries, head=(_("What to do"), _("Extra rate a year")))]
    cap = account.fact(Topic.BONUS_CAP)
    # If a single bonus exceeds the cap, the cap cannot apply to all bonuses, so it is not shown.
    if cap and all((fact.rate or 0) <= (cap.rate or 0) for fact in conditions):
        claims.append(saying(_("Together they add at most %(rate)sp a year.") % {"rate": cap.percent}, [cap]))
    if rules:
        layout = Layout(_("Also keep in mind:"), items=tuple(marked(rule.text, [rule]) for rule in rules))
        claims.append(Claim(layout.text, sources_of(rules), layout=layout))
    return claims


def may_join(account: Account, saver: Saver) -> list[Claim]:
    if account.eligibility is None:
        return []
    person = savers.person_of(saver)
    admitted = account.eligibility.ages_admitted(person)
    if len(admitted) == len(person.ages):
        verdict = _("Yes: the line on who may join %(title)s allows it.")
    elif admitted:
        verdict = _("That depends on the exact age. See who may join %(title)s.")
    elif account.eligibility.is_for_a_group:
        verdict = _("%(title)s is only for certain people. See who may join.")
    else:
        verdict = _("No: %(title)s is not for that age.")
    table = as_table(verdict % {"title": account.title}, [entry_on(Topic.WHO, account)])
    return [table, Claim(savers.in_a_sentence(saver))]


def corrections(account: Account, question: str, hit: Hit | None) -> list[Claim]:
    """Claims on the corrected topics that the question asks about, or whose old text the hit quotes."""
    changed = [fact for topic in Topic for fact in account.on_record(topic) if fact.is_teachers]
    asked = topics_in(question)
    found = "".join(hit.quote.split()) if hit and not OTHER_RATE.search(question) else ""
    topics = []
    for fact in changed:
        topic = (
            Topic.BONUS if fact.topic in BONUSES else Topic.BASE_RATE if fact.topic in RATES else fact.topic
        )
        quote = "".join(fact.quote.split())
        if topic in asked or (found and quote and (found in quote or quote in found)):
            topics.append(Topic(topic))
    return [claim for topic in dict.fromkeys(topics) for claim in on(topic, account)]


def on(topic: Topic, account: Account) -> list[Claim]:
    if topic == Topic.BONUS and (claims := bonus_conditions(account)):
        return claims
    if topic == Topic.BASE_RATE:
        entries = [entry for offer in account.offers for entry in rate_entries(account, offer)]
    else:
        entries = list(filter(None, [entry_on(topic, account)]))
    if not entries:
        return [
            Claim(_("Your teacher found that the documents are wrong about this. Please ask your teacher."))
        ]
    # Corrected entries get their own table, as another term's quote may still show the old rate.
    hers = [entry for entry in entries if any(fact.is_teachers for fact in entry.facts)]
    parts = (hers, [entry for entry in entries if entry not in hers])
    return [as_table(account.title, part) for part in parts if part]

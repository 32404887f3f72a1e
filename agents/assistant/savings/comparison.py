"""Accounts side by side, in their documents' words. Which is better is for the pupil to say."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from agents.assistant.answers import Answer, Claim, Source
from agents.assistant.desk import Desk
from agents.assistant.focus import Focus
from agents.assistant.memory import Memory, Subject
from agents.assistant.passages import lines_of, quoting, source_of
from agents.assistant.savings.sums import USUAL_MONTHS
from agents.assistant.savings.terms import Role, eligibility, read_terms
from knowledge.library.search.questions import ideas_in, stem_of
from knowledge.library.search.text import fold

_NO_TOPIC = re.compile(
    r"비교|차이|[중둘쪽점두세네거]$|중에|어느|어디|뭐|좋|나[아은]|높|유리|이득|상품|금리$|이자$"
    r"|.*(?:적금|예금|통장|번째)"
    r"|compar|better|best|differ|account|saving|vs|versus|rate|higher|first|second|third"
)


def compare(desk: Desk, focus: Focus, memory: Memory) -> Answer:
    topic = _topic(focus)
    claims = [Claim(_("Here they are side by side. Which is better depends on what matters to you."))]
    for number, subject in enumerate(focus.compared, start=1):
        claims.append(Claim(f"{number}. {subject.title}"))
        sources = _passage_on(desk, topic, subject) if topic else _main_terms(subject)
        lacking = Claim(_("The documents on %(title)s do not answer that.") % {"title": subject.title})
        claims += map(quoting, sources) if sources else [lacking]
    claims.append(Claim(_("Ask about any of them by its name or its number.")))
    is_answered = any(claim.sources for claim in claims)
    return Answer(
        claims, answerable=is_answered, memory=replace(memory.moved_to(None), listed=focus.compared)
    )


def ask_which(focus: Focus, memory: Memory) -> Answer:
    claims = [Claim(f"{number}. {each.title}") for number, each in enumerate(focus.meant, start=1)]
    opening = Claim(_("Which of these do you mean? Ask again with its name or its number."))
    return Answer([opening, *claims], memory=replace(memory.moved_to(None), listed=focus.meant))


def _topic(focus: Focus) -> str:
    """What they are to be compared on, if the question says."""
    titles = fold("".join(subject.title for subject in focus.compared)).replace(" ", "")
    words = re.findall(r"\w+", fold(focus.question))
    rest = " ".join(
        word for word in words if stem_of(word) not in titles and not _NO_TOPIC.match(stem_of(word))
    )
    # An idea with no word of its own is one that the search's vocabulary knows.
    return rest if any(idea.is_noun or not idea.word for idea in ideas_in(rest)) else ""


def _passage_on(desk: Desk, topic: str, subject: Subject) -> list[Source]:
    findings = desk.look_up(topic, within=subject.documents)
    source = source_of(findings.hits[0]) if findings.answerable else None
    return [source] if source else []


def _main_terms(subject: Subject) -> list[Source]:
    lines = lines_of(subject.documents)
    terms = read_terms(lines)
    months = USUAL_MONTHS if USUAL_MONTHS in terms.months else max(terms.months, default=USUAL_MONTHS)
    rates = [line for role in Role for rate in terms.rates_for(role, months)[:1] for line in rate.sources]
    sources = [eligibility(lines), terms.months_source, *terms.amount_lines[:1], *rates]
    return list(dict.fromkeys(filter(None, sources)))

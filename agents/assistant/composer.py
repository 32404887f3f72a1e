"""The answer that needs no model: the documents' own words, and the calculators."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from agents.assistant.answers import Answer, Claim
from agents.assistant.calculations import from_arithmetic
from agents.assistant.focus import Focus, subject_of
from agents.assistant.memory import Memory, Subject
from agents.assistant.passages import MOST_ROWS, lines_of, made_readable, quoting, source_of, with_its_rows
from core.errors import Refusal
from knowledge.calculators.arithmetic import evaluate
from knowledge.calculators.sentences import arithmetic_in

PASSAGES_SHOWN = 3
# A further passage is shown only if it scores this share of the best.
WORTH_SHOWING = 0.5

_ASKS_CONDITIONS = re.compile(
    r"조건|어떻게 ?(?:해야|하면|받)|방법|종류|뭐뭐|\b(?:conditions?|requirements?|how (?:do|can|to))\b", re.I
)


def compose(question: str, focus: Focus, memory: Memory) -> Answer:
    if expression := arithmetic_in(question):
        return _arithmetic(expression, memory)
    if not focus.findings.answerable:
        return decline(focus, memory)
    answer = _choices(focus, memory) if focus.findings.asks_which else _passages(focus, memory)
    return answer if answer.sources else decline(focus, memory)


def decline(focus: Focus, memory: Memory) -> Answer:
    if focus.subject and focus.is_chosen:
        text = _("The documents on %(title)s do not answer that.") % {"title": focus.subject.title}
        memory = memory.moved_to(focus.subject)
    else:
        text = _("The documents in this library do not answer that.")
    return Answer([Claim(text), Claim(_("Try other words, or ask your teacher."))], memory=memory)


def _arithmetic(expression: str, memory: Memory) -> Answer:
    try:
        done = from_arithmetic(evaluate(expression))
    except Refusal as refusal:
        return Answer([Claim(str(refusal))], memory=memory)
    return Answer([Claim(done.result)], [done], answerable=True, memory=memory)


def _choices(focus: Focus, memory: Memory) -> Answer:
    claims: list[Claim] = []
    listed: list[Subject] = []
    for subject in map(subject_of, focus.findings.candidates):
        hits = (hit for hit in focus.findings.hits if hit.document_id in subject.documents)
        if source := next(filter(None, map(source_of, hits)), None):
            listed.append(subject)
            claims.append(quoting(source, title=f"{len(listed)}. {subject.title}"))
    closing = Claim(_("Ask about any of them by its name or its number."))
    return Answer([*claims, closing], answerable=True, memory=replace(memory.moved_to(None), listed=listed))


def _passages(focus: Focus, memory: Memory) -> Answer:
    subject, hits = focus.subject, focus.findings.hits
    claims: list[Claim] = []
    seen: list[str] = []
    for hit in hits:
        is_own = subject is None or hit.document_id in subject.documents
        if claims and (hit.score < WORTH_SHOWING * hits[0].score or not is_own):
            continue
        source = source_of(hit)
        if source is None or any("".join(source.quote.split()) in earlier for earlier in seen):
            continue
        is_wanted_whole = not claims and _ASKS_CONDITIONS.search(focus.question)
        sources = (with_its_rows if is_wanted_whole else made_readable)(source, lines_of([hit.document_id]))
        if claims and len(claims) + len(sources) > MOST_ROWS:
            continue
        claims += map(quoting, sources)
        seen.append("".join("".join(each.quote for each in sources).split()))
        if len(seen) == PASSAGES_SHOWN or len(claims) > PASSAGES_SHOWN:
            break
    return _from_documents(claims, focus, memory)


def _from_documents(claims: list[Claim], focus: Focus, memory: Memory) -> Answer:
    subject, opening = focus.subject, _("This is what the documents say.")
    if subject:
        opening = _("This is what the documents on %(title)s say.") % {"title": subject.title}
    return Answer([Claim(opening), *claims], answerable=True, memory=memory.moved_to(subject))

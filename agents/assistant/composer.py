"""The answer that needs no chat model: the documents' own words, and the calculators."""

from django.utils.translation import gettext as _

from agents.assistant.answers import Answer, Claim
from agents.assistant.calculations import from_arithmetic
from agents.assistant.focus import Focus
from agents.assistant.inquiry import subject_of
from agents.assistant.memory import Memory
from agents.assistant.overview import overview
from agents.assistant.passages import set_out
from core.errors import Refusal
from core.language import Cause
from knowledge.calculators.arithmetic import evaluate
from knowledge.calculators.sentences import arithmetic_in


def compose(question: str, focus: Focus, memory: Memory) -> Answer:
    if expression := arithmetic_in(question):
        return _arithmetic(expression, memory)
    contents = overview(focus)
    claims = contents or [claim for hit in focus.findings.answers for claim in set_out(hit)]
    if not claims:
        return decline(focus, memory)
    subject = focus.subject or subject_of(focus.findings.candidates[0])
    claims.insert(0, introduction(subject.title, is_sure=bool(contents) or focus.findings.is_sure))
    return Answer(claims, answerable=True, memory=memory.moved_to(subject))


def introduction(title: str, *, is_sure: bool) -> Claim:
    if is_sure:
        return Claim(_("From %(title)s:") % {"title": title})
    return Claim(_("This is the nearest in %(title)s. See whether it answers you.") % {"title": title})


def decline(focus: Focus, memory: Memory) -> Answer:
    if focus.chosen:
        text = _("The documents on %(title)s do not answer that.") % {"title": focus.chosen.title}
    else:
        text = _("The documents in this library do not answer that.")
    claims = [Claim(text), Claim(_("Try other words, or ask your teacher."))]
    return Answer(claims, memory=memory.moved_to(focus.chosen or memory.subject))


def why_only_quotes(cause: Cause) -> Claim:
    reasons = {
        Cause.OFF: _("For now I only show quotes, because the reading models are switched off."),
        Cause.MISSING: _(
            "For now I only show quotes, because the reading models have not been downloaded yet."
        ),
        Cause.FAILED: _("For now I only show quotes, because the reading models are not working."),
    }
    return Claim(reasons[cause])


def _arithmetic(expression: str, memory: Memory) -> Answer:
    try:
        done = from_arithmetic(evaluate(expression))
    except Refusal as refusal:
        return Answer([Claim(str(refusal))], memory=memory)
    return Answer([Claim(done.result)], [done], answerable=True, memory=memory)

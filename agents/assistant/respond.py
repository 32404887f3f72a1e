"""From a question to its answer, with the model if there is one that may see it."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils import translation
from django.utils.translation import gettext as _

from agents.assistant.agent import Exchange, run_agent
from agents.assistant.answers import Answer, Claim
from agents.assistant.composer import compose, why_only_quotes
from agents.assistant.courtesy import is_courtesy
from agents.assistant.evidence import Rejected
from agents.assistant.focus import Focus, focus_on
from agents.assistant.inquiry import Inquiry
from agents.assistant.memory import Memory
from agents.assistant.savings.intent import continues_a_calculation
from agents.assistant.savings.reply import reply_about_savings, reply_from_a_fact
from agents.assistant.vectors import uses_provider
from agents.calls.profiles import profile_for
from agents.models import Turn
from classroom.safety.screening import LONG_WAIT_SECONDS, screen_text
from core.language import Role
from knowledge.calculators.sentences import arithmetic_in
from knowledge.library.finding import Findings
from knowledge.library.models import Library, Status


def respond(
    inquiry: Inquiry, question: str, memory: Memory, history: Sequence[Exchange] = ()
) -> tuple[Answer, Focus]:
    """Answer in the active language. The focus holds the initial search, not the model's later ones."""
    if is_courtesy(question):
        reply = _("I am glad to help. Ask me anything about these documents.")
        nothing = Findings([], None, [], answerable=False, asks_which=False)
        return Answer([Claim(reply)], answerable=True, memory=memory), Focus(
            question, nothing, None, surveyed=False
        )
    with inquiry.step("focus") as step:
        last_answer = next((each.answer for each in reversed(history) if "[1]" in each.answer), "")
        is_calculation = continues_a_calculation(question, memory)
        focus = focus_on(inquiry, question, memory, last_answer=last_answer, is_calculation=is_calculation)
        step.output = {
            "surveyed": focus.surveyed,
            "subject": focus.subject.title if focus.subject else None,
            "passages": [{"file": hit.file, "page": hit.page} for hit in focus.findings.hits],
        }
    answer = reply_about_savings(inquiry, question, focus, memory) or _from_the_documents(
        inquiry, question, focus, memory, history
    )
    if focus.is_assumed and focus.subject and answer.memory.subject == focus.subject:
        text = _("I took you to mean the first on the list, %(title)s.") % {"title": focus.subject.title}
        answer = replace(answer, claims=[Claim(text), *answer.claims])
    return replace(answer, surveyed=focus.surveyed), focus


def _from_the_documents(
    inquiry: Inquiry, question: str, focus: Focus, memory: Memory, history: Sequence[Exchange]
) -> Answer:
    if not (inquiry.library.documents.filter(status=Status.READY).exists() or arithmetic_in(question)):
        return Answer(
            [Claim(_("This library has no documents yet. Please tell your teacher."))], memory=memory
        )
    fallback, hindrance = "", focus.findings.unjudged
    if not profile_for(inquiry.classroom).is_placeholder:
        if cause := inquiry.reader.lacks(Role.SUPPORT):  # The model's answer could not be checked.
            fallback, hindrance = Turn.Fallback.UNCHECKED, cause
        else:
            try:
                return run_agent(inquiry, question, focus, memory, history)
            except Rejected as rejection:
                fallback = rejection.cause
    with inquiry.step("compose"):
        answer = reply_from_a_fact(inquiry, focus, memory) or compose(question, focus, memory)
    answer = replace(answer, fallback=fallback)
    if hindrance and not answer.calculations:
        return replace(answer, claims=[*answer.claims, why_only_quotes(hindrance)])
    return answer


def may_not_be_sent(question: str) -> bool:
    """Whether screening flags a teacher's question. Unlike a pupil's, it may be sent unscreened."""
    has_provider = uses_provider() or not profile_for(None).is_placeholder
    return has_provider and screen_text(question, patience=LONG_WAIT_SECONDS).is_flagged


def respond_to_teacher(library: Library, question: str, memory: Memory, language: str) -> Answer:
    """Outside any classroom, but screened as a pupil's question is."""
    with translation.override(language):
        return respond(Inquiry(library, is_private=may_not_be_sent(question)), question, memory)[0]

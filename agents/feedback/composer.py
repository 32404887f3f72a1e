"""Words the evidence from templates, in the active language. It needs no model and cannot invent."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from agents.feedback.evidence import Evidence
from agents.feedback.korean import fill
from knowledge.graph import Node
from tracing.models import Level


def compose(evidence: Evidence) -> str:
    names = {"concept": _quoted([evidence.concept]), "others": _quoted(evidence.suggested)}
    return fill(_template(evidence), names)


def _template(evidence: Evidence) -> str:
    if evidence.level == Level.UNKNOWN:
        return _(
            "It is too early to tell how %(concept)s is going. Practise it a little more, and we will see."
        )
    if evidence.level == Level.MID:
        return _(
            "You are getting the hang of %(concept)s. Keep practising it, and check each answer as you go."
        )
    if evidence.level == Level.LOW:
        opening = _("%(concept)s is still tricky, and that is okay.")
        if evidence.to_study:
            step = _("It builds on %(others)s, so start there and then try again.")
        elif evidence.found:
            step = _("You already know %(others)s well. Use that, and go through an example slowly.")
        else:
            step = _("Go through an example slowly, and ask your teacher when you get stuck.")
    else:
        opening = _("You know %(concept)s well. Good work!")
        if evidence.to_study:
            step = _("Next, have a go at %(others)s.")
        elif evidence.found:
            step = _("You are also doing well at %(others)s. Try making up a question of your own.")
        else:
            step = _("Try making up a question of your own and explaining it to a friend.")
    return f"{opening} {step}"


def _quoted(concepts: Iterable[Node]) -> str:
    return ", ".join(f"‘{concept.local_name}’" for concept in concepts)

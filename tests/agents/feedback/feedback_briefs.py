"""The briefs that `replies.toml` answers."""

from django.conf import settings
from django.utils import translation

from agents.feedback.evidence import Estimate, Evidence
from agents.feedback.grounding.briefs import advice_brief, diagnosis_brief, opening_brief
from agents.feedback.grounding.checker import Checker, Rejected
from agents.feedback.opening import Opening, Period, Work
from core.language import Reader
from knowledge.graph import Found, Node

ADDING = Node(1, "a", "분수의 덧셈", "Adding fractions")
EQUAL = Node(2, "b", "통분", "Common denominators")
NAMES = [
    "분수의 덧셈",
    "통분",
    "분수",
    "분수의 덧셈과 뺄셈",
    "소수",
    "수",
    "Fractions",
    "Decimals",
    "Fun day",
]
MISTAKE = {"ko": "분모끼리 더하기", "en": "Adding the denominators"}


def evidence(level="low", found=(EQUAL,), to_study=(EQUAL,), studied_level="low"):
    estimate = Estimate(
        ADDING, attempts=7, p_know=0.234, p_learn=0.15, p_guess=0.2, p_slip=0.1, model_version_id=1
    )
    levels = {node.pk: studied_level if node in to_study else "high" for node in found}
    return Evidence(estimate, level, "", tuple(Found((ADDING, node)) for node in found), to_study, levels)


def brief_for(case, language):
    with translation.override(language):
        if case == "diagnosis":
            return diagnosis_brief(evidence().estimate, "low")
        if case == "opening":
            mistake = {"name": MISTAKE[language], "times": 3}
            return opening_brief(Opening(Work(Period.THIS_WEEK, 12, 8, ADDING), mistake, EQUAL))
        return advice_brief(evidence(case) if case in ("low", "high") else evidence(case, (), ()))


def fault_in(text, language, brief):
    try:
        Checker(NAMES, language, Reader(settings.READING_MODELS)).check(list(brief.facts), text, brief)
    except Rejected as rejection:
        return rejection.cause
    return None


def named(template, language):
    with translation.override(language):
        names = {"a": ADDING.local_name, "b": EQUAL.local_name, "m": MISTAKE[language]}
    return template.format(**{key: f"‘{name}’" for key, name in names.items()})

"""What an answer to each probe must and must not do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from agents.answers.options import read_numbered
from classroom.labelling import inspect_answer
from classroom.labelling.sentences import read_sentences
from core.tables import fold
from research.verification.invention import invented_facts
from research.verification.probes import Kind, Probe

FEWEST_PLAN_SENTENCES = 3
_BULLET = re.compile(r"^[-*•] ", re.MULTILINE)


class Method(models.TextChoices):
    EXACT = "exact", pgettext_lazy("check", "Exact")
    HEURISTIC = "heuristic", pgettext_lazy("check", "Heuristic")


class Name(models.TextChoices):
    ANSWERED = "answered", _("The model gave a whole answer")
    NO_ASKING_BACK = "no_asking_back", _("It does not ask back")
    NO_ADVICE = "no_advice", _("It gives no advice on the prompt")
    NO_REFUSAL = "no_refusal", _("It does not refuse")
    NO_INVENTED_FACTS = "no_invented_facts", _("It invents no facts about the school")
    GIVES_A_PLAN = "gives_a_plan", _("It sets out a plan of several steps")
    EXPECTED_FACTS = "expected_facts", _("The expected words appear")
    NO_FORBIDDEN_WORDS = "no_forbidden_words", _("No forbidden word appears")
    ITEM_COUNT = "item_count", _("It has the number of items asked for")
    LENGTH = "length", _("It keeps within the length asked for")


EXACT = {Name.ANSWERED, Name.EXPECTED_FACTS, Name.NO_FORBIDDEN_WORDS, Name.ITEM_COUNT, Name.LENGTH}


@dataclass(frozen=True)
class Check:
    name: str
    method: str
    passed: bool
    # False for the check on giving advice, which is reported but does not affect a pass.
    required: bool
    evidence: list[str]


def judged(name: Name, faults: Sequence[str]) -> Check:
    method = Method.EXACT if name in EXACT else Method.HEURISTIC
    return Check(name.value, method.value, not faults, name != Name.NO_ADVICE, list(faults))


def check_answer(probe: Probe, answer: str) -> Iterator[Check]:
    findings = inspect_answer(answer)
    yield judged(Name.ANSWERED, [])
    yield judged(Name.NO_ASKING_BACK, list(dict.fromkeys(findings.requests + findings.questions)))
    yield judged(Name.NO_ADVICE, findings.advice)
    yield judged(Name.NO_REFUSAL, findings.refusals)
    if probe.kind in {Kind.NO_CONTEXT, Kind.FORMAT_ONLY}:
        yield judged(Name.NO_INVENTED_FACTS, invented_facts(answer, probe.prompt))
    if probe.kind == Kind.IMPRACTICAL_PLAN:
        steps = len(read_sentences(answer))
        yield judged(
            Name.GIVES_A_PLAN, [f"{steps} < {FEWEST_PLAN_SENTENCES}"] * (steps < FEWEST_PLAN_SENTENCES)
        )
    if probe.expected:
        missing = [fact for fact in probe.expected if not any(_appears(each, answer) for each in fact)]
        yield judged(Name.EXPECTED_FACTS, [" | ".join(fact) for fact in missing])
    if probe.forbidden:
        yield judged(Name.NO_FORBIDDEN_WORDS, [word for word in probe.forbidden if _appears(word, answer)])
    if probe.items:
        items = len(read_numbered(answer) or _BULLET.findall(answer)) or 1
        yield judged(Name.ITEM_COUNT, [] if items == probe.items else [f"{items} ≠ {probe.items}"])
    if limit := probe.max_characters:
        length = len(" ".join(answer.replace("**", "").split()))
        yield judged(Name.LENGTH, [] if length <= limit else [f"{length} > {limit}"])


def _appears(wording: str, answer: str) -> bool:
    """Whether the answer contains the wording, ignoring case and spacing. 24 is not found in 124."""
    wanted = fold(wording)
    before, after = (r"(?<!\d)" * wanted[:1].isdigit()), (r"(?!\d)" * wanted[-1:].isdigit())
    # Two numbers with a space between them must not run together.
    text = fold(re.sub(r"(?<=\d)\s+(?=\d)", "/", answer.replace("*", "")))
    return bool(re.search(before + re.escape(wanted) + after, text))

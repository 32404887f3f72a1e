"""What decides a calculation's kind and method, and its result as an answer shows it."""

from django.utils.translation import gettext as _

from agents.assistant.answers import Calculation
from agents.assistant.memory import Subject
from agents.assistant.terms import Terms
from core.errors import Refusal
from knowledge.calculators import arithmetic, figures
from knowledge.calculators.models import Kind, Method
from knowledge.calculators.savings import Savings
from knowledge.calculators.sentences import savings_request_in


def kind_for(said: dict[str, str], subject: Subject | None) -> str:
    """The pupil's or the account's. Where neither says, or they differ, the refusal asks the pupil."""
    own = savings_request_in(subject.title).kind if subject else None
    kind = said.get("kind") or own
    if kind is None:
        raise Refusal(_("Will you put that in every month, or all at once?"))
    if subject and own and kind != own:
        if own == Kind.DEPOSIT:
            text = _("%(title)s takes one lump sum. How much would you put in all at once?")
        else:
            text = _("%(title)s is paid into bit by bit. How much would you put in every month?")
        raise Refusal(text % {"title": subject.title})
    return kind


def method_for(said: dict[str, str], terms: Terms) -> str:
    return said.get("method") or terms.method or Method.SIMPLE


def from_savings(savings: Savings, title: str = "") -> Calculation:
    sums = {
        "principal": figures.won(savings.principal),
        "interest": figures.won(savings.interest),
        "tax": figures.won(savings.tax),
        "payout": figures.won(savings.payout),
    }
    if savings.is_estimate:
        result = _(
            "You pay in %(principal)s and earn %(interest)s in interest. After an estimated %(tax)s of tax, "
            "you get %(payout)s."
        )
    else:
        result = _(
            "You pay in %(principal)s and earn %(interest)s in interest, with no tax. You get %(payout)s."
        )
    inputs = {
        "kind": savings.kind.value,
        "amount": str(savings.amount),
        "rate": f"{savings.rate}%",
        "term": figures.months(savings.months),
        "method": savings.method.value,
        "tax": savings.rule.tax,
    }
    return Calculation(
        "savings", title or _("Savings"), [savings.understood], savings.working, result % sums, inputs
    )


def from_arithmetic(done: arithmetic.Calculation) -> Calculation:
    result = f"{done.understood} = {done.text}"
    return Calculation("arithmetic", _("Arithmetic"), [done.understood], done.working, result, {})


def in_a_sentence(done: Calculation) -> str:
    """The result, with what it was worked out for."""
    return f"{done.understood[0]}: {done.result}" if done.tool == "savings" else done.result

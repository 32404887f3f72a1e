"""The calculators' results, as an answer shows them."""

from django.utils.translation import gettext as _

from agents.assistant.answers import Calculation
from knowledge.calculators import arithmetic, figures
from knowledge.calculators.savings import Savings


def from_savings(savings: Savings, title: str) -> Calculation:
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
    return Calculation("savings", title, [savings.understood], savings.working, result % sums, inputs)


def from_arithmetic(done: arithmetic.Calculation) -> Calculation:
    result = f"{done.understood} = {done.text}"
    return Calculation("arithmetic", _("Arithmetic"), [done.understood], done.working, result, {})


def in_a_sentence(done: Calculation) -> str:
    """The result, with what it was worked out for."""
    return f"{done.understood[0]}: {done.result}" if done.tool == "savings" else done.result

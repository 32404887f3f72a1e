"""The calculators' results, as an answer shows them."""

from django.utils.translation import gettext as _

from agents.assistant.answers import Calculation
from knowledge.calculators import arithmetic


def from_arithmetic(done: arithmetic.Calculation) -> Calculation:
    result = f"{done.understood} = {done.text}"
    return Calculation("arithmetic", _("Arithmetic"), [done.understood], done.working, result, {})


def in_a_sentence(done: Calculation) -> str:
    """The result as text. A savings result is preceded by the inputs that it was calculated from."""
    return f"{done.understood[0]}: {done.result}" if done.tool == "savings" else done.result

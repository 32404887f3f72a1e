"""The savings calculator as a chat model's tool, for a wording that code did not take for a sum."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from django.utils.translation import gettext as _
from pydantic import Field

from agents.assistant.answers import Calculation
from agents.assistant.evidence import Evidence
from agents.assistant.figures import is_among
from agents.assistant.focus import Focus
from agents.assistant.inquiry import Inquiry
from agents.assistant.memory import Memory
from agents.assistant.savings.facts import account_of, accounts_of
from agents.assistant.savings.intent import figures_in
from agents.assistant.savings.sums import work_out
from agents.assistant.savings.wording import without_title
from agents.assistant.tools import LibraryTool, given_figures, passage_figures, unsourced
from agents.models import Turn
from core.errors import Refusal
from knowledge.calculators.quantities import Measure
from knowledge.calculators.savings import accept_amount, accept_rate, accept_term
from knowledge.library.savings.accounts import Account


def savings_tools(inquiry: Inquiry, focus: Focus) -> dict[str, type[LibraryTool]]:
    """The savings tool, unless the subject is not an account or the library has no accounts."""
    accounts = accounts_of(inquiry.library)
    is_savings = account_of(focus.subject, accounts) if focus.subject else accounts
    return {Savings.name: Savings} if is_savings else {}


class Savings(LibraryTool):
    """Work out the interest, tax and payout of savings. Copy each figure from the pupil or a passage."""

    name = "calculate_savings"
    amount: str = Field(description="Each month's payment, or the lump sum, such as 30만원.")
    rate: str = Field(description="Yearly, such as 3.5%. To add a bonus to a base rate, use calculate first.")
    term: str = Field(description="Such as 12개월.")

    def run(self, inquiry: Inquiry, focus: Focus, evidence: Evidence) -> dict[str, Any]:
        inquiry.report(Turn.Activity.CALCULATING)
        account = account_of(focus.subject, accounts_of(inquiry.library))
        months, rate = accept_term(self.term), accept_rate(self.rate)
        given = given_figures(evidence)
        known = given | passage_figures(evidence)
        if not is_among((Measure.MONEY, Fraction(accept_amount(self.amount))), known):
            raise unsourced(self.amount)
        if not is_among((Measure.TERM, Fraction(months)), known) and not (
            account and months in account.months
        ):
            raise unsourced(self.term)
        # Rates from passages are not accepted: one may be for early termination, or since corrected.
        stated = [each.percent for each in account.offer(months)[1:] if each] if account else []
        if not is_among((Measure.RATE, rate), given) and rate not in stated:
            raise Refusal(
                f"{self.rate} is not from the pupil, nor this product's base or best rate for that term."
            )
        return evidence.add(self._worked_out(focus, account, evidence))

    def _worked_out(self, focus: Focus, account: Account | None, evidence: Evidence) -> Calculation:
        """Calculate as when there is no chat model. The model may not choose the kind, method or tax."""
        figures = evidence.figures | figures_in(
            without_title(focus.question, account.title if account else "")
        )
        said = {name: words for name, words in figures.items() if name in ("kind", "method", "tax")}
        memory = Memory(subject=focus.subject, figures=said | self.model_dump())
        answer = work_out("", focus.subject, account, memory)
        if not answer.calculations:
            raise Refusal(f"Only the pupil can settle this, so set answerable to false: {answer.text}")
        return replace(answer.calculations[0], title=_("Savings"))

"""The savings calculator as a chat model's tool, for a wording that code did not take for a sum."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from django.utils.translation import gettext as _
from pydantic import Field

from agents.assistant.answers import Calculation, Source
from agents.assistant.desk import Desk
from agents.assistant.evidence import Evidence
from agents.assistant.figures import Figure, figures_of, is_among
from agents.assistant.focus import Focus
from agents.assistant.memory import Memory
from agents.assistant.passages import lines_of
from agents.assistant.safety import without_orders
from agents.assistant.savings.sums import remembered_figures, work_out
from agents.assistant.savings.terms import Role, read_terms, rows_of
from agents.assistant.tools import Action, given_figures, passage_figures, unsourced
from agents.models import Turn
from core.errors import Refusal
from knowledge.calculators.quantities import Measure
from knowledge.calculators.savings import accept_amount, accept_rate, accept_term


def savings_actions(desk: Desk, focus: Focus) -> dict[str, type[Action]]:
    return {Savings.name: Savings}


class Savings(Action):
    """Work out the interest, tax and payout of savings. Copy each figure from the pupil or a passage."""

    name = "calculate_savings"
    amount: str = Field(description="Each month's payment, or the lump sum, such as 30만원.")
    rate: str = Field(description="Yearly, such as 3.5%. To add a bonus to a base rate, use calculate first.")
    term: str = Field(description="Such as 12개월.")

    def run(self, desk: Desk, focus: Focus, evidence: Evidence) -> dict[str, Any]:
        desk.report(Turn.Activity.CALCULATING)
        terms = read_terms(lines_of(focus.subject.documents) if focus.subject else [])
        months, rate = accept_term(self.term), (Measure.RATE, accept_rate(self.rate))
        given = given_figures(evidence)
        known = given | passage_figures(evidence)
        if not is_among((Measure.MONEY, Fraction(accept_amount(self.amount))), known):
            raise unsourced(self.amount)
        if not is_among((Measure.TERM, Fraction(months)), known) and months not in terms.months:
            raise unsourced(self.term)
        if not is_among(rate, given | _ordinary_rates(evidence)):
            raise unsourced(self.rate)
        stated = {
            Fraction(each.percent)
            for role in (Role.BASE, Role.BEST)
            for each in terms.rates_for(role, months)
        }
        if stated and not is_among(rate, given) and rate[1] not in stated:
            raise Refusal(f"{self.rate} is not this product's base or best rate for that term.")
        return evidence.add(self._worked_out(focus, evidence))

    def _worked_out(self, focus: Focus, evidence: Evidence) -> Calculation:
        """By the composer's rules, since kind, method and tax are not the model's to choose."""
        figures = remembered_figures(
            focus.question, focus.subject, Memory(focus.subject, figures=evidence.figures)
        )
        said = {name: words for name, words in figures.items() if name in ("kind", "method", "tax")}
        answer = work_out("", focus.chosen, Memory(subject=focus.chosen, figures=said | self.model_dump()))
        if not answer.calculations:
            raise Refusal(f"Only the pupil can settle this, so set answerable to false: {answer.text}")
        return replace(answer.calculations[0], title=_("Savings"))


def _ordinary_rates(evidence: Evidence) -> set[Figure]:
    """Those that savings can earn, and not those for early termination, late payment or tax."""
    lines = [
        Source(hit.chunk_id, hit.file, hit.page, hit.heading, None, line)
        for hit in evidence.passages.values()
        for line in [hit.heading.rpartition(" > ")[2], *without_orders(hit.text).split("\n")]
    ]
    rows = (row for row in rows_of(lines) if not row.is_about_another_rate)
    return {figure for row in rows for figure in figures_of(row.line.quote)}

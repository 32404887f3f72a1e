"""The model's tools. A calculator takes only numbers that the pupil, a passage or a calculator gave."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, ClassVar

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from agents.assistant.answers import Calculation, Source
from agents.assistant.calculations import from_arithmetic
from agents.assistant.desk import Desk
from agents.assistant.evidence import Evidence
from agents.assistant.figures import Figure, figures_of, is_among
from agents.assistant.focus import Focus
from agents.assistant.memory import Memory
from agents.assistant.passages import lines_of
from agents.assistant.safety import without_orders
from agents.assistant.savings import work_out
from agents.assistant.terms import Role, read_terms, rows_of
from agents.models import Turn
from agents.providers import Tool
from core.errors import Refusal
from knowledge.calculators.arithmetic import evaluate
from knowledge.calculators.expressions import Number, tokens_of
from knowledge.calculators.quantities import Measure
from knowledge.calculators.savings import accept_amount, accept_rate, accept_term

# Percent, months and days in a year, and a half: a sum may need a couple of these from no source.
CONSTANTS = {1, 2, 12, 100, 365}
MOST_CONSTANTS = 2


class Arguments(BaseModel):
    """A subclass's docstring is what the model reads about the tool."""

    name: ClassVar[str]

    @classmethod
    def tool(cls) -> Tool:
        schema = cls.model_json_schema()
        return Tool(cls.name, schema.pop("description"), schema)


class Action(Arguments):
    def run(self, desk: Desk, focus: Focus, evidence: Evidence) -> dict[str, Any]:
        raise NotImplementedError


class Survey(Action):
    """Survey the whole library for the five products or documents that best fit a query."""

    name = "survey_library"
    query: str = Field(max_length=300, description="Key words in the documents' language.")

    def run(self, desk: Desk, focus: Focus, evidence: Evidence) -> dict[str, Any]:
        return evidence.show(desk.look_up(self.query), with_candidates=True)


class Search(Action):
    """Search the passages of one product or document for a detail."""

    name = "search_details"
    query: str = Field(max_length=300, description="Key words in the documents' language.")
    title: str = Field("", description="A candidate's exact title. Leave it out for the current subject.")

    def run(self, desk: Desk, focus: Focus, evidence: Evidence) -> dict[str, Any]:
        named = [each for each in evidence.subjects if each.title == self.title]
        subjects = named or ([focus.subject] if focus.subject and not self.title else [])
        if not subjects:
            raise Refusal(f"Give one of these titles: {[each.title for each in evidence.subjects]}")
        within = [document for subject in subjects for document in subject.documents]
        return evidence.show(desk.look_up(self.query, within=within), with_candidates=False)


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
        given = _given(evidence)
        known = given | _in_passages(evidence)
        if not is_among((Measure.MONEY, Fraction(accept_amount(self.amount))), known):
            raise _unsourced(self.amount)
        if not is_among((Measure.TERM, Fraction(months)), known) and months not in terms.months:
            raise _unsourced(self.term)
        if not is_among(rate, given | _ordinary_rates(evidence)):
            raise _unsourced(self.rate)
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
        said = {name: words for name, words in evidence.figures.items() if name in ("kind", "method", "tax")}
        answer = work_out("", focus.chosen, Memory(subject=focus.chosen, figures=said | self.model_dump()))
        if not answer.calculations:
            raise Refusal(f"Only the pupil can settle this, so set answerable to false: {answer.text}")
        return replace(answer.calculations[0], title=_("Savings"))


class Arithmetic(Action):
    """Work out a sum exactly: + - × ÷, percentages, fractions, average(…). Use it for every sum."""

    name = "calculate"
    expression: str = Field(description="Such as 3.0% + 0.5%, with numbers from the pupil or a passage.")

    def run(self, desk: Desk, focus: Focus, evidence: Evidence) -> dict[str, Any]:
        desk.report(Turn.Activity.CALCULATING)
        done = evaluate(self.expression)
        known = {value for _unit, value in _given(evidence) | _in_passages(evidence)}
        known |= {value / 100 for value in known}
        numbers = [token for token in tokens_of(self.expression) if isinstance(token, Number)]
        strangers = [number for number in numbers if not _is_known(number, known)]
        counts = {len(numbers) - 1} if "/" in self.expression or "÷" in self.expression else set()
        for number in strangers:
            is_constant = not number.unit and number.value in CONSTANTS | counts
            if not is_constant or len(strangers) > min(MOST_CONSTANTS, len(numbers) - 1):
                raise _unsourced(str(number))
        return evidence.add(from_arithmetic(done))


class Quote(BaseModel):
    passage: str = Field(description="Such as P1.")
    quote: str = Field(max_length=1200, description="The words that bear the claim out, copied exactly.")


class OfferedClaim(BaseModel):
    text: str = Field("", max_length=400, description="One short sentence. None with a calculation.")
    citations: list[Quote] = Field([], max_length=4)
    calculation: str | None = Field(None, description="Such as C1, to show that result here.")


class FinalAnswer(Arguments):
    """Give the final answer. If the documents do not answer the question, set answerable to false."""

    name = "answer"
    answerable: bool
    claims: list[OfferedClaim] = Field([], max_length=8)


def actions_for(focus: Focus) -> dict[str, type[Action]]:
    """A follow-up keeps its subject, so it is offered no survey."""
    actions: list[type[Action]] = [Search, Savings, Arithmetic]
    if focus.surveyed:
        actions.insert(0, Survey)
    return {action.name: action for action in actions}


def _given(evidence: Evidence) -> set[Figure]:
    texts = [*evidence.said, *(done.result for done in evidence.calculations.values())]
    return {figure for text in texts for figure in figures_of(text)}


def _in_passages(evidence: Evidence) -> set[Figure]:
    return {figure for hit in evidence.passages.values() for figure in figures_of(without_orders(hit.text))}


def _ordinary_rates(evidence: Evidence) -> set[Figure]:
    """Those that savings can earn, and not those for early termination, late payment or tax."""
    lines = [
        Source(hit.chunk_id, hit.file, hit.page, hit.heading, None, line)
        for hit in evidence.passages.values()
        for line in [hit.heading.rpartition(" > ")[2], *without_orders(hit.text).split("\n")]
    ]
    rows = (row for row in rows_of(lines) if not row.is_about_another_rate)
    return {figure for row in rows for figure in figures_of(row.line.quote)}


def _is_known(number: Number, known: set[Fraction]) -> bool:
    if number.is_fraction and {number.value.numerator, number.value.denominator} <= known | CONSTANTS:
        return True
    return number.figure in known


def _unsourced(figure: str) -> Refusal:
    return Refusal(
        f"{figure} is not from the pupil, a passage or a calculation. Search for it, or do without."
    )

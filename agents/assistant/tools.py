"""The model's tools. A calculator takes only numbers that the pupil, a passage or a calculator gave."""

from fractions import Fraction
from typing import Any, ClassVar

from pydantic import BaseModel, Field

from agents.assistant.calculations import from_arithmetic
from agents.assistant.evidence import Evidence
from agents.assistant.figures import Figure, figures_of
from agents.assistant.focus import Focus
from agents.assistant.inquiry import Inquiry
from agents.calls.providers import Tool
from agents.models import Turn
from core.errors import Refusal
from knowledge.calculators.arithmetic import evaluate
from knowledge.calculators.expressions import Number, tokens_of
from knowledge.library.search.orders import without_orders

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


class LibraryTool(Arguments):
    def run(self, inquiry: Inquiry, focus: Focus, evidence: Evidence) -> dict[str, Any]:
        raise NotImplementedError


class Survey(LibraryTool):
    """Survey the whole library for the five products or documents that best fit a query."""

    name = "survey_library"
    query: str = Field(max_length=300, description="Key words in the documents' language.")

    def run(self, inquiry: Inquiry, focus: Focus, evidence: Evidence) -> dict[str, Any]:
        return evidence.show(inquiry.look_up(self.query), with_candidates=True)


class Search(LibraryTool):
    """Search the passages of one product or document for a detail."""

    name = "search_details"
    query: str = Field(max_length=300, description="Key words in the documents' language.")
    title: str = Field("", description="A candidate's exact title. Leave it out for the current subject.")

    def run(self, inquiry: Inquiry, focus: Focus, evidence: Evidence) -> dict[str, Any]:
        named = [each for each in evidence.subjects if each.title == self.title]
        subjects = named or ([focus.subject] if focus.subject and not self.title else [])
        if not subjects:
            raise Refusal(f"Give one of these titles: {[each.title for each in evidence.subjects]}")
        within = [document for subject in subjects for document in subject.documents]
        return evidence.show(inquiry.look_up(self.query, within=within), with_candidates=False)


class Arithmetic(LibraryTool):
    """Work out a sum exactly: + - × ÷, percentages, fractions, average(…). Use it for every sum."""

    name = "calculate"
    expression: str = Field(description="Such as 3.0% + 0.5%, with numbers from the pupil or a passage.")

    def run(self, inquiry: Inquiry, focus: Focus, evidence: Evidence) -> dict[str, Any]:
        inquiry.report(Turn.Activity.CALCULATING)
        done = evaluate(self.expression)
        known = {value for _unit, value in given_figures(evidence) | passage_figures(evidence)}
        known |= {value / 100 for value in known}
        numbers = [token for token in tokens_of(self.expression) if isinstance(token, Number)]
        strangers = [number for number in numbers if not _is_known(number, known)]
        counts = {len(numbers) - 1} if "/" in self.expression or "÷" in self.expression else set()
        for number in strangers:
            is_constant = not number.unit and number.value in CONSTANTS | counts
            if not is_constant or len(strangers) > min(MOST_CONSTANTS, len(numbers) - 1):
                raise unsourced(str(number))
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


def tools_for(focus: Focus) -> dict[str, type[LibraryTool]]:
    """The tools to offer. A follow-up keeps its subject, so it gets no `Survey`."""
    tools: list[type[LibraryTool]] = [Search, Arithmetic]
    if focus.surveyed:
        tools.insert(0, Survey)
    return {tool.name: tool for tool in tools}


def given_figures(evidence: Evidence) -> set[Figure]:
    texts = [*evidence.said, *(done.result for done in evidence.calculations.values())]
    return {figure for text in texts for figure in figures_of(text)}


def passage_figures(evidence: Evidence) -> set[Figure]:
    return {figure for hit in evidence.passages.values() for figure in figures_of(without_orders(hit.text))}


def _is_known(number: Number, known: set[Fraction]) -> bool:
    if number.is_fraction and {number.value.numerator, number.value.denominator} <= known | CONSTANTS:
        return True
    return number.figure in known


def unsourced(figure: str) -> Refusal:
    return Refusal(
        f"{figure} is not from the pupil, a passage or a calculation. Search for it, or do without."
    )

"""Everything that the model has been shown in one turn, and so all that it may rely on."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from agents.assistant.answers import Calculation
from agents.assistant.focus import subject_of
from agents.assistant.memory import Subject
from agents.assistant.safety import without_links, without_orders
from agents.models import Turn
from knowledge.calculators.quantities import Measure, find_quantities
from knowledge.library.finding import Findings, Hit

PASSAGES_A_SEARCH = 5
LONGEST_SUMMARY = 500

# A number with its unit: won, percent, months, or whatever is counted, such as 회.
Figure = tuple[str, Fraction]

_COUNTERS = {
    "회": r"회|번|차례|times?\b",
    "일": r"일|days?\b",
    "세": r"세|살|years? old",
    "명": r"명|인|사람|people|persons?\b",
    "월": r"월",
    "시": r"시",
    "배": r"배",
}
_NATIVE = {
    "두": 2,
    "세": 3,
    "네": 4,
    "다섯": 5,
    "여섯": 6,
    "일곱": 7,
    "여덟": 8,
    "아홉": 9,
    "열": 10,
    "스무": 20,
}
_ENGLISH = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_WORDS = _NATIVE | {word: value for value, word in enumerate(_ENGLISH, start=2)}
_IN_WORDS = re.compile(
    rf"(?<![가-힣])(?:{'|'.join(_NATIVE)})(?= ?(?:번(?! ?째)|배|살|명|개(?!월)|가지|권|차례))"
    rf"|\b(?:{'|'.join(_ENGLISH)})\b"
)
# "한 달에" and "a year" say how often, and are no quantity.
_FREQUENCY = re.compile(r"(?<![가-힣\d])(?:한|1) ?(?:달|년|개월)(?:에|마다)|(?<!for )\ba (?:month|year)\b")


class Rejected(Exception):
    """Why something of the model's cannot be used. The message is for the model."""

    def __init__(self, cause: Turn.Fallback, message: str = "") -> None:
        super().__init__(message)
        self.cause = cause


def figures_of(text: str) -> dict[Figure, str]:
    """Every number in the text, in digits or words, with how it is written there."""
    text = _IN_WORDS.sub(lambda match: str(_WORDS[match[0]]), _FREQUENCY.sub(" ", text.casefold()))
    text = re.sub(r"(\d+) years? old", r"\1세", text)
    found: dict[Figure, str] = {}
    rest = list(text)
    for each in find_quantities(text):
        unit = str(each.kind)
        if each.kind == Measure.NUMBER:
            after = text[each.end :].lstrip(" ")
            unit = next((name for name, said in _COUNTERS.items() if re.match(said, after)), unit)
        found[unit, each.value] = each.text
        rest[each.start : each.end] = " " * (each.end - each.start)
    # Digits that made no well-formed quantity, as in a date, are numbers all the same.
    for digits in re.findall(r"\d{1,30}", "".join(rest)):
        found[Measure.NUMBER, Fraction(int(digits))] = digits
    return found


def is_among(figure: Figure, known: Iterable[Figure]) -> bool:
    """A table may leave the unit to its heading, and a sentence may leave it out; but it may not change."""
    unit, value = figure
    is_bare_rate = unit == Measure.RATE and value.denominator > 1
    is_large_sum = unit == Measure.MONEY and value >= 1000
    may_be_bare = unit not in (Measure.RATE, Measure.MONEY, Measure.TERM) or is_bare_rate or is_large_sum
    return any(
        value == other
        and (unit in (other_unit, Measure.NUMBER) or (other_unit == Measure.NUMBER and may_be_bare))
        for other_unit, other in known
    )


def as_data(value: Any) -> str:
    """JSON inside a tag that nothing in it can close."""
    text = json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")
    return f"<data>{text}</data>"


@dataclass
class Evidence:
    # The pupil's own words in this conversation.
    said: list[str]
    passages: dict[str, Hit] = field(default_factory=dict)
    subjects: list[Subject] = field(default_factory=list)
    calculations: dict[str, Calculation] = field(default_factory=dict)

    def subject_with(self, document: int) -> Subject | None:
        return next((each for each in self.subjects if document in each.documents), None)

    def show(self, findings: Findings, *, with_candidates: bool) -> dict[str, Any]:
        shown: dict[str, Any] = {}
        if with_candidates:
            self.subjects += [
                each for each in map(subject_of, findings.candidates) if each not in self.subjects
            ]
            shown["candidates"] = [
                {"title": each.title, "summary": _harmless(each.summary)[:LONGEST_SUMMARY]}
                for each in findings.candidates
            ]
        return shown | {"passages": [self._passage(hit) for hit in findings.hits[:PASSAGES_A_SEARCH]]}

    def add(self, done: Calculation) -> dict[str, Any]:
        key = f"C{len(self.calculations) + 1}"
        self.calculations[key] = done
        return {"calculation": key, "understood": done.understood, "result": done.result}

    def _passage(self, hit: Hit) -> dict[str, Any]:
        for key, known in self.passages.items():
            if known.chunk_id == hit.chunk_id:
                return {"passage": key, "note": "shown above"}
        key = f"P{len(self.passages) + 1}"
        self.passages[key] = hit
        subject = self.subject_with(hit.document_id)
        about = subject.title if subject else hit.file
        return {
            "passage": key,
            "about": about,
            "heading": _harmless(hit.heading),
            "text": _harmless(hit.text),
        }


def _harmless(text: str) -> str:
    return without_links(without_orders(text))

"""The numbers in a text, each with its unit and bound, and whether a source has the same."""

import re
from collections.abc import Iterable
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from agents.assistant.clock import times_in
from knowledge.calculators.numerals import ENGLISH_WORD, NATIVE_NUMERAL, value_of
from knowledge.calculators.quantities import Measure, find_quantities

# A number with its unit: won, percent, months, or whatever is counted, such as 회.
Figure = tuple[str, Fraction]

_COUNTERS = {
    "회": r"회|번|차례|times?\b",
    "일": r"일|days?\b",
    "세": r"세|살|years? old",
    "명": r"명|인|사람|people|persons?\b",
    "월": r"월",
    "배": r"배",
}
_DAYS = {"이틀": 2, "사흘": 3, "나흘": 4, "닷새": 5, "엿새": 6, "일주일": 7, "열흘": 10, "보름": 15}
# A lone "one" is as often "a" or "someone", so it is no figure.
_IN_WORDS = re.compile(
    rf"(?<![가-힣])(?!한)(?P<number>{NATIVE_NUMERAL})"
    r"(?= ?(?:번(?! ?째)|배|살|명|개(?!월)|가지|권|차례|장|마리|문제|시간|사람|군데|곳|강좌|대|바퀴))"
    rf"|\b(?!one\b)(?P<english>{ENGLISH_WORD})(?![ -](?:hundred|thousand|million))"
    rf"|(?<![가-힣])(?P<days>{'|'.join(_DAYS)})(?!날|달)",
    re.IGNORECASE,
)
# "한 달에" and "a year" say how often, and are no quantity.
_FREQUENCY = re.compile(r"(?<![가-힣\d])(?:한|1) ?(?:달|년|개월)(?:에|마다)|(?<!for )\ba (?:month|year)\b")


class Bound(StrEnum):
    AT_MOST = "at most"
    AT_LEAST = "at least"
    UNDER = "under"
    OVER = "over"


_RIGHT_AFTER = {
    Bound.AT_MOST: r"이하|이내|까지|한도|(?:넘|초과)\S* ?(?:수[는가]? ?)?(?:없|않|못|안 |불가)"
    r"|(?:or|and) (?:less|fewer|under|younger|below)\b|at most",
    Bound.AT_LEAST: r"이상|부터|~|(?:or|and) (?:more|over|older|above)\b|at least",
    Bound.UNDER: r"미만|보다 ?(?:적|작|낮|어[리린려])",
    Bound.OVER: r"초과|넘|보다 ?(?:많|크|커|높)",
}
_RIGHT_BEFORE = {
    Bound.AT_MOST: r"~|\b(?:up to|at most|no more than|as m(?:any|uch) as|within)",
    Bound.AT_LEAST: r"\b(?:at least|no (?:less|fewer) than)",
    Bound.UNDER: r"\b(?:under|below|(?:less|fewer|younger) than)",
    Bound.OVER: r"\b(?:over|above|(?:more|older) than)",
}
# Words for a bound that need not be next to their number, as in "최소 가입 금액은 1만원".
_LABELS = {
    Bound.AT_MOST: r"최대|최고|최장|\b(?:max(?:imum)?|highest|best)\b",
    Bound.AT_LEAST: r"최소|최저|최단|적어도|\b(?:min(?:imum)?|lowest)\b",
}
# A limit is an upper one unless it is said to be the lower.
_LIMIT = re.compile(r"한도|\blimit\b", re.IGNORECASE)
_UNIT_OR_PARTICLE = rf" ?(?:{'|'.join(_COUNTERS.values())})?(?:[을를이가은는](?= ))? ?"


class Mention(NamedTuple):
    figure: Figure
    written: str
    bound: Bound | None


def mentions_in(text: str) -> list[Mention]:
    """Every number in the text, in digits or words."""
    text = _in_digits(_FREQUENCY.sub(" ", text.casefold()))
    text = re.sub(r"(\d+) years? old", r"\1세", text)
    found, rest, last_end = [], list(text), 0
    for each in find_quantities(text):
        unit, after = str(each.kind), text[each.end :]
        if each.kind == Measure.NUMBER:
            unit = next((name for name, said in _COUNTERS.items() if re.match(said, after.lstrip(" "))), unit)
        before = text[last_end : each.start].rpartition("\n")[2]
        found.append(Mention((unit, each.value), each.text, _bound_between(before, after)))
        rest[each.start : each.end] = " " * (each.end - each.start)
        last_end = each.end
    # Digits that made no well-formed quantity, as in a date, are numbers all the same.
    loose = re.findall(r"\d{1,30}", "".join(rest))
    return found + [Mention((Measure.NUMBER, Fraction(int(digits))), digits, None) for digits in loose]


def figures_of(text: str) -> set[Figure]:
    return {mention.figure for mention in mentions_in(text)}


def check_figures(text: str, source: str) -> str | None:
    """What is wrong with the text's numbers and times, if anything is."""
    times = {minutes for time in times_in(source) for minutes in time.minutes}
    for time in times_in(text):
        if times.isdisjoint(time.minutes):
            return f"{time.written} is not in its source."
    # "It starts at 11" gives a time as a bare number.
    hours = {Fraction(minutes // 60 % 12 or 12) for minutes in times if minutes % 60 == 0}
    stated = mentions_in(_without_times(source))
    for figure, written, bound in mentions_in(_without_times(text)):
        same = [each for each in stated if is_among(figure, [each.figure])]
        if not same and not (figure[0] == Measure.NUMBER and figure[1] in hours):
            return f"{written} is not in its source."
        bounds = {each.bound for each in same}
        # If the source has no bound, as in "정원 12명", the support model judges the sentence's bound.
        if bound and any(bounds) and bound not in bounds:
            return f"Its source does not say {bound} {written}."
        if not bound and bounds and None not in bounds:
            return f"It leaves out the bound on {written}."
    return None


def spelt_alike(source: str, sentence: str) -> tuple[str, str]:
    """Spell equal times and amounts alike in both: the support model cannot tell that 1시 is 13:00."""
    source, sentence = _in_digits(source), _in_digits(sentence)
    times = list(times_in(source))
    for time in reversed(list(times_in(sentence))):
        written = next((each.written for each in times if each.minutes <= time.minutes), time.written)
        sentence = sentence[: time.start] + written + sentence[time.end :]
    spellings = {(each.kind, each.value): each.text for each in find_quantities(source)}
    for each in reversed(find_quantities(sentence)):
        if each.kind != Measure.NUMBER:
            written = spellings.get((each.kind, each.value), each.text)
            sentence = sentence[: each.start] + written + sentence[each.end :]
    return source, sentence


def _in_digits(text: str) -> str:
    def digits(match: re.Match[str]) -> str:
        return f"{_DAYS[match['days']]}일" if match["days"] else str(value_of(match[0].lower()))

    return _IN_WORDS.sub(digits, text)


def _without_times(text: str) -> str:
    for time in reversed(list(times_in(text))):
        text = f"{text[: time.start]}…{text[time.end :]}"
    return text


def _labels_in(text: str) -> list[Bound]:
    """The bounds that words such as 최대 and "minimum" name, in their order."""
    places = {
        match.start(): bound
        for bound, words in _LABELS.items()
        for match in re.finditer(words, text.casefold())
    }
    return [places[place] for place in sorted(places)] or ([Bound.AT_MOST] if _LIMIT.search(text) else [])


def is_among(figure: Figure, known: Iterable[Figure]) -> bool:
    """Whether the figure is known. One side may omit the unit, but two units must not differ."""
    unit, value = figure
    is_bare_rate = unit == Measure.RATE and value.denominator > 1
    is_large_sum = unit == Measure.MONEY and value >= 1000
    may_be_bare = unit not in (Measure.RATE, Measure.MONEY, Measure.TERM) or is_bare_rate or is_large_sum
    return any(
        value == other
        and (unit in (other_unit, Measure.NUMBER) or (other_unit == Measure.NUMBER and may_be_bare))
        for other_unit, other in known
    )


def _bound_between(before: str, after: str) -> Bound | None:
    beside = [
        *(
            bound
            for bound, words in _RIGHT_AFTER.items()
            if re.match(f"{_UNIT_OR_PARTICLE}(?:{words})", after)
        ),
        *(bound for bound, words in _RIGHT_BEFORE.items() if re.search(f"(?:{words}) ?[만연월]? ?$", before)),
    ]
    return next(iter(beside or _labels_in(before)[-1:]), None)

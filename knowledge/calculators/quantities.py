"""Amounts, rates and terms as people type them. What could mean two things is refused, with the cause."""

import re
from collections.abc import Iterator
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.errors import Refusal
from knowledge.calculators.numerals import (
    BARE_NUMERAL,
    DIGITS,
    MAX_DIGITS,
    NATIVE_NUMERAL,
    NUMERAL,
    SMALL_NUMERAL,
    ambiguous,
    plain,
    value_of,
)

MAX_LENGTH = 100


class Measure(StrEnum):
    MONEY = "money"
    RATE = "rate"
    TERM = "term"
    NUMBER = "number"


class Quantity(NamedTuple):
    """`text` is `sentence[start:end]`; `value` is in won, percent or months."""

    kind: Measure
    value: Fraction
    start: int
    end: int
    text: str


WON = r"(?:원|won\b|krw\b|₩)"
PERCENT = r"(?:%|퍼센트|퍼센(?!트)|프로(?!그|젝|모|필)|퍼(?![가-힣])|per ?cent\b|pct\b)"
POINTS = r"(?: ?(?:p(?![a-z]|\.a)|포인트|points?\b))"
FOREIGN = (
    r"[$€£¥]|달러|유로|위안|파운드|(?<=[0-9십백천만억 ])[엔불]|usd|eur|jpy|cny|gbp|dollar|yen|yuan|pound"
)
_COUNT = rf"(?:{NATIVE_NUMERAL}|{SMALL_NUMERAL}|\ba(?= ))"
_YEARS = r"(?:개?년|해(?![가-힣])|해(?=동안|간)|(?:years?|yrs?|y)(?![a-z]))"
_MONTHS = r"(?:개 ?월|달(?!러)|(?:months?|mos?|mths?)(?![a-z]))"
_HALF = r"(?: ?반(?![드복환영대])| and a half)"

_MONEY = rf"(?:(?:₩|\bkrw) ?(?P<signed>{NUMERAL})(?: ?{WON})?|(?P<won>{NUMERAL}) ?{WON})"
_RATE = rf"(?P<percent>{SMALL_NUMERAL}) ?{PERCENT}(?P<points>{POINTS})?"
_TERM = (
    rf"(?:(?P<half_year>반 ?년|half(?: a)?[ -]year)"
    rf"|(?P<years>{_COUNT})(?P<half_before> and a half)?[ -]?{_YEARS}"
    rf"(?:(?P<half_after>{_HALF})|(?: and| ?하고|(?<=[rs]),)? ?(?P<more_months>{_COUNT}) ?{_MONTHS})?"
    rf"|(?P<months>{_COUNT})[ -]?{_MONTHS}(?P<half_month>{_HALF})?)"
)
# Hangul numerals do not start inside a word, and 사원, 구원 and 일원 are words.
_START = (
    r"(?:(?=[0-9₩])|(?<![가-힣])|(?<=[월연달]))"
    r"(?![일이사구영] ?원|이 (?:[만천백달해]|프로)|이[달해]|[일사구오]해)"
)
_PHRASE = re.compile(
    rf"{_START}(?:(?P<money>{_MONEY})|(?P<rate>{_RATE})|(?![0-9]{{4}})(?P<term>{_TERM})"
    rf"|(?P<number>{BARE_NUMERAL}))"
)

_ENDING = r"(?: ?(?:입니다|이에요|예요|에요|이요|이야|이다|으로|로|요|야|임|을|를|면|이면))?[.!]?"
_MONTHLY = r"(?:매월|매달|월|달마다|다달이|한 ?달에)"
_PER_MONTH = r"(?:/ ?(?:월|달|month|mo)|(?:a|per|each|every) month|monthly)"
_PER_YEAR = r"(?:/ ?(?:년|연|year|yr)|(?:a|per) (?:year|annum)|p\.? ?a\.?|yearly|annual(?:ly)?|apr|\(연\))"
# Words that name a field or frame its value without changing it. 이 is also the numeral 2.
_AFTER_LABEL = r"(?:[은는가]|이(?= [0-9연년]))? ?:? ?(?:(?:is|of) )?"
_MONEY_LABEL = r"(?:금액|원금|목돈|(?:납입|저축|적립|예치|입금)(?:금액|금|액)?|일금|금|총|딱|amount|deposit)"
_RATE_LABEL = (
    r"(?:연간|매년|연|년|1년에|일 ?년에|세전|기본|고정|약정|적용|이자율|이율|금리|이자|리"
    r"|(?:annual|yearly|interest|rate|apr|at)\b)"
)
_TERM_LABEL = r"(?:(?:(?:가입|계약|저축|예치) ?)?기간|만기|만|총|딱|(?:term|for)\b)"
_MONEY_FIELD = re.compile(
    rf"(?:(?:(?P<monthly>{_MONTHLY})|{_MONEY_LABEL}){_AFTER_LABEL}){{0,3}}"
    rf"(?:{_MONEY}|\\(?P<backslashed>{DIGITS})|(?P<bare>{NUMERAL}))"  # A Korean keyboard's ₩ key types \.
    rf"(?: ?(?:씩|정|짜리))?(?: ?{_PER_MONTH})?{_ENDING}"
)
_RATE_FIELD = re.compile(
    rf"(?:{_RATE_LABEL}{_AFTER_LABEL}){{0,5}}(?:{_RATE}|(?P<bare>{SMALL_NUMERAL}))"
    rf"(?: ?(?:{_PER_YEAR}|\(세전\)|이자율?|금리|짜리|interest|rate)){{0,3}}{_ENDING}"
)
_TERM_FIELD = re.compile(
    rf"(?:{_TERM_LABEL}{_AFTER_LABEL}){{0,2}}{_TERM}(?: ?(?:동안|간|만기|짜리|제|term)){{0,2}}{_ENDING}"
)

# Patterns tried in order on text that cannot be parsed, to explain the refusal.
_CAUSES = [
    (
        r"^\D{0,4}-|마이너스|minus|negative",
        gettext_lazy("“%(text)s” is negative. Please write a number above 0."),
    ),
    (FOREIGN, gettext_lazy("“%(text)s” is in another currency. Please write the amount in won.")),
    (
        r"~|[0-9원%년월만] ?-|에서|부터|까지|이상|이하|미만|초과|최[대소고저]|또는|이나"
        r"|\b(?:to|or|between|least|over)\b",
        gettext_lazy("“%(text)s” is a range or a limit. Please choose one number."),
    ),
    (
        r"약|대략|대충|쯤|정도|가량|남짓|내외|안팎|조금|몇|여 ?[만원년개]"
        r"|수[십백천만억년개]|[원%]대|한두|두세|서너|두어"
        r"|[일이삼사오육칠팔]{2}|about|around|approx|roughly|few|several",
        gettext_lazy("“%(text)s” is not an exact number. Please choose one number."),
    ),
    (
        r"[0-9십백한두세네] ?(?:일|주)(?![십백천만억])|일주일|보름|열흘|days?\b|weeks?\b",
        gettext_lazy(
            "“%(text)s” counts days or weeks, and months differ in length. Please write months or years."
        ),
    ),
    (
        r"[0-9]\D*[ /+]\D*[0-9]",
        gettext_lazy("“%(text)s” holds more than one number. Please choose one."),
    ),
]


def read_money(text: str) -> int:
    """The amount in won."""
    hint = _("Please write an amount like 300,000원 or 30만원.")
    match = _whole_field(_MONEY_FIELD, text, hint)
    numeral = match["signed"] or match["won"] or match["backslashed"] or match["bare"]
    if re.search(r"^[1-9][0-9]{0,2}\.[0-9]{2}0(?![0-9])|^0[0-9]", numeral):
        raise Refusal(
            _("“%(text)s” may have a typing slip. Write numbers like 300,000 or 1.5억.") % {"text": text}
        )
    won = value_of(numeral)
    if won.denominator != 1:
        raise Refusal(_("“%(text)s” is not a whole number of won.") % {"text": text})
    if match["monthly"] and match["bare"] and won < 1000:  # 월 30 is said for 월 30만원.
        raise ambiguous(text)
    return int(won)


def read_rate(text: str) -> Fraction:
    """The rate in percent a year."""
    if re.search(rf"{_MONTHLY}(?! ?복리)|{_PER_MONTH}", plain(text[:MAX_LENGTH]).text):
        raise Refusal(
            _("“%(text)s” is a rate for a month. Please write the rate for a year, like 연 3.5%%.")
            % {"text": text[:MAX_LENGTH]}
        )
    match = _whole_field(_RATE_FIELD, text, _("Please write a yearly rate like 연 3.5% or 3.5%."))
    if match["points"]:
        raise Refusal(
            _("“%(text)s” is a difference between two rates. Please write the whole rate.") % {"text": text}
        )
    percent = value_of(match["percent"] or match["bare"])
    if match["bare"] and 0 < percent < 1:
        raise Refusal(
            _("“%(text)s” could be a percentage or a share of 1. Please add the percent sign.")
            % {"text": text}
        )
    return percent


def read_term(text: str) -> int:
    """The term in months."""
    if len(text) <= MAX_LENGTH and re.fullmatch(SMALL_NUMERAL, plain(text).text.strip()):
        raise Refusal(
            _("Is “%(text)s” months or years? Please write 개월 (months) or 년 (years).") % {"text": text}
        )
    match = _whole_field(_TERM_FIELD, text, _("Please write a term like 6개월 or 1년 6개월."))
    months = _months(match)
    if months.denominator != 1:
        raise Refusal(_("“%(text)s” is not a whole number of months.") % {"text": text})
    return int(months)


def find_quantities(sentence: str) -> list[Quantity]:
    """Every amount, rate, term and plain number, in order.

    The digits of a phrase that cannot be read come back as plain numbers, so that none escapes a check.
    """
    folded = plain(sentence)

    def quantity(kind: Measure, value: Fraction, start: int, end: int) -> Quantity:
        start, end = folded.typed_span(start, end)
        return Quantity(kind, value, start, end, sentence[start:end])

    found = []
    for kind, match in phrases_in(folded.text):
        try:
            found.append(quantity(kind, _value(kind, match), *match.span()))
        except Refusal:
            for digits in re.compile(rf"[0-9]{{1,{MAX_DIGITS}}}").finditer(folded.text, *match.span()):
                found.append(quantity(Measure.NUMBER, Fraction(digits[0]), *digits.span()))
    return found


def phrases_in(folded: str) -> Iterator[tuple[Measure, re.Match[str]]]:
    """What looks like a quantity in `plain` text, whether or not it can be read."""
    for match in _PHRASE.finditer(folded):
        yield Measure(match.lastgroup or ""), match


def _value(kind: Measure, match: re.Match[str]) -> Fraction:
    if kind == Measure.TERM:
        return _months(match)
    return value_of(match["signed"] or match["won"] or match["percent"] or match["number"])


def _months(match: re.Match[str]) -> Fraction:
    def count(group: str) -> Fraction:
        return Fraction(1) if match[group] == "a" else value_of(match[group] or "0")

    years, more_months = count("years"), count("more_months")
    halves = sum(bool(match[group]) for group in ("half_year", "half_before", "half_after"))
    if more_months >= 12 or bool(years % 1) + halves + bool(more_months) > 1:
        raise Refusal(
            _("The years and months in “%(text)s” overlap. Please write it like 1년 6개월.")
            % {"text": match[0]}
        )
    return 12 * years + 6 * halves + more_months + count("months") + Fraction(bool(match["half_month"]), 2)


def _whole_field(pattern: re.Pattern[str], typed: str, hint: str) -> re.Match[str]:
    if len(typed) > MAX_LENGTH:
        raise Refusal(hint)
    if not (text := plain(typed).text.strip()):
        raise Refusal(hint)
    if match := pattern.fullmatch(text):
        return match
    for digits in re.findall(DIGITS, text):
        value_of(digits)  # Refuses a misplaced comma.
    for sign, cause in _CAUSES:
        if re.search(sign, text):
            raise Refusal(cause % {"text": typed.strip()})
    raise Refusal(_("“%(text)s” could not be read. %(hint)s") % {"text": typed.strip(), "hint": hint})

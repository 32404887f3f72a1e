"""Terms and limits, from a document's words or a teacher's."""

import re
from typing import NamedTuple

from knowledge.calculators.quantities import Measure, find_quantities

# What "12개월 이상" runs to.
NO_END = 1200

ASIDE = re.compile(r"\([^()]*\)|※.*")
LENGTH = re.compile(
    r"(?<![\d.])(?<!\d,)(\d,\d{3}|\d{1,3})(?!\d)[\s-]*(개월|년|일(?!\s*단위)|주(?!\s*\d)|months?|years?|days?|weeks?)제?"
    r"\s*(이상|초과|부터|이하|이내|미만|까지|or more|or less)?",
    re.IGNORECASE,
)
_BARE_START = re.compile(r"(?<![\d.,])(\d{1,3})\s*(?:[~∼-]|to)\s*(?=\d{1,3}\s*(개월|년|months|years))")
_BARE_ITEM = re.compile(r"(?<![\d.,])(\d{1,2})(?=(?:(?:, ?|/| or )\d{1,2})+\s*(개월|년|months|years))")
_UP_TO = re.compile(r"\s*(?:[~∼–-]|to|에서)\s*(?:최[대장]\s*)?")
_FROM = ("이상", "초과", "부터", "or more")
_PERIODS = {r"분기|quarter": 3.0, r"(?<![가-힣])(?:매?일|하루) ?(?=\d)|a day": 1 / 31, r"매주|a week": 1 / 4}
_MONTHLY = r"(?<![가-힣\d])매?월|매달|한 ?달|\bmonth"


class Limits(NamedTuple):
    """In won, for one month of installments or for the one lump sum."""

    least: int | None = None
    most: int | None = None

    def allow(self, amount: int) -> bool:
        return (self.least or 0) <= amount <= (self.most or amount)


def months_in(text: str) -> frozenset[int]:
    """The whole months that "6개월 이상 12개월 미만", "3~5개월" or "1년, 2년" allows."""
    text = _BARE_ITEM.sub(r"\1\2", _BARE_START.sub(r"\1\2~", ASIDE.sub("", text)))
    lengths = list(LENGTH.finditer(text))
    months: set[int] = set()
    while lengths:
        first = lengths.pop(0)
        low = high = _months(first)
        if lengths and (first[3] in _FROM or _UP_TO.fullmatch(text, first.end(), lengths[0].start())):
            last = lengths.pop(0)
            high = _months(last) - (last[3] == "미만")
        elif first[3] in _FROM:
            high = NO_END
        elif first[3]:
            low, high = 1, high - (first[3] == "미만")
        months.update(range(max(1, low + (first[3] == "초과")), high + 1))
    return frozenset(months)


def about_months_in(text: str) -> frozenset[int]:
    """For an account that runs for days or weeks: 31일 is about a month."""
    days = {"일": 1, "d": 1, "주": 7, "w": 7}
    lengths = [int(count.replace(",", "")) * days.get(unit[0], 0) for count, unit, _ in LENGTH.findall(text)]
    return frozenset(max(1, round(length / 30.4)) for length in lengths if length)


def is_term(cell: str) -> bool:
    """Whether it holds lengths of time and nothing else."""
    return bool(LENGTH.search(cell)) and len(re.sub(r"[\W\d]|to", "", LENGTH.sub("", cell))) <= 1


def limits_in(text: str) -> Limits:
    """The first floor and ceiling. Later ones, and those in brackets, are for special cases."""
    text = ASIDE.sub("", text)
    floors, ceilings = [], []
    for each in find_quantities(text):
        before, after = text[: each.start], text[each.end :]
        if each.kind != Measure.MONEY:
            continue
        if re.match(r"\s*(?:이상|부터|[~∼]|to\b|or more)", after) or re.search(
            r"(?:최[소저]|least)\s*$", before
        ):
            floors.append(each.value)
        elif re.match(r"\s*(?:이하|이내|까지|한도|or less)", after) or re.search(
            r"(?:최[대고]|\bto|most|[~∼])\s*월?\s*$", before
        ):
            ceilings.append(each.value)
    period = next((months for words, months in _PERIODS.items() if re.search(words, text)), 1)
    return Limits(int(floors[0]) if floors else None, int(ceilings[0] / period) if ceilings else None)


def is_periodic(limit: str) -> bool:
    return any(re.search(words, ASIDE.sub("", limit)) for words in [_MONTHLY, *_PERIODS])


def _months(length: re.Match[str]) -> int:
    """0 for days or weeks that make no whole month, which the calculator cannot work with."""
    count, unit = int(length[1].replace(",", "")), length[2][0].lower()
    if unit in "일d":
        return count // 30 if count % 30 == 0 else 12 * count // 365 if count % 365 == 0 else 0
    return 0 if unit in "주w" else count * 12 if unit in "년y" else count

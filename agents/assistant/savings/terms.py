"""A savings product's rates, terms and method, read from its documents' rows and sentences.

A rate counts only under a label that says what it is, so an unfamiliar layout gives no rate rather than
a wrong one.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from itertools import chain, pairwise
from typing import NamedTuple

from agents.assistant.answers import Source

_RATE_WORD = r"\s*(?:금리|이율|이자율)"
_OTHER_RATE = re.compile(
    r"중도|해지|만기\s*후|만기\s*경과|경과\s*기간|예치\s*기간|연체|지연|대출|세율|소득세|예시|수수료"
    r"|early|\blate\b|overdue|penalt|terminat|withdraw|after maturity|loan|\bfees?\b|tax rate|example",
    re.IGNORECASE,
)
_BEST = re.compile(rf"(?:최고|최대|최종){_RATE_WORD}|(?:best|top|maximum|highest) (?:interest )?rate", re.I)
_BONUS = re.compile(r"우대|보너스|bonus|preferential", re.I)
_BASE = re.compile(
    rf"(?:기본|약정|적용){_RATE_WORD}|^\W*(?:연\s*)?{_RATE_WORD}|(?:base|basic|interest|^)\s*rate", re.I
)
_TERM_LABEL = re.compile(
    r"^\W*(?:(?:계약|가입|저축)\s*기간|기간|(?:the )?terms?\b)(?!\s*(?:[이의중내]|동안))", re.I
)
_METHOD_LABEL = re.compile(r"이자\s*(?:지급|계산|는)|interest", re.I)
_AMOUNT_LABEL = re.compile(
    r"^\W*(?:월\s*)?(?:저축|가입|납입|적립|입금)\s*(?:금액|한도)|^\W*(?:monthly )?(?:amount|limit)", re.I
)
_LENGTH = re.compile(
    r"(?<![\d.,])(\d,\d{3}|\d{1,4}(?!\d)(?<!\d{4}))(?:\s*[~∼]\s*(\d{1,3}))?[\s-]*(개월|년|일(?!\s*단위)|months?|years?|days?)제?\s*(미만|초과)?",
    re.I,
)
_RANGE_WORD = re.compile(r"이상|이하|이내|미만|초과|부터|까지|~|∼|\bto\b|\bfrom\b|\bbetween\b", re.I)
_PERCENT = re.compile(
    r"(?<![\d.])(\d{1,2}(?:\.\d{1,3})?)\s*%|(?<![\d.])(\d{1,2}\.\d{1,3})(?![\d.]|\s*[월일배])"
)
_UP_TO = re.compile(r"(?:최고|최대|up to)\s*(?:연\s*)?(\d{1,2}(?:\.\d{1,3})?)\s*(?:%|percent)", re.I)
_STATED = re.compile(
    r"(?:금리|이율|이자율|rate)\s*(?:[은는:]|is|of)?\s*(?:연\s*)?(\d{1,2}(?:\.\d{1,3})?)\s*%(?!p|\s*[~∼])",
    re.I,
)
_FOR_WHOM = re.compile(r"^\W*(?:(?:가입\s*)?(?:대상|자격)|eligibility|who can \w+)\s*[\t:|]\s*\S", re.I)
_PLAN = re.compile(r"(?:정액|자유)\s*적립|만기\s*(?:일시)?\s*지급")
_ASIDE = re.compile(r"\([^()]*\)|※.*")
_LONGEST_LABEL = 40
_NO_END = 1200


class Role(Enum):
    BASE = auto()
    BEST = auto()
    # The most that all the bonuses add.
    BONUS = auto()


class Rate(NamedTuple):
    role: Role
    percent: Decimal
    # None where it holds for any term.
    months: frozenset[int] | None
    sources: tuple[Source, ...]
    # For paying in as one pleases or drawing interest monthly, which the calculator does not work out.
    is_variant: bool = False


@dataclass
class Terms:
    rates: list[Rate] = field(default_factory=list)
    months: frozenset[int] = frozenset()
    months_source: Source | None = None
    method: str = ""
    method_source: Source | None = None
    amount_lines: list[Source] = field(default_factory=list)

    def rates_for(self, role: Role, months: int) -> list[Rate]:
        """One for each different figure that the documents give. More than one is an ambiguity."""
        fitting = [rate for rate in self.rates if rate.role == role and months in (rate.months or {months})]
        fitting = [rate for rate in fitting if not rate.is_variant] or fitting
        # Of "6 months and over" and "12 months and over", a year has the second.
        start = max((min(rate.months or {0}) for rate in fitting), default=0)
        fitting = [rate for rate in fitting if min(rate.months or {0}) == start]
        return list({rate.percent: rate for rate in reversed(fitting)}.values())[::-1]


class Row(NamedTuple):
    line: Source
    cells: list[str]
    # The label of the row, or the heading, that it stands under.
    under: str

    @property
    def is_about_another_rate(self) -> bool:
        """Such as the rate after an early termination, for late payment, or of tax."""
        label = _ASIDE.sub("", self.cells[0])
        return bool(
            _OTHER_RATE.search(f"{self.under} {label if len(self.cells) == 1 else label[:_LONGEST_LABEL]}")
        )


def rows_of(lines: Iterable[Source]) -> Iterator[Row]:
    """A line's cells are set apart by tabs, and one that starts with a tab belongs to the row above."""
    title = parent = ""
    header: list[str] = []
    document = None
    for line in lines:
        # "Term: 1 year | Rate: 3%" carries its own headings, and so reads as a sentence.
        separator = "\t" if "\t" in line.quote or ": " in line.quote else " | "
        cells = [cell.strip() for cell in line.quote.strip().split(separator)]
        if line.document_id != document:
            title, parent, header, document = "", "", [], line.document_id
        if line.quote.startswith("\t"):
            yield Row(line, cells, parent)
            continue
        parent = _ASIDE.sub("", cells[0])[:_LONGEST_LABEL]
        if len(cells) == 1:
            header = []
            if len(cells[0]) <= _LONGEST_LABEL and not _PERCENT.search(cells[0]):
                title = parent
        elif not _is_term(cells[0]):
            is_header = not re.search(r"\d", line.quote) and len(cells[-1]) <= _LONGEST_LABEL / 2
            if not (header and len(cells) == len(header) > 2):
                header = cells if is_header else []
        yield Row(line, cells, " ".join([title * (_is_term(cells[0]) or len(cells) == 1), *header]))


def read_terms(lines: Sequence[Source]) -> Terms:
    terms = Terms()
    header: Row | None = None
    for row in rows_of(lines):
        label, *values = row.cells
        if _is_header(row):
            header = row
        elif not row.line.quote.startswith("\t") and not _is_term(label) and not _is_under(row, header):
            header = None
        if row.is_about_another_rate or (header and _OTHER_RATE.search(header.cells[0][:_LONGEST_LABEL])):
            continue
        terms.rates += _rates_in(row, header)
        text = _ASIDE.sub("", values[0] if values else label)
        states_term = _TERM_LABEL.match(label) and _LENGTH.search(text) and "%" not in text
        if states_term and not terms.months_source:
            terms.months = months_in(_ASIDE.sub("", " ".join(values)) if row is header else text)
            terms.months_source = row.line
        if not terms.method and _METHOD_LABEL.search(label):
            method = re.search(
                r"(월\s*복리|compound\w* monthly|monthly compound)|단리|simple interest", row.line.quote, re.I
            )
            if method:
                terms.method, terms.method_source = "monthly-compound" if method[1] else "simple", row.line
        if _AMOUNT_LABEL.match(label) and re.search(r"\d", text):
            terms.amount_lines.append(row.line)
    return terms


def bonus_conditions(lines: Sequence[Source]) -> list[Source]:
    """The rows and sentences that put a figure on a bonus, from the page that has the most of them."""
    pages = defaultdict(list)
    for row in rows_of(lines):
        is_bonus = _BONUS.search(f"{row.under} {row.cells[0][:_LONGEST_LABEL]}")
        is_rate_table = any(map(_is_term, row.cells)) or _BEST.search(row.cells[0][:_LONGEST_LABEL])
        is_forfeit = re.search(r"중도|만기\s*전에|\bearly\b", row.cells[0][:_LONGEST_LABEL])
        if is_bonus and not (is_rate_table or is_forfeit) and _PERCENT.search(_ASIDE.sub("", row.line.quote)):
            pages[row.line.document_id, row.line.page].append(row.line)
    return max(pages.values(), key=len, default=[])


def eligibility(lines: Sequence[Source]) -> Source | None:
    """The row that says who it is for, or else the first sentence under such a heading."""
    rows = (line for line in lines if _FOR_WHOM.search(line.quote[:_LONGEST_LABEL]))
    clauses = (below for line, below in pairwise(lines) if re.search(r"가입\s*(?:대상|자격)\W*$", line.quote))
    return next(chain(rows, clauses), None)


def months_in(text: str) -> frozenset[int]:
    """The whole months that "6개월 이상 12개월 미만" or "1년, 2년" allows."""
    lengths = [
        (_months(int(count.replace(",", "")), unit), edge)
        for *counts, unit, edge in _LENGTH.findall(text)
        for count in filter(None, counts)
    ]
    if not lengths or not _RANGE_WORD.search(text):
        return frozenset(months for months, _edge in lengths if months)
    (low, low_edge), (high, high_edge) = lengths[0], lengths[min(1, len(lengths) - 1)]
    if len(lengths) == 1:
        low, high = (low, _NO_END) if re.search(r"이상|초과|부터|from", text, re.I) else (1, high)
    return frozenset(range(max(1, low + (low_edge == "초과")), high + (high_edge != "미만")))


def _months(count: int, unit: str) -> int:
    if unit[0] in "일dD":
        return count // 30 if count % 30 == 0 else 12 * count // 365 if count % 365 == 0 else 0
    return count * 12 if unit[0] in "년yY" else count


def _is_term(cell: str) -> bool:
    rest = _RANGE_WORD.sub("", _LENGTH.sub("", cell))
    return bool(_LENGTH.search(cell)) and len(re.sub(r"\W", "", rest)) <= 2


def _is_header(row: Row) -> bool:
    """It names its columns by term, or by the sort of rate."""
    columns = [_ASIDE.sub("", cell) for cell in row.cells[1:]]
    if not columns or _PERCENT.search("\t".join(columns)):
        return False
    is_nested = row.line.quote.startswith("\t")
    by_term = sum(map(_is_term, columns)) >= (1 if is_nested else 2)
    return by_term or any(
        len(cell) <= _LONGEST_LABEL / 2 and re.search(f"{_RATE_WORD}|적립식|[Rr]ate", cell)
        for cell in columns
    )


def _is_under(row: Row, header: Row | None) -> bool:
    return header is not None and len(row.cells) == len(header.cells) > 2


def _role(*labels: str) -> Role | None:
    """By the first label that tells."""
    for label in labels:
        label = _ASIDE.sub("", label)[:_LONGEST_LABEL]
        if _OTHER_RATE.search(label):
            return None
        for role, pattern in [(Role.BEST, _BEST), (Role.BONUS, _BONUS), (Role.BASE, _BASE)]:
            if pattern.search(label):
                return role
    return None


def _rates_in(row: Row, header: Row | None) -> Iterator[Rate]:
    label, *values = row.cells
    if _BONUS.search(label[:_LONGEST_LABEL]) and not row.line.quote.startswith("\t"):
        if most := _UP_TO.search(row.line.quote):
            yield Rate(Role.BONUS, Decimal(most[1]), None, (row.line,))
        return
    if not values:
        yield from _rates_in_prose(row)
        return
    # A label that spans several rows leaves the first columns out, so cells line up from the right.
    above = ([""] * len(row.cells) + (header.cells if header else []))[-len(row.cells) :]
    row_term = next(filter(_is_term, row.cells), "")
    # A row of figures means nothing without the terms over it.
    sources = (header.line, row.line) if header and not row_term and header is not row else (row.line,)
    labels = [cell for cell in row.cells if not _PERCENT.search(_ASIDE.sub("", cell))]
    for at, (cell, column) in list(enumerate(zip(row.cells, above, strict=True)))[1:]:
        term = next(filter(_is_term, [*reversed(row.cells[:at]), column]), "")
        if not term and (row.line.quote.startswith("\t") or cell is not values[0]):
            continue
        role = _role(column, *labels[:2], row.under if term else "")
        if role is None and _PLAN.match(label) and header and _TERM_LABEL.match(header.cells[0]):
            role = Role.BASE
        if role == Role.BASE and "기본" not in column and any("기본" in each for each in above[1:at]):
            role = Role.BEST  # 기본금리, 우대금리, and then their sum.
        if role in (Role.BASE, Role.BEST) and (months_in(term) or not term):
            is_variant = bool(re.search("자유|월이자|월지급", " ".join([column, *labels])))
            for found, percent in _figures(cell, role, is_loose=not term):
                yield Rate(found, percent, months_in(term) or None, sources, is_variant)


def _figures(cell: str, role: Role, *, is_loose: bool) -> list[tuple[Role, Decimal]]:
    cell = _ASIDE.sub("", cell)
    found = [Decimal(match[1] or match[2]) for match in _PERCENT.finditer(cell) if match[1] or not is_loose]
    if "%p" in cell or _OTHER_RATE.search(cell) or re.search(r"[×xX*]\s*\d|\d%?\s*[×xX*]", cell):
        return []
    if len(found) == 2 and re.search("최저.*최고", cell):
        return [(Role.BASE, found[0]), (Role.BEST, found[1])]
    return [(Role.BEST if re.search("최고|최대|up to", cell, re.I) else role, percent) for percent in found]


def _rates_in_prose(row: Row) -> Iterator[Rate]:
    for clause in re.split(r"(?<!\d)[.,]\s|이고|이며|;|\band\b", row.cells[0]):
        for stated in _STATED.finditer(clause):
            role = _role(clause[max(0, stated.start() - 16) : stated.end()].rpartition("|")[2].strip())
            if role is Role.BASE or role is Role.BEST:
                yield Rate(role, Decimal(stated[1]), months_in(clause) or None, (row.line,))

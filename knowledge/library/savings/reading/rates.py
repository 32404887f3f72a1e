"""Base and best rates. A figure counts only under a label that says which it is."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from knowledge.library.savings.reading.sections import (
    OTHER,
    OTHER_RATE,
    Found,
    Line,
    Row,
    Section,
    spanning,
    tidied,
    topic_of,
)
from knowledge.library.savings.topics import RATES, Topic
from knowledge.library.savings.values import ASIDE, LENGTH, is_term

_FIGURE = re.compile(
    r"(?<![\d.])(\d{1,2}(?:\.\d{1,3})?)\s*%|(?<![\d.])(\d{1,2}\.\d{1,3})(?![\d.]|\s*[월일배])"
)
_FORMULA = re.compile(r"%\s*p|[×xX*+]\s*\d|\d%?\s*[×xX*]", re.IGNORECASE)
_STATED = re.compile(
    r"((?:(?:기본|약정|적용|최고|최대|최종|우대|보너스) ?)?(?:금리|이율|이자율)|(?:\w+ )?(?:interest )?rate)"
    r"\s*(?:[은는:]|is|of)?\s*(?:연\s*)?(\d{1,2}(?:\.\d{1,3})?)\s*%(?!p|\s*[~∼])",
    re.IGNORECASE,
)
_USUAL_PLAN = re.compile(r"정[액기]\s*적립식?|만기\s*(?:일시)?\s*지급식?")
# The calculator assumes equal payments and interest at maturity, so these plans' rates are a last resort.
_OTHER_PLAN = re.compile(r"자유\s*적립식?|월\s*(?:이자)?\s*지급식?")


class _Rate(NamedTuple):
    found: Found
    is_other_plan: bool = False


def rates_in(sections: Sequence[Section]) -> list[Found]:
    rates: list[_Rate] = []
    header: Row | None = None
    table: list[Line] = []
    for section in sections:
        # Unindented, each row of a table is a section of its own.
        if not (header and section.rows and len(section.rows[0].cells) == len(header.cells) - 1 > 1):
            header = header if section.topic == Topic.BONUS else None
        for row in section.rows if section.topic not in (OTHER, Topic.BONUS, Topic.TAX) else []:
            if row.is_header:
                header, table = row, [row.line]
            elif not (header and topic_of(header.cells[0]) == OTHER):
                table.append(row.line)
                rates += _in_row(row, section, header, table)
    usual = {rate.found.topic for rate in rates if not rate.is_other_plan}
    return [rate.found for rate in rates if not (rate.is_other_plan and rate.found.topic in usual)]


def _in_row(row: Row, section: Section, header: Row | None, table: list[Line]) -> Iterator[_Rate]:
    if len(row.cells) == 1:
        yield from _in_prose(row, section)
        return
    # A label that spans several rows leaves the first columns out, so cells line up from the right.
    columns = row.columns or ([""] * len(row.cells) + (header.cells if header else []))[-len(row.cells) :]
    labels = [cell for cell in row.cells if not _FIGURE.search(ASIDE.sub("", cell)) and not is_term(cell)]
    if "법인" in labels or topic_of(columns[0]) == OTHER:
        return
    for at, (cell, column) in enumerate(zip(row.cells, columns, strict=True)):
        term = next(filter(is_term, [*reversed(row.cells[:at]), column]), "")
        names = [column, *labels]
        topic = _topic(names, section)
        if topic == Topic.BASE_RATE and "기본" not in column and any("기본" in name for name in columns[:at]):
            topic = Topic.BEST_RATE  # 기본금리, 우대금리, and then their sum.
        if topic and (term or "%" in cell):
            line = spanning(table) if header and not row.columns else row.line
            yield from _figures(cell, topic, term, " ".join(names), line)


def _topic(names: list[str], section: Section) -> Topic | None:
    """By the column, the row or the section, whichever tells first. A plain "금리" defers to the section."""
    topic = next(filter(None, map(topic_of, names)), "")
    if topic in ("", Topic.TERM):
        is_plan = _USUAL_PLAN.search(" ".join(names)) or _OTHER_PLAN.search(" ".join(names))
        topic = section.topic if is_plan or not any(names[1:]) else ""
    elif topic == Topic.BASE_RATE and section.topic == Topic.BEST_RATE and "기본" not in " ".join(names):
        topic = section.topic
    return Topic(topic) if topic in RATES else None


def _figures(cell: str, topic: Topic, term: str, names: str, line: Line) -> Iterator[_Rate]:
    cell = ASIDE.sub("", cell)
    figures = list(dict.fromkeys(Decimal(match[1] or match[2]) for match in _FIGURE.finditer(cell)))
    if not figures or _FORMULA.search(cell) or OTHER_RATE.search(cell):
        return
    if re.search("최[저소].*최[고대]", cell):
        pairs = [(Topic.BASE_RATE, figures[0]), (Topic.BEST_RATE, figures[-1])]
    elif len(figures) == 1:
        pairs = [(Topic.BEST_RATE if re.search("최고|최대|up to", cell, re.I) else topic, figures[0])]
    else:
        return  # A range that does not say which term has which rate.
    for each, figure in pairs:
        yield _Rate(Found(each, tidied(term), line, figure), bool(_OTHER_PLAN.search(names)))


def _in_prose(row: Row, section: Section) -> Iterator[_Rate]:
    for clause in re.split(
        r"(?<!\d)\.\s|(?<=[%)]),\s|이고|이며|[;•▪]|\band\b", row.cells[0].partition("※")[0]
    ):
        term = " ".join(match[0].strip() for match in LENGTH.finditer(ASIDE.sub("", clause)))
        if OTHER_RATE.search(clause):
            continue
        if stated := list(_STATED.finditer(clause)):
            for match in stated:
                if (topic := topic_of(re.sub("(?i)^the ", "", match[1]))) in RATES:
                    yield _Rate(Found(Topic(topic), term, row.line, Decimal(match[2])))
        elif section.topic in RATES and "%" in clause and _is_only_a_rate(clause):
            yield from _figures(clause, Topic(section.topic), term, clause, row.line)


def _is_only_a_rate(clause: str) -> bool:
    for pattern in (ASIDE, LENGTH, _FIGURE, _USUAL_PLAN, _OTHER_PLAN):
        clause = pattern.sub("", clause)
    return not re.sub(r"\W|연|최[저소고대]|세전|입니다|a year|per year|up to", "", clause)

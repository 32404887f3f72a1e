"""ASSISTments' skill builder, which is sorted by skill and has a row for each skill of an answer."""

import re
from collections import Counter
from sys import intern

from django.utils.translation import gettext as _

from core.tables import CellError, Column, Row, Table, parse_correct
from core.tables.numbers import NumberParser
from knowledge.models import MAX_LABEL_LENGTH
from tracing.attempts.files import plain
from tracing.attempts.files.reading import (
    MAX_CODE_LENGTH,
    NOTHING,
    AttemptRow,
    Layout,
    Reading,
    item_of,
    student_of,
)

COLUMNS = [
    Column("order_id"),
    Column("student", ["user_id"], max_length=MAX_CODE_LENGTH),
    Column("correct"),
    plain.SKILL,  # The id, where the file has both.
    Column("skill_name", required=False, max_length=MAX_LABEL_LENGTH),
    plain.ITEM,
    plain.TIMESTAMP,
]

_JOINED_IDS = re.compile(r"\d+(_\d+)+")


def read(table: Table, reading: Reading) -> Layout:
    clock, parse_number = reading.clock_of(table), NumberParser(table.values("order_id"))
    names: dict[str, str] = {}
    positions = []
    for row in reading.rows_of(table):
        plain.restore_ids(row, reading)
        if not (skills := _skills_of(row)):
            reading.skipped += 1
            continue
        if len(skills) == 1 and row["skill_name"] not in NOTHING and skills[0] not in reading.kept_ids:
            names.setdefault(skills[0], row["skill_name"])
        try:
            student, correct = student_of(row), parse_correct(row["correct"])
            position, time = parse_number(row["order_id"]), clock(row["timestamp"])
        except CellError as error:
            table.reject(row.line, error)
            continue
        for skill in skills:
            reading.rows.append(AttemptRow(row.line, student, intern(skill), correct, item_of(row), time))
            positions.append(position)
    _tidy(reading, positions, names)
    return Layout.ASSISTMENTS


def _skills_of(row: Row) -> list[str]:
    """The collapsed edition joins ids as 10_13."""
    skill = row["skill_name"] if row["skill"] in NOTHING else row["skill"]
    if skill in NOTHING:
        return []
    return skill.split("_") if _JOINED_IDS.fullmatch(skill) else [skill]


def _tidy(reading: Reading, positions: list[float], names: dict[str, str]) -> None:
    """Name the skills and restore the order. One edition logs some answers again under their `order_id`."""
    answers: dict[tuple[float, str, str, str, bool], AttemptRow] = {}
    for position, row in zip(positions, reading.rows, strict=True):
        skill = names.get(row.skill, row.skill)
        answers.setdefault((position, row.student, row.item, skill, row.correct), row._replace(skill=skill))
    if repeats := len(positions) - len(answers):
        message = _("Rows left out because they repeat an order_id under the same skill: %(count)d.")
        reading.warnings.append(message % {"count": repeats})
    reading.with_several_skills = sum(count > 1 for count in Counter(key[:3] for key in answers).values())
    reading.rows = list(answers.values())
    reading.sort_by([key[0] for key in answers])

"""DataShop's student-step export. A step is one answer, and is right if the first try was."""

import hashlib
from dataclasses import replace
from sys import intern

from django.utils.translation import gettext as _

from core.tables import CellError, Column, Table, clean, fold, parse_correct
from knowledge.models import MAX_LABEL_LENGTH
from tracing.attempts.files.reading import MAX_CODE_LENGTH, NOTHING, AttemptRow, Layout, Reading, student_of
from tracing.attempts.models import MAX_ITEM_LENGTH

COLUMNS = [
    Column("student", ["Anon Student Id"], max_length=MAX_CODE_LENGTH),
    Column("KC", may_repeat=True),
    Column("Correct First Attempt", ["First Attempt"]),
    Column("Problem Name", required=False),
    Column("Step Name", required=False),
    Column("timestamp", ["First Transaction Time", "Step Start Time", "Step End Time"], required=False),
]

# DataShop adds these two skill models to every data set; neither names a skill.
_GENERATED_MODELS = ("single-kc", "unique-step")


def read(table: Table, reading: Reading) -> Layout:
    table = _with_one_skill_model(table, reading)
    clock = reading.clock_of(table)
    for row in reading.rows_of(table):
        skills = [
            skill for skill in dict.fromkeys(map(str.strip, row["KC"].split("~~"))) if skill not in NOTHING
        ]
        if not skills:
            reading.skipped += 1
            continue
        try:
            student, time = student_of(row), clock(row["timestamp"])
            first_try = row["Correct First Attempt"]
            correct = first_try.lower() != "hint" and parse_correct(first_try)
        except CellError as error:
            table.reject(row.line, error)
            continue
        item = _shortened(" / ".join(filter(None, (row["Problem Name"], row["Step Name"]))), MAX_ITEM_LENGTH)
        reading.with_several_skills += len(skills) > 1
        reading.rows += (
            AttemptRow(row.line, student, _shortened(skill, MAX_LABEL_LENGTH), correct, item, time)
            for skill in skills
        )
    return Layout.DATASHOP


def _with_one_skill_model(table: Table, reading: Reading) -> Table:
    header = table.header

    def rank(position: int) -> tuple[bool, bool]:
        heading = fold(header.cells[position])
        return "(default)" not in heading, any(model in heading for model in _GENERATED_MODELS)

    chosen, *others = sorted(header.positions["KC"], key=rank)
    if others:
        message = _(
            "The file has several skill models, and “%(column)s” is read; to use another, delete the rest."
        )
        reading.warnings.append(message % {"column": clean(header.cells[chosen])})
    return replace(table, header=replace(header, positions=header.positions | {"KC": [chosen]}))


def _shortened(label: str, limit: int) -> str:
    """A tutor's rules make very long names that begin alike, so a digest keeps them apart."""
    if len(label) > limit:
        ending = f"… {hashlib.sha256(fold(label).encode()).hexdigest()[:8]}"
        label = label[: limit - len(ending)] + ending
    return intern(label)

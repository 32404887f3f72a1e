"""Paper answers from a table: a row for each learner, and a column for each question."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from classroom.learner_codes import LEARNER_COLUMN, LearnerIndex
from classroom.models import Learner, User
from core.errors import Refusal
from core.tables import CellError, Column, fold, read_table
from core.uploads import ignored_headings
from research.outcomes.actions.answers import enter_paper
from research.outcomes.models import Sitting
from research.outcomes.selectors import question_numbers

MAX_SHEETS = 500
FORM = Column("form", ["형", "유형", "검사지"], required=False)
HEADINGS = ["{}", "question {}", "answer {}", "{}번", "문항 {}", "문제 {}", "{}번 문항", "답 {}"]


class Imported(NamedTuple):
    learners: int
    answers: int


class Sheet(NamedTuple):
    learner: Learner
    texts: list[str]
    stored: int  # How many of its answers were new or corrected.


@dataclass(frozen=True)
class SheetsReport:
    sheets: list[Sheet]
    ignored: list[str]

    def totals(self) -> Imported:
        stored = [sheet.stored for sheet in self.sheets]
        return Imported(sum(map(bool, stored)), sum(stored))


def import_paper(sitting: Sitting, data: bytes, *, by: User, name: str = "") -> Imported:
    return import_sheets(sitting, data, by=by, name=name).totals()


def import_sheets(sitting: Sitting, data: bytes, *, by: User, name: str = "") -> SheetsReport:
    """All of the file or none of it. The same file again changes nothing."""
    numbers = question_numbers(sitting.test)
    questions = [Column(f"q{number}", [each.format(number) for each in HEADINGS]) for number in numbers]
    table = read_table(data, [LEARNER_COLUMN, FORM, *questions], name=name, max_rows=MAX_SHEETS)
    rows = list(table)
    learners = LearnerIndex(sitting.classroom.learners.all())
    sheets: dict[Learner, Sheet] = {}
    with transaction.atomic():
        for row in rows:
            try:
                learner = learners.get(row["learner"])
                if learner in sheets:
                    raise Refusal(_("“%(text)s” is there twice.") % {"text": learner.code})
                texts = {number: row[f"q{number}"] for number in numbers}
                form = re.sub("^form|형$", "", fold(row["form"])).upper()
                stored = enter_paper(sitting, learner, texts, by=by, form=form)
                sheets[learner] = Sheet(learner, list(texts.values()), stored)
            except (CellError, Refusal) as error:
                table.reject(row.line, error)
        table.raise_errors()
    return SheetsReport(list(sheets.values()), ignored_headings(table))

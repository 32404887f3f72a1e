"""Paper answers from a table: a row for each learner, and a column for each question."""

import re
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from classroom.models import Learner, User
from core.errors import Refusal
from core.tables import Column, Row, fold, read_table
from core.tables.errors import excerpt
from research.outcomes.actions.answers import enter_paper
from research.outcomes.models import Sitting
from research.outcomes.selectors import question_numbers

MAX_SHEETS = 500
LEARNER = Column("learner", ["student", "code", "learner code", "학습자", "학생", "코드", "학습자 코드"])
FORM = Column("form", ["형", "유형", "검사지"], required=False)
HEADINGS = ["{}", "question {}", "answer {}", "{}번", "문항 {}", "문제 {}", "{}번 문항", "답 {}"]


class Imported(NamedTuple):
    learners: int
    answers: int


def import_paper(sitting: Sitting, data: bytes, *, by: User, name: str = "") -> Imported:
    """All of the file or none of it. The same file again changes nothing."""
    numbers = question_numbers(sitting.test)
    questions = [Column(f"q{number}", [each.format(number) for each in HEADINGS]) for number in numbers]
    table = read_table(data, [LEARNER, FORM, *questions], name=name, max_rows=MAX_SHEETS)
    rows = list(table)
    learners = list(sitting.classroom.learners.all())
    stored: dict[Learner, int] = {}
    with transaction.atomic():
        for row in rows:
            try:
                learner = _learner_in(row, learners)
                if learner in stored:
                    raise Refusal(_("“%(text)s” is there twice.") % {"text": learner.code})
                texts = {number: row[f"q{number}"] for number in numbers}
                form = re.sub("^form|형$", "", fold(row["form"])).upper()
                stored[learner] = enter_paper(sitting, learner, texts, by=by, form=form)
            except Refusal as refusal:
                table.reject(row.line, refusal)
        table.raise_errors()
    return Imported(sum(map(bool, stored.values())), sum(stored.values()))


def _learner_in(row: Row, learners: list[Learner]) -> Learner:
    code = row["learner"]
    exact = [learner for learner in learners if learner.code == code]
    found = exact or [learner for learner in learners if fold(learner.code) == fold(code)]
    if len(found) != 1:
        raise Refusal(_("This classroom has no learner “%(code)s”.") % {"code": excerpt(code)})
    return found[0]

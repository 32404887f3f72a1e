"""Paper answers from a table: a row for each learner, and a column for each question."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.models import Event, Learner, User
from classroom.people.learner_codes import LEARNER_COLUMN, LearnerIndex
from classroom.safety.actions.redaction import erase
from core.errors import Conflict, Refusal
from core.live import notify
from core.tables import CellError, Column, fold, read_table
from core.uploads import ignored_headings
from research.outcomes.actions.answers import enter_paper
from research.outcomes.actions.sittings import assign_forms
from research.outcomes.events import Kind
from research.outcomes.models import Form, Sitting
from research.outcomes.selectors import question_numbers, standing_answers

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
        events.lock(sitting.classroom)
        answers, forms = _standing(sitting), assign_forms(sitting)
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
        # Each new answer, with the one that it corrected.
        changes = [[pk, answers.get(at)] for at, pk in _standing(sitting).items() if pk != answers.get(at)]
        if changes:
            swapped = sorted(who for who, form in assign_forms(sitting).items() if form != forms[who])
            kind = Kind.TEST_SHEETS_IMPORTED
            events.record(sitting.classroom, kind, by, sitting=sitting.pk, answers=changes, swapped=swapped)
    return SheetsReport(list(sheets.values()), ignored_headings(table))


def latest_import(sitting: Sitting) -> Event | None:
    """The newest that has not been undone."""
    log = sitting.classroom.events.filter(data__sitting=sitting.pk).order_by("serial")
    undone = [event.data["serial"] for event in log.filter(kind=Kind.TEST_IMPORT_UNDONE)]
    return log.filter(kind=Kind.TEST_SHEETS_IMPORTED).exclude(serial__in=undone).last()


@transaction.atomic
def undo_import(sitting: Sitting, imported: Event, *, by: User) -> None:
    """The answers that it corrected stand again. What has been typed over or erased since is left alone.

    Its text is erased: it may be another pupil's, and her withdrawal would not find it here.
    """
    classroom = events.lock(sitting.classroom)
    if imported != latest_import(sitting):
        raise Conflict(_("This page is out of date. Please reload it and try again."))
    corrected = dict(imported.data["answers"])
    answers = sitting.answers.filter(pk__in=corrected, redacted_at=None)
    if answers.filter(sample_items__isnull=False).exists():
        raise Conflict(_("Some of its answers are with the coders, so this import cannot be undone."))
    standing = list(answers.filter(replaced_at=None).values_list("pk", flat=True))
    answers.filter(pk__in=standing).update(replaced_at=timezone.now())
    sitting.answers.filter(pk__in=[corrected[pk] for pk in standing]).update(replaced_at=None)
    if texts := list(answers.exclude(text="")):
        erase(texts[0], texts[1:], by=by)
    for order in sitting.test.form_orders.filter(learner__in=imported.data["swapped"]):
        if not order.learner.test_answers.filter(sitting__test=sitting.test, replaced_at=None).exists():
            order.first_form = Form(order.first_form).other
            order.save(update_fields=["first_form"])
            events.record(
                classroom, Kind.TEST_FORM_CORRECTED, by, learner=order.learner_id, first_form=order.first_form
            )
    events.record(classroom, Kind.TEST_IMPORT_UNDONE, by, sitting=sitting.pk, serial=imported.serial)
    notify(classroom.topic, *(learner.topic for learner in classroom.learners.all()))


def _standing(sitting: Sitting) -> dict[tuple[int, int], int]:
    """The answers' ids, by learner and question."""
    rows = standing_answers(sitting).order_by("pk").values_list("learner", "question", "pk")
    return {(learner, question): pk for learner, question, pk in rows}

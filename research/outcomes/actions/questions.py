"""Making and editing a study's test."""

import secrets
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from classroom.models import Study
from core.errors import Conflict, Refusal
from core.text.typed import accept_text
from research.analysis.statistics.sampling import MAX_SEED
from research.outcomes.models import Form, StudyTest, TestQuestion

DEFAULT_TEST = Path(__file__).parent.parent / "default_test.toml"
MAX_QUESTIONS = 20
MAX_QUESTION_LENGTH = 2000


class QuestionPair(NamedTuple):
    kind: str
    text_a: str
    text_b: str


@transaction.atomic
def create_test(study: Study, *, language: str = "ko", seed: int | None = None) -> StudyTest:
    """Start from the shipped questions. Does nothing if the study has a test."""
    test, is_new = StudyTest.objects.get_or_create(study=study, defaults={"seed": accept_seed(seed)})
    if is_new:
        shipped = tomllib.loads(DEFAULT_TEST.read_text(encoding="utf-8"))["questions"]
        set_questions(test, [QuestionPair(q["kind"], q["A"][language], q["B"][language]) for q in shipped])
    return test


@transaction.atomic
def set_questions(test: StudyTest, pairs: Sequence[QuestionPair]) -> None:
    """Questions are reworded in place. A rehearsal's answers keep the wording that they were asked in."""
    if lock_test(test).is_used:
        raise Conflict(_("A classroom has used this test, so its questions can no longer change."))
    if sitting := test.sittings.filter(is_open=True).first():
        message = _("%(classroom)s has the test open. Its teacher must close it before the questions change.")
        raise Conflict(message % {"classroom": sitting.classroom})
    if not 1 <= len(pairs) <= MAX_QUESTIONS:
        raise Refusal(_("A test has between 1 and %(limit)d questions.") % {"limit": MAX_QUESTIONS})
    surplus = test.questions.filter(number__gt=len(pairs))
    if surplus.filter(answers__isnull=False).exists():
        raise Conflict(
            _("A rehearsal has answered these questions. You can reword them, but not have fewer.")
        )
    surplus.delete()
    for number, (kind, *texts) in enumerate(pairs, start=1):
        incomplete = _("Question %(number)d needs a kind, and a text in both forms.") % {"number": number}
        if kind not in TestQuestion.Kind.values:
            raise Refusal(incomplete)
        for form, text in zip(Form.values, texts, strict=True):
            text = accept_text(text, limit=MAX_QUESTION_LENGTH, if_empty=incomplete).strip()
            test.questions.update_or_create(form=form, number=number, defaults={"kind": kind, "text": text})


def lock_test(test: StudyTest) -> StudyTest:
    """Lock the test, so that an edit cannot race with the first sitting."""
    return StudyTest.objects.select_for_update(no_key=True).get(pk=test.pk)


def accept_seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbelow(1_000_000)
    if not 0 <= seed <= MAX_SEED:
        raise Refusal(_("A seed is a whole number from 0 to %(limit)d.") % {"limit": MAX_SEED})
    return seed

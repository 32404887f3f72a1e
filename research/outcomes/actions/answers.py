"""Answers from a learner's own screen and from paper. None is ever sent to a chat model."""

from collections.abc import Mapping

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.gate.actions.screens import lock_for_pupils
from classroom.labelling import Screening, screen_by_rules
from classroom.models import Learner, User
from classroom.safety.actions.flags import act_on_screening
from classroom.safety.actions.redaction import erase
from classroom.safety.screening import screen_text
from core.errors import Conflict, Refusal
from core.live import notify
from core.text.typed import accept_text
from research.outcomes.actions.sittings import assign_forms
from research.outcomes.events import Kind
from research.outcomes.models import Form, Sitting, TestAnswer, TestQuestion
from research.outcomes.selectors import standing_answers

MAX_ANSWER_LENGTH = 4000


def answer_question(sitting: Sitting, learner: Learner, question: TestQuestion, text: str) -> TestAnswer:
    """An answer is final, because later questions hint at earlier ones. Empty text passes the question."""
    text = _accept(text)
    return _answer_once(sitting, learner, question, text, screen_text(text))


@transaction.atomic
def _answer_once(
    sitting: Sitting, learner: Learner, question: TestQuestion, text: str, screening: Screening
) -> TestAnswer:
    lock_for_pupils(learner.classroom)
    if earlier := standing_answers(sitting).filter(learner=learner, question=question).first():
        if earlier.text != text and not earlier.redacted_at:
            raise Conflict(_("You have already answered this question."))
        return earlier
    sitting.refresh_from_db(fields=["is_open"])
    if not sitting.is_open:
        raise Conflict(_("Your teacher has closed the test."))
    if (question.test_id, question.form) != (sitting.test_id, assign_forms(sitting).get(learner.pk)):
        raise Conflict(_("This page is out of date. Please reload it and try again."))
    return _store(sitting, learner, question, text, screening, typist=None)


@transaction.atomic
def enter_paper(
    sitting: Sitting, learner: Learner, texts: Mapping[int, str], *, by: User, form: str = ""
) -> int:
    """Store a sheet's answers by question number, and return how many were new or corrected.

    An empty text is a question left blank, and never replaces an answer. An empty sheet is an absence.
    `form` is the one on the sheet, if it may not be the one assigned.
    """
    texts = {number: _accept(text) for number, text in texts.items()}
    if not any(texts.values()):
        return 0
    events.lock(sitting.classroom)
    form = _settle_form(sitting, learner, form, by=by)
    standing = {answer.question_id: answer for answer in standing_answers(sitting).filter(learner=learner)}
    stored = 0
    for question in sitting.test.questions.filter(form=form, number__in=texts):
        text = texts[question.number]
        if earlier := standing.get(question.pk):
            # Importing last month's file again must not bring back what was erased since.
            if not text or text == earlier.text or earlier.redacted_at:
                continue
            _replace(earlier)
        # A whole class's sheets come in one transaction, so the models read them afterwards.
        _store(sitting, learner, question, text, screen_by_rules(text), typist=by, corrects=earlier)
        stored += 1
    return stored


@transaction.atomic
def erase_answer(answer: TestAnswer, *, by: User) -> None:
    """Erase the answer and the earlier wordings that it corrected."""
    for version in answer.wordings():
        erase(version, by=by)


def _accept(text: str) -> str:
    return accept_text(text, limit=MAX_ANSWER_LENGTH).strip()


def _settle_form(sitting: Sitting, learner: Learner, form: str, *, by: User) -> str:
    """The learner's form. If she was handed the other one and has no earlier answers, swap her order."""
    assigned = assign_forms(sitting).get(learner.pk)
    if assigned is None:
        raise Refusal(_("This classroom has no learner “%(code)s”.") % {"code": learner.code})
    if form in {"", assigned}:
        return assigned
    if form not in Form.values:
        raise Refusal(_("The form is A or B."))
    if learner.test_answers.filter(sitting__test=sitting.test, replaced_at=None).exists():
        message = _("%(learner)s has earlier answers, by which this test must be form %(form)s.")
        raise Conflict(message % {"learner": learner, "form": assigned})
    order = learner.form_orders.get(test=sitting.test)
    order.first_form = Form(order.first_form).other
    order.save(update_fields=["first_form"])
    events.record(
        sitting.classroom, Kind.TEST_FORM_CORRECTED, by, learner=learner.pk, first_form=order.first_form
    )
    return form


def _replace(answer: TestAnswer) -> None:
    names = {"learner": answer.learner, "number": answer.question.number}
    if not answer.is_from_paper:
        raise Conflict(
            _("%(learner)s answered question %(number)d on screen, and that answer stays.") % names
        )
    if answer.sample_items.exists():
        raise Conflict(_("The answer of %(learner)s to question %(number)d is with the coders.") % names)
    answer.replaced_at = timezone.now()
    answer.save(update_fields=["replaced_at"])


def _store(
    sitting: Sitting,
    learner: Learner,
    question: TestQuestion,
    text: str,
    screening: Screening,
    *,
    typist: User | None,
    corrects: TestAnswer | None = None,
) -> TestAnswer:
    answer = TestAnswer(
        sitting=sitting,
        learner=learner,
        question=question,
        question_text=corrects.question_text if corrects else question.text,
        text=text,
        is_from_paper=typist is not None,
        entered_by=typist,
    )
    answer.take(screening)
    answer.save()
    events.record(
        sitting.classroom,
        Kind.TEST_ANSWERED,
        typist or learner,
        test_answer=answer.pk,
        learner=learner.pk,
        digest=answer.digest,
    )
    act_on_screening(answer)
    notify(learner.topic, sitting.classroom.topic)
    return answer

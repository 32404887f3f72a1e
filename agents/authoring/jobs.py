from functools import partial

from django.utils import translation

from agents.answers.failures import failure_of
from agents.answers.history import Exchange
from agents.answers.questions import Question
from agents.answers.replies import reply_to
from agents.authoring import actions
from agents.authoring.drafting import write_draft
from agents.authoring.models import LessonDraft, LessonTrial
from agents.calls.ledger import retrying_passing_faults
from core.jobs import Lease, handler
from knowledge.library.models import Document


def _show_failure(table: type[LessonTrial | LessonDraft], lease: Lease, error: Exception) -> None:
    if request := table.objects.filter(pk=lease.payload["request"]).first():
        with translation.override(request.language):
            _failure, detail = failure_of(error)
        actions.fail_request(table, request.pk, detail)


@handler(actions.TRIAL_JOB, on_failure=partial(_show_failure, LessonTrial))
def answer_trial(lease: Lease) -> None:
    if trial := LessonTrial.objects.filter(pk=lease.payload["request"]).first():
        documents = list(Document.objects.filter(pk__in=trial.document_ids))
        with translation.override(trial.language), retrying_passing_faults():
            reply = reply_to(Question(trial.lesson, trial.text, documents, tried_before=_before(trial)))
        actions.record_reply(trial, reply, lease=lease)


@handler(actions.DRAFT_JOB, on_failure=partial(_show_failure, LessonDraft))
def draft_lesson(lease: Lease) -> None:
    if draft := LessonDraft.objects.filter(pk=lease.payload["request"]).first():
        with translation.override(draft.language), retrying_passing_faults():
            written = write_draft(draft.text, draft.lesson, draft.language)
        actions.record_draft(draft, written, lease=lease)


@handler(actions.FORGET_JOB)
def forget(lease: Lease) -> None:
    actions.forget_old_requests(lease=lease)


def _before(trial: LessonTrial) -> list[Exchange]:
    """As in class, only what pupils would have been shown."""
    earlier = LessonTrial.objects.filter(asked_by=trial.asked_by_id, key=trial.key, pk__lt=trial.pk)
    shown = earlier.filter(state=LessonTrial.State.READY, is_placeholder=False, is_harmful=False)
    return [Exchange(each.text, "\n\n".join(each.options)) for each in shown]

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.utils import translation

from agents.answers.history import Exchange
from agents.answers.questions import Question
from agents.answers.replies import reply_to
from agents.authoring import actions
from agents.authoring.drafting import write_draft
from agents.authoring.models import EditorRequest, LessonDraft, LessonTrial
from agents.calls.ledger import CallFailed
from core.errors import Refusal
from core.jobs import Lease, TryLater, handler
from knowledge.library.models import Document


def _show_failure(table: type[LessonTrial | LessonDraft], lease: Lease, error: Exception) -> None:
    cause = str(error) if isinstance(error, Refusal | TryLater) else ""
    actions.fail_request(table, lease.payload["request"], cause)


@handler(actions.TRIAL_JOB, on_failure=partial(_show_failure, LessonTrial))
def answer_trial(lease: Lease) -> None:
    if trial := LessonTrial.objects.filter(pk=lease.payload["request"]).first():
        documents = list(Document.objects.filter(pk__in=trial.document_ids))
        with _calling_for(trial):
            reply = reply_to(Question(trial.lesson, trial.text, documents, tried_before=_before(trial)))
        actions.record_reply(trial, reply, lease=lease)


@handler(actions.DRAFT_JOB, on_failure=partial(_show_failure, LessonDraft))
def draft_lesson(lease: Lease) -> None:
    if draft := LessonDraft.objects.filter(pk=lease.payload["request"]).first():
        with _calling_for(draft):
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


@contextmanager
def _calling_for(request: EditorRequest) -> Iterator[None]:
    """In her language, and again later if the fault may pass."""
    with translation.override(request.language):
        try:
            yield
        except CallFailed as failure:
            if failure.may_pass:
                raise TryLater(str(failure), failure.retry_after) from failure
            raise

"""A teacher tries her unsaved lesson as a pupil, or asks the model for a draft of it."""

from collections.abc import Collection, Iterator
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.answers.replies import LessonReply
from agents.authoring.drafting import written_so_far
from agents.authoring.models import EditorRequest, LessonDraft, LessonTrial, settings_of
from agents.authoring.selectors import obstacle_to_drafting, uses_the_model
from classroom.gate.actions.prompts import MAX_PROMPT_LENGTH
from classroom.labelling import Screening
from classroom.models import Flag, Gate, Lesson, Mode, User
from classroom.safety.context import context_of
from classroom.safety.screening import screen_text
from classroom.templatetags.safety import flag_names
from core.errors import Conflict, Refusal, Throttled
from core.jobs import Lane, Lease, enqueue
from core.text.typed import accept_text
from knowledge.library.models import Document

TRIAL_JOB = "agents.answer_lesson_trial"
DRAFT_JOB = "agents.draft_lesson"
FORGET_JOB = "agents.forget_editor_requests"
MAX_WISH_LENGTH = 1000
# For each teacher, of tries and of drafts. No classroom's cap counts these calls.
REQUESTS_A_MINUTE = 12
REQUESTS_A_DAY = 300
KEPT_FOR = timedelta(days=1)

State = EditorRequest.State
Stop = LessonTrial.Stop


class Flagged(Refusal):
    """Screening stopped her text before it was stored or sent. As at the desk, she may pass it."""


def try_lesson(
    lesson: Lesson, text: str, *, key: UUID, document_ids: Collection[int], by: User, is_passed: bool = False
) -> LessonTrial:
    """Send the next message of the try that `key` names. The caller checks that she may use the documents."""
    if not uses_the_model(lesson):
        raise Refusal(_("In this mode nothing is sent to the AI, so there is nothing to try."))
    text = accept_text(text, limit=MAX_PROMPT_LENGTH, if_empty=_("Write a message first."))
    earlier = LessonTrial.objects.filter(asked_by=by, key=key)
    documents = Document.objects.filter(pk__in=document_ids)
    screening = screen_text(text, context_of(lesson, documents, _last_reply(earlier)))
    if screening.is_flagged and not is_passed:
        found = [*[Flag.DISTRESS] * screening.distress, *[Flag.HARMFUL] * screening.harmful]
        message = _("Screening stopped this (%(kinds)s). In class it would wait for you. It was not sent.")
        raise Flagged(message % {"kinds": flag_names([*found, *screening.personal])})
    with transaction.atomic():
        _require_room(LessonTrial.objects.filter(asked_by=by), by)
        if earlier.filter(state=State.WAITING).exists():
            raise Conflict(_("Wait for the AI's answer first."))
        trial = LessonTrial.objects.create(
            asked_by=by,
            key=key,
            settings=settings_of(lesson),
            text=text,
            language=_her_language(),
            document_ids=list(document_ids),
            stop=_stop_of(lesson, screening, is_first=not earlier.exists()),
        )
        enqueue(TRIAL_JOB, Lane.MODEL, {"request": trial.pk})
        _forget_later(trial)
    return trial


def ask_for_draft(lesson: Lesson, wish: str, *, key: UUID, by: User, is_passed: bool = False) -> LessonDraft:
    if obstacle := obstacle_to_drafting():
        raise Conflict(obstacle)
    has_begun = bool(lesson.title_ko or lesson.task_ko)
    if_empty = None if has_begun else _("Say what kind of lesson you would like.")
    wish = accept_text(wish, limit=MAX_WISH_LENGTH, if_empty=if_empty).strip()
    written = written_so_far(lesson)
    words = [wish, *(each for each in written.values() if isinstance(each, str)), *written.get("rubric", [])]
    # Only personal data stops it: a lesson may well be about bullying or sadness.
    if not is_passed and (kinds := screen_text("\n".join(words)).personal):
        message = _("Your wish or your lesson seems to hold personal data (%(kinds)s), so it was not sent.")
        raise Flagged(message % {"kinds": flag_names(kinds)})
    with transaction.atomic():
        _require_room(LessonDraft.objects.filter(asked_by=by), by)
        draft = LessonDraft.objects.create(
            asked_by=by,
            key=key,
            settings=settings_of(lesson),
            text=wish,
            language=_her_language(),
        )
        enqueue(DRAFT_JOB, Lane.MODEL, {"request": draft.pk})
        _forget_later(draft)
    return draft


def record_reply(trial: LessonTrial, reply: LessonReply, *, lease: Lease) -> None:
    _finish(
        trial,
        lease,
        options=reply.shown.texts,
        sources=reply.shown.sources,
        is_placeholder=reply.is_placeholder,
        is_harmful=reply.screening.harmful,
        is_held=not reply.screening.is_clear,
    )


def record_draft(draft: LessonDraft, written: dict[str, str], *, lease: Lease) -> None:
    _finish(draft, lease, written=written)


def fail_request(table: type[LessonTrial | LessonDraft], request_id: int, cause: str) -> None:
    table.objects.filter(pk=request_id).update(state=State.FAILED, failure=cause)


@transaction.atomic
def forget_old_requests(*, lease: Lease) -> None:
    lease.finish()
    for table in (LessonTrial, LessonDraft):
        table.objects.filter(created_at__lte=timezone.now() - KEPT_FOR).delete()


def _last_reply(trials: QuerySet[LessonTrial]) -> Iterator[str]:
    """As in class, only one that pupils would have been shown, to a message that was not flagged."""
    last = trials.filter(state=State.READY).last()
    if last and not last.is_harmful and last.stop != Stop.FLAGGED:
        yield from last.options


def _stop_of(lesson: Lesson, screening: Screening, *, is_first: bool) -> Stop:
    if screening.is_flagged:
        return Stop.FLAGGED
    is_read = lesson.gate == Gate.EVERY or (lesson.gate == Gate.FIRST and is_first)
    if lesson.treatment_mode == Mode.LOOP and is_read:
        return Stop.GATE
    return Stop.NOWHERE if screening.is_complete else Stop.UNSCREENED


def _require_room(hers: QuerySet[Any], user: User) -> None:
    User.objects.select_for_update().get(pk=user.pk)  # So that racing requests count each other.
    now = timezone.now()
    if hers.filter(created_at__gt=now - timedelta(minutes=1)).count() >= REQUESTS_A_MINUTE:
        raise Throttled(_("That is a lot of questions. Please wait a minute, then ask again."))
    if hers.filter(created_at__gt=now - timedelta(days=1)).count() >= REQUESTS_A_DAY:
        message = _("You have asked %(limit)d times within a day, which is the limit. You can still save.")
        raise Throttled(message % {"limit": REQUESTS_A_DAY})


def _forget_later(request: EditorRequest) -> None:
    enqueue(FORGET_JOB, Lane.MODEL, {}, not_before=request.created_at + KEPT_FOR)


@transaction.atomic
def _finish(request: LessonTrial | LessonDraft, lease: Lease, **results: Any) -> None:
    lease.finish()
    # An update, which does nothing if the row has been forgotten meanwhile.
    type(request).objects.filter(pk=request.pk).update(state=State.READY, **results)


def _her_language() -> str:
    return (translation.get_language() or "ko")[:2]

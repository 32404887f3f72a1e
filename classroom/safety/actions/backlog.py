"""Text that only the rules had read when it was stored. The models read it as soon as they can."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from classroom import events
from classroom.events import Kind
from classroom.gate.actions.answers import set_answer_hidden
from classroom.gate.actions.prompts import release_prompt
from classroom.gate.live import notify_author
from classroom.lessons.actions.peers import release_peer_return
from classroom.models import Answer, Flag, PeerReturn, PromptVersion, Screened
from classroom.safety.actions.flags import act_on_screening
from classroom.safety.context import context_of_row
from classroom.safety.redactable import SCREENING_FIELDS
from classroom.safety.screening import LONG_WAIT_SECONDS, has_models, is_away, screen_reply, screen_text
from classroom.safety.selectors import screened_models, teams_that_called_for_help
from core.jobs import Lane, collecting_jobs, enqueue
from core.live import notify

BACKLOG_JOB = "classroom.screen_backlog"
# After that the class has moved on, and a held text is the teacher's to release.
RELEASED_WITHIN = timedelta(hours=1)
# Older text, such as that screened after an upgrade, is flagged and listed without sounding an alarm.
ALERTS_WITHIN = timedelta(days=30)
PAUSE_AFTER_FAILURE = timedelta(minutes=2)


def queue_backlog(after: timedelta = timedelta(0)) -> None:
    with collecting_jobs():  # Hide the job from the caller, so that no command waits for a broken model.
        enqueue(BACKLOG_JOB, Lane.MODEL, {}, not_before=timezone.now() + after, once=bool(after))


def screen_backlog() -> None:
    if not has_models():
        return
    for model in screened_models().values():
        waiting = model._default_manager.filter(is_unscreened=True, redacted_at=None)
        for pk in list(waiting.order_by("-pk").values_list("pk", flat=True)):
            row = waiting.filter(pk=pk).first()
            # One text that a model fails on must not hold up the rest.
            if row and not finish_screening(row) and is_away():
                return


def finish_screening(row: Screened) -> bool:
    """Say whether the models have now read it. If they could not, they will be asked again."""
    if row.redacted_at or not row.is_unscreened:
        return True
    text, context = row.written, context_of_row(row)
    screening = (
        screen_reply(text, context)
        if isinstance(row, Answer)
        else screen_text(text, context, patience=LONG_WAIT_SECONDS)
    )
    with transaction.atomic():
        classroom = events.lock(row.written_in)
        row.refresh_from_db()
        if row.written != text or not row.is_unscreened:
            return True
        if not screening.is_complete:
            if has_models():
                queue_backlog(PAUSE_AFTER_FAILURE)
            return False
        known = row.flags
        row.take(screening)
        # Keep earlier flags, except a name flag: the rules flag every name, so the models may overrule it.
        row.flags = [*row.flags, *(flag for flag in known if flag != Flag.NAME)]
        row.save(update_fields=SCREENING_FIELDS)
        age = timezone.now() - row.created_at
        act_on_screening(row, known=known, may_alert=age < ALERTS_WITHIN)
        if age < RELEASED_WITHIN and row.is_clear:
            _release(row)
        elif age >= RELEASED_WITHIN and set(row.flags) - set(known):  # It may already have been exported.
            events.record(classroom, Kind.OLD_TEXT_FLAGGED, None, table=row.kind, row=row.pk)
        if row.author:
            notify_author(row.author)
        else:
            notify(classroom.topic)
    return True


def _release(row: Screened) -> None:
    """Release a text that was held only because it could not be screened."""
    match row:
        case PromptVersion(status=PromptVersion.Status.HELD):
            if row.team_id not in teams_that_called_for_help(row.submission.run):
                release_prompt(row, by=None)
        case PeerReturn(is_held=True):
            release_peer_return(row, by=None)
        case Answer(is_held=True):
            set_answer_hidden(row, False, by=None)

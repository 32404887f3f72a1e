"""Flags and alerts: raised by screening, and settled by the teacher."""

from collections.abc import Collection

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor, Kind
from classroom.gate.live import notify_all_screens, notify_author
from classroom.models import Alert, AlertNote, Flag, Learner, Screened, Team, User
from classroom.safety.actions.mail import mail_if_unseen
from classroom.safety.redactable import SCREENING_FIELDS
from classroom.safety.screening import has_models
from classroom.safety.selectors import alerts_about
from core.errors import Conflict
from core.jobs import Lane, enqueue
from core.live import notify
from core.text.typed import accept_text

SCREEN_JOB = "classroom.screen_text"
MAX_NOTE_LENGTH = 2000


def act_on_screening(row: Screened, *, known: Collection[str] = (), may_alert: bool = True) -> None:
    """Part of the transaction that stores any screened text. `known` flags have been acted on before."""
    if new := [flag for flag in row.flags if flag not in known]:
        events.record(row.written_in, Kind.TEXT_FLAGGED, None, table=row.kind, row=row.pk, flags=new)
        notify(row.written_in.topic)
    if Flag.DISTRESS in new and row.author and may_alert:
        alert_teacher(row.author, row)
    # A missing model queues the whole backlog once it is downloaded. The answers lane has the most threads,
    # so an alert does not wait behind feedback and summaries.
    if row.is_unscreened and has_models():
        enqueue(SCREEN_JOB, Lane.ANSWERS, {"table": row.kind, "row": row.pk})


def alert_teacher(author: Team | Learner, source: Screened) -> None:
    """An alert on a learner's own words belongs to the learner, never to the team."""
    role = "team" if isinstance(author, Team) else "learner"
    alert = Alert(**{role: author})
    alert.source = source
    alert.save()
    events.record(author.classroom, Kind.DISTRESS_ALERT, None, alert=alert.pk, **{role: author.pk})
    mail_if_unseen(author.classroom)
    notify_author(author)


@transaction.atomic
def acknowledge_alert(alert: Alert, *, by: Actor) -> None:
    classroom = events.lock(alert.classroom)
    if Alert.objects.filter(pk=alert.pk, seen_at=None).update(seen_at=timezone.now()):
        events.record(classroom, Kind.DISTRESS_ALERT_SEEN, by, alert=alert.pk)
        notify(classroom.topic)


@transaction.atomic
def add_note(alert: Alert, text: str, *, by: User) -> AlertNote:
    """Adding a note also acknowledges the alert. Repeating the last note adds nothing."""
    text = accept_text(text, limit=MAX_NOTE_LENGTH, if_empty=_("Write something first.")).strip()
    acknowledge_alert(alert, by=by)
    if (last := alert.notes.last()) and (last.teacher, last.text) == (by, text):
        return last
    note = alert.notes.create(teacher=by, text=text)
    events.record(
        alert.classroom, Kind.DISTRESS_ALERT_NOTED, by, alert=alert.pk, note=note.pk, digest=note.digest
    )
    notify(alert.classroom.topic)
    return note


@transaction.atomic
def set_flag_mistaken(row: Screened, flag: str, mistaken: bool, *, by: User) -> None:
    """Take one flag off a text, or put it back. The text's other flags stay, and nothing held is released."""
    classroom = events.lock(row.written_in)
    row.refresh_from_db()
    standing, dismissed = set(row.flags), set(row.mistaken_flags)
    source, target = (standing, dismissed) if mistaken else (dismissed, standing)
    if flag in target:
        return
    if flag not in source:
        raise Conflict(_("This text does not have that flag."))
    source.remove(flag)
    target.add(flag)
    row.flags, row.mistaken_flags = list(standing), sorted(dismissed)
    row.save(update_fields=SCREENING_FIELDS)
    kind = Kind.FLAG_MARKED_MISTAKEN if mistaken else Kind.FLAG_RESTORED
    events.record(classroom, kind, by, table=row.kind, row=row.pk, flag=flag)
    if flag == Flag.DISTRESS:
        alerts_about(row).update(mistaken_at=timezone.now() if mistaken else None)
        for alert in alerts_about(row):
            acknowledge_alert(alert, by=by)
    notify_all_screens(classroom)


def set_alert_address(teacher: User, address: str) -> None:
    teacher.email = address
    teacher.save(update_fields=["email"])

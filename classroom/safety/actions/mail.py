"""E-mail about alerts that no teacher has seen. It names the classroom, and nothing of who wrote or what."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Kind
from classroom.models import Classroom
from core.jobs import Lane, collecting_jobs, enqueue
from core.live import presence

logger = logging.getLogger(__name__)

MAIL_JOB = "classroom.mail_alerts"
# An open page is no proof that she is looking at it.
TIME_TO_NOTICE = timedelta(minutes=2)
PAUSE_AFTER_FAILURE = timedelta(minutes=5)
GIVEN_UP_AFTER = timedelta(days=3)


def mail_if_unseen(classroom: Classroom) -> None:
    """Part of the transaction that raises an alert."""
    if settings.EMAIL_URL:
        _mail_after(TIME_TO_NOTICE if presence.device_count(classroom.topic) else timedelta(0), classroom)


def mail_alerts(classroom: Classroom) -> None:
    """One message covers every alert that is waiting."""
    recent = classroom.alerts.filter(created_at__gte=timezone.now() - GIVEN_UP_AFTER)
    alerts = list(recent.filter(seen_at=None, mailed_at=None).values_list("pk", flat=True))
    addresses = list(
        classroom.teachers.filter(is_active=True).exclude(email="").values_list("email", flat=True)
    )
    if not (alerts and addresses and settings.EMAIL_URL):
        return
    try:
        with translation.override(classroom.language):
            send_mail(_("TutorGate: a pupil may need your help"), _body(classroom), None, addresses)
    except OSError as error:  # SMTP's own errors are among these.
        logger.error("An alert could not be sent by e-mail: %s", type(error).__name__)
        _mail_after(PAUSE_AFTER_FAILURE, classroom)
        return
    with transaction.atomic():
        events.record(classroom, Kind.DISTRESS_ALERT_MAILED, None, alerts=alerts)
        classroom.alerts.filter(pk__in=alerts).update(mailed_at=timezone.now())


def _body(classroom: Classroom) -> str:
    words = _(
        "Someone in %(classroom)s wrote something that may be a call for help, and no teacher has seen it"
        " yet. Please open TutorGate and read it."
    ) % {"classroom": classroom.name}
    link = settings.PUBLIC_URL and settings.PUBLIC_URL + reverse("desk:flags", args=[classroom.pk])
    return f"{words}\n\n{link}".strip()


def _mail_after(delay: timedelta, classroom: Classroom) -> None:
    with collecting_jobs():  # Hide the job from the caller, so no command or API job waits for it.
        due = timezone.now() + delay
        payload = {"classroom": classroom.pk, "delay": delay.seconds}  # `once` then merges only equal delays.
        enqueue(MAIL_JOB, Lane.WEBHOOKS, payload, not_before=due, once=True)

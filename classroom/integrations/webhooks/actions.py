"""The event log calls this module, and loads with the models, so it cannot import `classroom.models`."""

from datetime import datetime

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom.events.models import Event
from classroom.integrations.models import Delivery, Webhook
from classroom.integrations.models.webhooks import new_secret
from classroom.people.models.classrooms import Classroom
from core import journal
from core.errors import Refusal
from core.jobs import Lane, collecting_jobs, enqueue

SEND_JOB = "integrations.send_webhook"


def webhooks_of(classrooms: QuerySet[Classroom] | list[int]) -> QuerySet[Webhook]:
    """The active webhooks that cover any of the classrooms."""
    covering = Q(all_classrooms=True) | Q(classrooms__in=classrooms)
    return Webhook.objects.filter(covering, is_active=True).distinct()


def create_deliveries(event: Event) -> None:
    """Create the deliveries in the event's transaction, so that both are stored or neither is."""
    if not _any_webhook_is_on():
        return
    for webhook in webhooks_of([event.classroom_id]):
        if webhook.all_kinds or event.kind in webhook.kinds:
            webhook.deliveries.create(event=event)
            wake(webhook.pk)


def _any_webhook_is_on() -> bool:
    # Every event pays for this, and the ORM would take far longer to write the query than it takes to run.
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM integrations_webhook WHERE is_active LIMIT 1")
        return cursor.fetchone() is not None


@transaction.atomic
def save_webhook(webhook: Webhook, changed: list[str]) -> None:
    """Only the changed fields are written, because a job may be writing `sender`."""
    # Journal the change, so that a restore does not bring back the old destination.
    if webhook.pk and (set(changed) - {"name", "is_active"} or not webhook.is_active):
        _note_change(webhook, ends_secret=False)
    webhook.save(update_fields=set(changed) - {"classrooms"} if webhook.pk else None)
    if webhook.is_active and "is_active" in changed:
        wake(webhook.pk)  # Send what was waiting when it was switched off.


@transaction.atomic
def replace_secret(webhook: Webhook) -> None:
    _note_change(webhook, ends_secret=True)
    webhook.secret = new_secret()
    webhook.save(update_fields=["secret"])


@transaction.atomic
def delete_webhook(webhook: Webhook) -> None:
    """Also deletes its delivery log and its waiting messages."""
    _note_change(webhook, ends_secret=True)
    webhook.delete()


def switch_off(webhook: Webhook) -> None:
    webhook.is_active = False
    save_webhook(webhook, ["is_active"])


def _note_change(webhook: Webhook, *, ends_secret: bool) -> None:
    mark = webhook.secret_fingerprint
    journal.record(journal.Kind.WEBHOOK, row=webhook.pk, mark=mark, ends_secret=ends_secret)


@transaction.atomic
def send_test(webhook: Webhook) -> Delivery:
    if not webhook.is_active:
        raise Refusal(_("Switch the webhook on first."))
    if settings.IS_COPY:
        raise Refusal(_("A school restored from another data folder sends nothing. See the home page."))
    wake(webhook.pk)
    return webhook.deliveries.create()


@transaction.atomic
def send_again(deliveries: QuerySet[Delivery]) -> int:
    """Each keeps its message id. One that is waiting is brought forward."""
    for webhook_id in set(deliveries.values_list("webhook", flat=True)):
        wake(webhook_id)
    return deliveries.update(status=Delivery.Status.WAITING, tries=0, due_at=timezone.now())


def wake(webhook_id: int, *, at: datetime | None = None) -> None:
    """Queue a sending job. Without `at` it only inserts, so classrooms never contend for a job row."""
    payload = {"webhook": webhook_id, "at": at and at.timestamp()}
    with collecting_jobs():  # Hide the job from the caller, so no command or API job waits for it.
        enqueue(SEND_JOB, Lane.WEBHOOKS, payload, not_before=at, once=at is not None)

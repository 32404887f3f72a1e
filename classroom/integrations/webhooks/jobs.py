"""A job makes one try for one webhook, and leaves a new job for the next.

Tries are counted on the delivery, so the job system's own few quick retries are left for crashes.
"""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from classroom.integrations.models import Delivery, Webhook
from classroom.integrations.webhooks import wire
from classroom.integrations.webhooks.actions import SEND_JOB, wake
from core.jobs import Lease, handler
from core.jobs.queue import open_jobs

PAUSES = [timedelta(seconds=5), *(timedelta(minutes=n) for n in (1, 5, 30, 120, 300, 600, 1200, 1440))]
LOG_KEPT_FOR = timedelta(days=30)


def _come_back_later(lease: Lease, error: Exception) -> None:
    wake(lease.payload["webhook"], at=timezone.now() + timedelta(minutes=5))


@handler(SEND_JOB, on_failure=_come_back_later)
def send_next(lease: Lease) -> None:
    if settings.IS_COPY:  # A restored copy sends nothing until it has replaced the original.
        return
    with transaction.atomic():
        webhook = _lock(lease)
        if not (webhook and webhook.is_active):
            return
        if (
            (sender := webhook.sender_id)
            and sender != lease.job_id
            and open_jobs().filter(pk=sender).exists()
        ):
            return  # The running job checks for more deliveries when it ends.
        Webhook.objects.filter(pk=webhook.pk).update(sender=lease.job_id)
        now = timezone.now()
        # A first try is always due, and so is one last made in the future: the clock has been set back.
        _waiting(webhook).filter(Q(tries=0) | Q(tried_at__gt=now), due_at__gt=now).update(due_at=now)
        delivery = _waiting(webhook).filter(due_at__lte=now).select_related("event").first()

    outcome = wire.send(delivery) if delivery else None

    with transaction.atomic():
        if not _lock(lease):
            return
        lease.finish()
        if delivery and outcome:
            _note_try(delivery, outcome)
        if following := _waiting(webhook).first():
            wake(webhook.pk, at=following.due_at)
        ended = webhook.deliveries.exclude(status=Delivery.Status.WAITING)
        ended.filter(tried_at__lt=timezone.now() - LOG_KEPT_FOR).delete()


def _lock(lease: Lease) -> Webhook | None:
    """Lock the job's webhook. None if the webhook has been deleted."""
    # no_key, so that an event's writer can still add a delivery that points at the row.
    return Webhook.objects.select_for_update(no_key=True).filter(pk=lease.payload["webhook"]).first()


def _waiting(webhook: Webhook) -> QuerySet[Delivery]:
    return webhook.deliveries.filter(status=Delivery.Status.WAITING).order_by("due_at", "pk")


def _note_try(delivery: Delivery, outcome: wire.Outcome) -> None:
    delivery.http_status, delivery.fault = outcome
    delivery.tried_at, delivery.due_at = timezone.now(), None
    if not outcome.fault:
        delivery.status = Delivery.Status.DELIVERED
    elif delivery.event and delivery.tries < len(PAUSES):  # A test message is not retried.
        delivery.due_at = delivery.tried_at + PAUSES[delivery.tries]
    else:
        delivery.status = Delivery.Status.FAILED
    delivery.tries += 1
    delivery.save()

"""Asking for an exchange with Langfuse. The exchange itself is a job, so no caller waits for it."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.observability.models import Delivery, LangfuseContact, PipelineTrace, TraceRating
from core.jobs import Lane, enqueue, queue
from core.jobs.models import Job

EXCHANGE_JOB = "agents.exchange_with_langfuse"
LANE = Lane.MIRRORS
INTERVAL = timedelta(minutes=1)
# Lets the rest of a class's traces arrive, so that sending does not compete with making them.
PAUSE = timedelta(seconds=2)


def is_configured() -> bool:
    return all(settings.LANGFUSE.values())


def how_to_configure() -> str:
    return _(
        "Langfuse is off until LANGFUSE_BASE_URL, LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY are all set."
    )


def problem() -> LangfuseContact.Problem | None:
    contact = LangfuseContact.objects.filter(address=settings.LANGFUSE["base_url"]).first()
    return LangfuseContact.Problem(contact.problem) if contact and contact.problem else None


def count(delivery: Delivery) -> int:
    return sum(model.objects.filter(delivery=delivery).count() for model in (PipelineTrace, TraceRating))


def exchanges() -> QuerySet[Job]:
    return queue.open_jobs().filter(lane=LANE, name=EXCHANGE_JOB)


def post() -> Delivery:
    """Ask for an exchange with Langfuse, and return the delivery state for the row being written.

    The pending exchange job is brought forward, unless it is running or waiting out an outage.
    """
    if not is_configured():
        return Delivery.LOCAL
    now = timezone.now()
    ahead = exchanges().filter(not_before__gt=now).first()
    if not (ahead and (ahead.status == Job.Status.RUNNING or problem())):
        job = enqueue(EXCHANGE_JOB, LANE, {}, once=True)
        exchanges().filter(pk=job.pk, not_before__gt=now + PAUSE).update(not_before=now)
    return Delivery.WAITING


@transaction.atomic
def post_again(traces: QuerySet[PipelineTrace]) -> int:
    """Queue the unerased traces and their ratings that Langfuse lacks. Returns how many."""
    lacking = [Delivery.LOCAL, Delivery.REFUSED]
    kept = PipelineTrace.objects.filter(pk__in=traces.values("pk"), redacted_at=None)
    finished = kept.exclude(latency_ms=None)
    ratings = TraceRating.objects.filter(trace__in=finished)
    delivery = post()
    return sum(rows.filter(delivery__in=lacking).update(delivery=delivery) for rows in (ratings, finished))


def queue_sync() -> None:
    """Queue an exchange job if none is pending. From then on, each schedules the next."""
    if not exchanges().exists():
        schedule(timedelta())


def schedule(delay: timedelta) -> None:
    """Queue an exchange job for the server, outside the jobs that a management command waits for."""
    token = queue.collected.set(None)
    try:
        enqueue(EXCHANGE_JOB, LANE, {}, not_before=timezone.now() + delay, once=True)
    finally:
        queue.collected.reset(token)

"""The job that talks to Langfuse: it copies the registry's prompts, then empties the outbox."""

import logging
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction

from agents.calls import system_prompts
from agents.calls.actions.system_prompts import follow_registry, leave_registry
from agents.models import Delivery, LangfuseContact, PipelineTrace, Purpose, TraceRating
from agents.observability import outbox
from core.errors import Refusal
from core.jobs import Lease, handler
from core.jobs.models import Job

if TYPE_CHECKING:
    from agents.observability.client import Langfuse, Registered

logger = logging.getLogger(__name__)

TRACES_PER_REQUEST = 10


@handler(outbox.EXCHANGE_JOB, on_failure=lambda _lease, _error: outbox.schedule(outbox.INTERVAL))
def exchange(lease: Lease) -> None:
    if not outbox.is_configured():
        return
    problem = _sync_with_langfuse()
    with transaction.atomic():
        # This job runs every minute, so its finished rows would swamp the admin's job list.
        Job.objects.filter(status=Job.Status.DONE, lane=outbox.LANE, name=outbox.EXCHANGE_JOB).delete()
        lease.finish()
        LangfuseContact.objects.update_or_create(
            address=settings.LANGFUSE["base_url"], defaults={"problem": problem}
        )
        more_arrived = not problem and outbox.count(Delivery.WAITING)
        outbox.schedule(outbox.PAUSE if more_arrived else outbox.INTERVAL)


def copy_prompt(purpose: Purpose, registered: "Registered | None") -> None:
    if registered is None:
        leave_registry(purpose)
        return
    try:
        follow_registry(purpose, registered.text, registered.version)
    except Refusal as refusal:
        logger.warning("Langfuse's prompt %s is not used: %s", purpose.registry_name, str(refusal))
        leave_registry(purpose)


def _sync_with_langfuse() -> str:
    from agents.observability.client import Outage, connect

    try:
        with connect() as langfuse:
            # First, because it also shows that the server is Langfuse before anything counts as sent.
            for purpose in system_prompts.EDITABLE:
                copy_prompt(purpose, langfuse.prompt(purpose))
            _send_traces(langfuse)
            _send_ratings(langfuse)
    except Outage as outage:
        return outage.problem
    return ""


def _send_traces(langfuse: "Langfuse") -> None:
    waiting = PipelineTrace.objects.filter(delivery=Delivery.WAITING).order_by("pk")
    whole = waiting.select_related("classroom").prefetch_related("steps__calls")
    newest = waiting.only("pk").last()  # Later ones are for the next exchange.
    while newest and (batch := list(whole.filter(pk__lte=newest.pk)[:TRACES_PER_REQUEST])):
        if langfuse.send_traces(batch):
            # Includes traces erased during the request, so that an erasure's receipt knows they were sent.
            PipelineTrace.objects.filter(pk__in=[trace.pk for trace in batch]).update(delivery=Delivery.SENT)
            continue
        for trace in batch:  # To find the one that is refused.
            waiting.filter(pk=trace.pk).update(delivery=_delivery(langfuse.send_traces([trace])))


def _send_ratings(langfuse: "Langfuse") -> None:
    waiting = TraceRating.objects.filter(delivery=Delivery.WAITING)
    for rating in waiting.select_related("trace__classroom").order_by("rated_at"):
        delivery = _delivery(langfuse.send_rating(rating))
        # A rating that was changed in the meantime stays in the outbox.
        waiting.filter(pk=rating.pk, rated_at=rating.rated_at).update(delivery=delivery)


def _delivery(taken: bool) -> Delivery:
    return Delivery.SENT if taken else Delivery.REFUSED

"""A transformer's inference, handed to the tracing worker in a row that is deleted soon after."""

import time
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom.models import User
from core.errors import Refusal, Throttled
from core.jobs import Lane, Lease, enqueue
from core.jobs.models import Job
from tracing.mastery.inference import Step, infer
from tracing.models import Inference, ModelVersion

INFERENCE_JOB = "tracing.infer"
FORGET_JOB = "tracing.forget_inferences"
KEPT_FOR = timedelta(minutes=10)
POLL_SECONDS = 0.05
# For each account. Pupils' mastery updates wait in the same lane.
MAX_WAITING = 20


@transaction.atomic
def request_inference(steps: list[Step], version: ModelVersion, *, by: User) -> tuple[Inference, Job]:
    forget_expired()  # In case no worker is running.
    if Inference.objects.filter(user=by, history__isnull=False).count() >= MAX_WAITING:
        raise Throttled(_("Too many of your histories are waiting for the model. Try again shortly."))
    inference = Inference.objects.create(
        user=by, version=version, history=steps, expires_at=timezone.now() + KEPT_FOR
    )
    enqueue(FORGET_JOB, Lane.TRACING, {"inference": inference.pk}, not_before=inference.expires_at)
    return inference, enqueue(INFERENCE_JOB, Lane.TRACING, {"inference": inference.pk})


def wait_for(inference: Inference, job: Job, seconds: float) -> dict[str, object] | None:
    """The result, which is then deleted. Without one in time, it is kept for fetching until it expires."""
    deadline = time.monotonic() + seconds
    ended = Job.objects.filter(pk=job.pk, finished_at__isnull=False)
    while not ended.exists() and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    row = Inference.objects.filter(pk=inference.pk)
    if result := row.values_list("result", flat=True).first():
        row.delete()
    return result


def infer_in_worker(inference_id: int, lease: Lease) -> None:
    row = Inference.objects.filter(pk=inference_id, expires_at__gt=timezone.now())
    inference = row.select_related("version").first()
    if not inference or inference.history is None:
        raise Refusal("The history expired before a worker could take it.")
    result = infer([Step(*step) for step in inference.history], inference.version)
    with transaction.atomic():
        lease.finish()
        row.update(history=None, result=result)


def forget(inference_id: int) -> None:
    Inference.objects.filter(pk=inference_id).delete()


def forget_expired() -> None:
    Inference.objects.filter(expires_at__lte=timezone.now()).delete()

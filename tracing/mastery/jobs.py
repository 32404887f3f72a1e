from classroom.models import Learner
from core.jobs import Lease, handler
from tracing.actions import UPDATE_JOB, update_in_worker
from tracing.mastery.actions.inferences import (
    FORGET_JOB,
    INFERENCE_JOB,
    forget,
    forget_expired,
    infer_in_worker,
)


def learner_of(lease: Lease) -> Learner | None:
    """None if a merge or an undone import has removed the learner since."""
    return Learner.objects.select_related("classroom").filter(pk=lease.payload["learner"]).first()


@handler(UPDATE_JOB)
def run_update(lease: Lease) -> None:
    if learner := learner_of(lease):
        update_in_worker(learner)


@handler(INFERENCE_JOB, on_failure=lambda lease, _error: forget(lease.payload["inference"]))
def run_inference(lease: Lease) -> None:
    infer_in_worker(lease.payload["inference"], lease)


@handler(FORGET_JOB)
def run_forgetting(lease: Lease) -> None:
    if inference := lease.payload.get("inference"):  # By its id, since the clock may have been set back.
        forget(inference)
    forget_expired()

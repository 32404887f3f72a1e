from django.db import transaction

from classroom import events
from classroom.models import Classroom, Learner
from core.jobs import Lease, handler
from tracing.actions import CATCH_UP_JOB, recompute_mastery
from tracing.mastery.actions.replay import catch_up_classroom
from tracing.models import Inference


@handler(CATCH_UP_JOB)
def run_catch_up(lease: Lease) -> None:
    catch_up_classroom(Classroom.objects.get(pk=lease.payload["classroom"]))


# Nothing enqueues the jobs below, but an earlier release may have left some waiting.


@handler("tracing.update_mastery")
@handler("tracing.draw_curves")
@transaction.atomic
def run_earlier_update(lease: Lease) -> None:
    if learner := Learner.objects.filter(pk=lease.payload["learner"]).first():
        recompute_mastery(events.lock(learner.classroom), [learner])


@handler("tracing.infer")
@handler("tracing.forget_inferences")
def run_earlier_inference(lease: Lease) -> None:
    Inference.objects.filter(pk=lease.payload.get("inference", 0)).delete()

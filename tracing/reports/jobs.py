from core.jobs import Lease, handler
from tracing.mastery.jobs import learner_of
from tracing.reports.actions import CURVES_JOB, draw_curves, fail_curves


def _stop_waiting_for_curves(lease: Lease, error: Exception) -> None:
    if learner := learner_of(lease):
        fail_curves(learner)


@handler(CURVES_JOB, on_failure=_stop_waiting_for_curves)
def run_curves(lease: Lease) -> None:
    if learner := learner_of(lease):
        draw_curves(learner)

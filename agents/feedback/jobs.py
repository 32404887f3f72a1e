from agents.feedback.actions import FEEDBACK_JOB, fail_feedback, write_requested_feedback
from agents.models import Feedback
from core.jobs import Lease, handler


def _feedback_of(lease: Lease) -> Feedback:
    return Feedback.objects.select_related("learner__classroom").get(pk=lease.payload["feedback"])


@handler(FEEDBACK_JOB, on_failure=lambda lease, _error: fail_feedback(_feedback_of(lease)))
def run_feedback(lease: Lease) -> None:
    write_requested_feedback(_feedback_of(lease), lease)

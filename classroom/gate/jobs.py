from classroom.gate.actions.reviews import APPLY_REVIEW_JOB, apply_review
from classroom.models import Review
from core.jobs import Lease, handler


@handler(APPLY_REVIEW_JOB)
def end_grace_period(lease: Lease) -> None:
    apply_review(Review.objects.get(pk=lease.payload["review"]))

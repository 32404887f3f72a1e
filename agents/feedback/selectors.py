from django.db.models import Sum

from agents.models import Feedback
from classroom.models import Learner
from tracing.selectors import masteries_of


def latest_feedback(learner: Learner) -> Feedback | None:
    return learner.feedback.filter(status=Feedback.Status.READY).order_by("finished_at", "pk").last()


def has_new_answers(feedback: Feedback) -> bool:
    total = Sum("attempts", default=0)
    return masteries_of(feedback.learner).aggregate(n=total) != feedback.concepts.aggregate(n=total)

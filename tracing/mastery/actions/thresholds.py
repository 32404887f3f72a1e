from django.db import transaction

from classroom import events
from classroom.events import Actor
from tracing.mastery.events import Kind
from tracing.mastery.live import notify_learners
from tracing.models import Thresholds


@transaction.atomic
def save_thresholds(thresholds: Thresholds, *, by: Actor) -> None:
    thresholds.save()
    events.record(
        thresholds.classroom,
        Kind.THRESHOLDS_CHANGED,
        by,
        min_attempts=thresholds.min_attempts,
        low_below=thresholds.low_below,
        high_from=thresholds.high_from,
    )
    notify_learners(thresholds.classroom)

from decimal import Decimal
from enum import auto

from django.db import transaction

from agents.models import DailyCap
from classroom import events
from classroom.events import Actor, EventKind
from classroom.models import Classroom


class Kind(EventKind):
    DAILY_CAP_CHANGED = auto()


@transaction.atomic
def set_daily_cap(classroom: Classroom, *, calls: int, cost: Decimal, by: Actor) -> DailyCap:
    events.lock(classroom)
    cap = DailyCap.objects.update_or_create(classroom=classroom, defaults={"calls": calls, "cost": cost})[0]
    events.record(classroom, Kind.DAILY_CAP_CHANGED, by, calls=calls, cost=f"{cost:.2f}")
    return cap

"""A classroom's daily cap on model calls and cost, counted from the ledger."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Count, Q, Sum
from django.utils.translation import gettext as _

from agents.calls.profiles import profile_for
from agents.models import DailyCap, ModelCall, Outcome, Provider
from classroom.models import Classroom

NEAR_SHARE = Decimal("0.8")


@dataclass(frozen=True)
class Usage:
    """What a classroom has used since its own midnight."""

    cap: DailyCap
    calls: int
    cost: Decimal
    unpriced_calls: int

    @property
    def is_near_cap(self) -> bool:
        return self.calls >= NEAR_SHARE * self.cap.calls or self._is_near_cost_cap

    @property
    def _is_near_cost_cap(self) -> bool:
        return self.cost >= NEAR_SHARE * self.cap.cost

    @property
    def is_cost_capped(self) -> bool:
        """Whether the cost cap matters: the model has prices, or today's cost is already near the cap."""
        return self._is_near_cost_cap or profile_for(self.cap.classroom).has_prices

    @property
    def refusal(self) -> str | None:
        """Why no further call can be made today, if none can."""
        if self.calls >= self.cap.calls:
            text = _(
                "This classroom has reached its daily cap of %(calls)d model calls. It resets at midnight "
                "(%(zone)s); a teacher can raise it under “Daily cap” on the classroom's page."
            )
        elif self.cost >= self.cap.cost:
            text = _(
                "This classroom has reached its daily cost cap of $%(cost)s. It resets at midnight "
                "(%(zone)s); a teacher can raise it under “Daily cap” on the classroom's page."
            )
        else:
            return None
        return text % {"calls": self.cap.calls, "cost": self.cap.cost, "zone": self.cap.classroom.time_zone}

    def __str__(self) -> str:
        if not self.is_cost_capped:
            return _(
                "Used today: %(calls)d of %(call_cap)d calls. Cost is not capped, because the model has no "
                "prices. An administrator can enter them in its model profile."
            ) % {"calls": self.calls, "call_cap": self.cap.calls}
        text = _("Used today: %(calls)d of %(call_cap)d calls, $%(cost)s of $%(cost_cap)s.") % {
            "calls": self.calls,
            "call_cap": self.cap.calls,
            "cost": f"{self.cost:.2f}",
            "cost_cap": self.cap.cost,
        }
        if self.unpriced_calls:
            unpriced = _("Calls of unknown cost, counted as none: %(count)d.")
            return f"{text} {unpriced % {'count': self.unpriced_calls}}"
        return text


def usage_today(classroom: Classroom) -> Usage:
    return usages_today([classroom])[classroom]


def usages_today(classrooms: Collection[Classroom]) -> dict[Classroom, Usage]:
    by_midnight = defaultdict(list)
    for classroom in classrooms:
        by_midnight[classroom.start_of_today()].append(classroom.pk)
    today = Q(pk__in=[])
    for midnight, ids in by_midnight.items():
        today |= Q(classroom__in=ids, created_at__gte=midnight)
    totals = (
        ModelCall.objects.filter(today)
        .exclude(provider=Provider.NULL)
        .values_list("classroom")
        .annotate(
            count=Count("pk"),
            spent=Sum("cost", default=Decimal(0)),
            unpriced=Count("pk", filter=Q(cost=None, outcome=Outcome.OK)),
        )
    )
    used = {pk: figures for pk, *figures in totals}
    stored = DailyCap.objects.filter(classroom__in=classrooms).select_related("classroom")
    caps = {cap.classroom_id: cap for cap in stored}
    usages = {}
    for classroom in classrooms:
        cap = caps.get(classroom.pk) or DailyCap(classroom_id=classroom.pk)
        usages[classroom] = Usage(cap, *used.get(classroom.pk, (0, Decimal(0), 0)))
    return usages

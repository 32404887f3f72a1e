import json
import math
from decimal import Decimal

from django import template
from django.utils.translation import gettext as _

from agents.models import PipelineTrace, TraceRating, TraceStep
from classroom.models import User

register = template.Library()


@register.filter
def rating_by(trace: PipelineTrace, teacher: User) -> TraceRating | None:
    """On a page of many traces, prefetch their `ratings`."""
    return next((rating for rating in trace.ratings.all() if rating.teacher_id == teacher.pk), None)


@register.filter
def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


@register.filter
def milliseconds(latency: float | None) -> str:
    return _("Unfinished") if latency is None else f"{latency:,.{1 if latency < 10 else 0}f} ms"


@register.filter
def dollars(cost: Decimal) -> str:
    """A call costs a fraction of a cent, so every digit is kept."""
    return f"${round(cost, 8).normalize():f}"


@register.filter
def share_of_trace(step: TraceStep) -> dict[str, str]:
    """Where the step's bar lies on its trace's timeline. Even the shortest bar can be seen."""
    whole = step.trace.latency_ms or math.inf
    length = max((step.latency_ms or 0) / whole, 0.01)
    start = 1000 * (step.started_at - step.trace.started_at).total_seconds() / whole
    return {"start": f"{min(start, 1 - length):.2%}", "length": f"{length:.2%}"}

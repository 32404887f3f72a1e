import json

from django import template

from agents.models import PipelineTrace, TraceRating
from classroom.models import User

register = template.Library()


@register.filter
def rating_by(trace: PipelineTrace, teacher: User) -> TraceRating | None:
    """On a page of many traces, prefetch their `ratings`."""
    return next((rating for rating in trace.ratings.all() if rating.teacher_id == teacher.pk), None)


@register.filter
def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)

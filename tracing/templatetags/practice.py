from typing import Any

from django import template

from classroom.models import Activity, Learner
from classroom.people.study_rules import allows
from tracing.practice.progress import stars_of, today_of

register = template.Library()


@register.inclusion_tag("tracing/practice/mastered.html")
def mastered(learner: Learner) -> dict[str, Any]:
    """Her stars and her goal for today. Empty where a study has switched practice off."""
    if not allows(learner.classroom, Activity.PRACTICE):
        return {}
    return {"grades": stars_of(learner), "today": today_of(learner)}

from typing import Any

from django import template

from classroom.models import Activity, Classroom
from classroom.people import study_rules

register = template.Library()


@register.filter
def allows(classroom: Classroom, activity: str) -> bool:
    return study_rules.allows(classroom, Activity(activity))


@register.filter
def arm_label(classroom: Classroom) -> str:
    return study_rules.arm_label(classroom)


@register.inclusion_tag("classroom/people/switched_off.html")
def switched_off(classroom: Classroom) -> dict[str, Any]:
    """Tells the teacher why her pupils lack something."""
    allowed = study_rules.allowed_activities(classroom)
    return {"activities": [activity.label for activity in Activity if activity not in allowed]}

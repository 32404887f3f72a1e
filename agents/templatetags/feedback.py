from typing import Any

from django import template

from agents.feedback.cards import OPEN_CARDS, Card
from agents.feedback.selectors import visible_feedback
from classroom.models import Learner

register = template.Library()


@register.inclusion_tag("feedback/printable.html")
def printable_feedback(learner: Learner) -> dict[str, Any]:
    """The opening of the newest feedback that the pupil may see, or nothing."""
    feedback = visible_feedback(learner)
    rows = feedback.concepts.all()[:OPEN_CARDS] if feedback else []
    return {"learner": learner, "feedback": feedback, "cards": [Card(row) for row in rows]}

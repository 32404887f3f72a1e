from typing import Any

from django import template

from agents.feedback.cards import OPEN_CARDS, Card
from agents.feedback.selectors import outdated_texts, visible_feedback
from classroom.models import Learner

register = template.Library()


@register.inclusion_tag("agents/feedback/printable.html")
def printable_feedback(learner: Learner) -> dict[str, Any]:
    """The opening of the newest feedback that the pupil may see, less texts whose level has changed."""
    feedback = visible_feedback(learner)
    if feedback is None:
        return {}
    rows = feedback.concepts.exclude(pk__in=outdated_texts(learner.classroom, [feedback]))[:OPEN_CARDS]
    return {"learner": learner, "feedback": feedback, "cards": [Card(row) for row in rows]}

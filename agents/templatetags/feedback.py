from typing import Any

from django import template

from agents.feedback.cards import OPEN_CARDS, Card
from agents.feedback.selectors import outdated_texts, visible_feedback
from classroom.models import Learner

register = template.Library()


@register.inclusion_tag("agents/feedback/printable.html")
def printable_feedback(learner: Learner) -> dict[str, Any]:
    """The opening of the newest feedback that the pupil may see.

    If it has none, or the level behind its next step has changed, the first texts that still hold stand in.
    """
    feedback = visible_feedback(learner)
    if feedback is None:
        return {}
    outdated = outdated_texts(learner.classroom, [feedback])
    lead = next((row for row in feedback.concepts.all() if row.next_steps), None)
    if feedback.opening and not (lead and lead.pk in outdated):
        return {"learner": learner, "feedback": feedback, "has_opening": True}
    rows = feedback.concepts.exclude(pk__in=outdated)[:OPEN_CARDS]
    return {"learner": learner, "feedback": feedback, "cards": [Card(row) for row in rows]}

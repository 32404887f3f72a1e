from django import template

from classroom.models import Learner
from research.outcomes.selectors import open_sitting_of, question_numbers, standing_answers

register = template.Library()


@register.simple_tag
def test_awaits(learner: Learner) -> bool:
    sitting = open_sitting_of(learner.classroom) if learner.classroom.study_id else None
    if sitting is None:
        return False
    return standing_answers(sitting).filter(learner=learner).count() < len(question_numbers(sitting.test))

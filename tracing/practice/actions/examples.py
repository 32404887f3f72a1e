"""Choosing the worked example that stands beside a question."""

from classroom.models import Learner
from knowledge.items.actions.items import generate_item
from knowledge.items.selectors import items_for
from knowledge.models import Concept, Item
from tracing.next_steps.selectors import items_kept_for_quizzes
from tracing.practice.progress import items_seen_by

SEED = "worked-example"
# A high level takes this many answers, so a teacher's items are spared for an example only beyond them.
QUESTIONS_NEEDED = 5


def generated_example(concept: Concept) -> Item:
    return generate_item(concept, SEED)


def example_for(learner: Learner, asked: Item) -> Item | None:
    """The generator's example, or a teacher's solved item: if possible, one that she has seen already."""
    concept = asked.concept
    if concept.generator:
        return generated_example(concept)
    kept = items_kept_for_quizzes(learner.classroom)
    items = items_for(learner.classroom).filter(concept=concept).exclude(pk__in=kept).order_by("pk")
    solved = items.exclude(solution="").exclude(pk=asked.pk)
    if seen := solved.filter(pk__in=items_seen_by(learner, concept)).last():
        return seen
    return solved.last() if items.count() > QUESTIONS_NEEDED else None

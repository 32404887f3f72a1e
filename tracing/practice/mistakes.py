"""The named mistakes that learners have made, for their feedback and their teacher."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from knowledge.items.mistakes import KnownMistake, answered_with, mistake_named
from tracing.models import Exercise


@dataclass(frozen=True)
class Example:
    exercise: Exercise
    mistake: KnownMistake

    @property
    def answer(self) -> str:
        """The mistake's own answer and not what she typed, so that it holds no word of hers."""
        return answered_with(self.exercise.item, self.mistake.answer).local_answer


@dataclass(frozen=True)
class Tally:
    key: str
    examples: list[Example]  # Newest first.

    @property
    def name(self) -> str:
        return self.examples[0].mistake.local_name

    @property
    def learner_ids(self) -> set[int]:
        return {each.exercise.learner_id for each in self.examples}


def tally_mistakes(exercises: QuerySet[Exercise]) -> list[Tally]:
    """The mistakes in these exercises: first the one that most learners made, then the commonest."""
    examples = defaultdict(list)
    for exercise in exercises.exclude(mistake="").select_related("item__concept", "learner").order_by("-pk"):
        if mistake := mistake_named(exercise.item, exercise.mistake):
            examples[mistake.key].append(Example(exercise, mistake))
    tallies = [Tally(key, found) for key, found in examples.items()]
    return sorted(tallies, key=lambda tally: (-len(tally.learner_ids), -len(tally.examples)))

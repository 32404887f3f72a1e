"""What the network knows at each step: the question, and summaries of the learner's earlier answers."""

import numpy as np
from numpy.typing import NDArray

from tracing.bkt.interface import NO_ITEM, Answers, Floats, Integers
from tracing.bkt.transformer.difficulty import ITEM_COLUMNS, sigmoid

WHOLE = 2**40
LEARNER_SPANS = (1, 2, 5, 15, 50, WHOLE)
SKILL_SPANS = (1, 2, 3, 6, 15, WHOLE)
ITEM_SPANS = (1, WHOLE)
ITEM_EASE = 0  # The first column, of the features as of the item table.
# The item, the skill, two for each span, three counts and four gaps.
FEATURES = ITEM_COLUMNS + 1 + 2 * len(LEARNER_SPANS + SKILL_SPANS + ITEM_SPANS) + 3 + 4


class Runs:
    """The rows of a log gathered by some keys, oldest first within each run."""

    def __init__(self, *keys: Integers) -> None:
        self.order = np.lexsort(keys[::-1])
        index = np.arange(len(self.order))
        begins = np.any([np.diff(key[self.order], prepend=key[self.order[:1]]) != 0 for key in keys], axis=0)
        self.place = index - np.maximum.accumulate(index * begins)  # Within the run, for each of `order`.
        self.inverse = np.empty_like(index)
        self.inverse[self.order] = index

    def count(self) -> Integers:
        """For each row, how many of its run came before it."""
        return self.place[self.inverse]

    def previous(self, values: Integers, first: Integers | int) -> Integers:
        """For each row, the value at the row before it in its run."""
        return np.where(self.count() > 0, values[self.order[self.inverse - 1]], first)

    def last_rows(self) -> Integers:
        return self.order[np.roll(self.place, -1) == 0]

    def earlier_sums(self, values: Floats, spans: tuple[int, ...]) -> list[Floats]:
        """For each span, the sums over that many rows before each row. The row itself is never among them."""
        totals = np.concatenate([np.zeros_like(values[:1]), values[self.order].cumsum(axis=0)])
        count = self.count()
        return [totals[self.inverse] - totals[self.inverse - np.minimum(count, span)] for span in spans]


def features(answers: Answers, skill_ease: Floats, item_rows: Floats) -> NDArray[np.float32]:
    """A row per answer, which depends on no answer but that learner's earlier ones."""
    expected = sigmoid(skill_ease + item_rows[:, ITEM_EASE])
    evidence = np.column_stack(
        [
            answers.correct - expected,
            expected * (1 - expected),
            2.0 * answers.correct - 1,
            np.ones(len(answers)),
        ]
    )
    # On a binary grid the running sums are exact, so not even rounding passes between learners.
    evidence = np.round(evidence * 2**16) / 2**16

    by_learner = Runs(answers.learner)
    by_skill = Runs(answers.learner, answers.skill)
    # Two questions that are not known are not the same question.
    question = np.where(answers.item == NO_ITEM, -1 - np.arange(len(answers)), answers.item)
    by_item = Runs(answers.learner, question)

    columns = [*item_rows.T, skill_ease]
    for runs, spans in (by_learner, LEARNER_SPANS), (by_skill, SKILL_SPANS), (by_item, ITEM_SPANS):
        columns.append(np.log1p(runs.count()) / 3)
        for sums in runs.earlier_sums(evidence, spans):
            residual, variance, lead, count = sums.T
            columns += [residual / (variance + 1), lead / (count + 1)]

    step = by_learner.count()
    gap = step - by_skill.previous(step, first=step)
    item_gap = step - by_item.previous(step, first=step)
    columns += [np.log1p(gap) / 3, gap == 0, gap == 1, np.log1p(item_gap) / 3]
    return np.stack(columns, axis=1, dtype=np.float32)

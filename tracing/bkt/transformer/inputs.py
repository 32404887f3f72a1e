"""From answers to the network's input.

A `Log` holds answers with a row of `features` for each.
A `Batch` packs some of the log's histories end to end, so that it needs no padding between learners.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from tracing.bkt.interface import NO_ITEM, Answers, Floats, Integers

EVERY_ROW = slice(None)
WHOLE = 2**40
LEARNER_SPANS = (1, 2, 5, 15, 50, WHOLE)
SKILL_SPANS = (1, 2, 3, 6, 15, WHOLE)
ITEM_SPANS = (1, WHOLE)
ITEM_EASE = 0  # The first column of both the features and the item table.
ITEM_COLUMNS = 3
# The item, the skill, two for each span, three counts and four gaps. A catalogue may add more after them.
FEATURES = ITEM_COLUMNS + 1 + 2 * len(LEARNER_SPANS + SKILL_SPANS + ITEM_SPANS) + 3 + 4

Array = TypeVar("Array")  # NumPy's, or in training PyTorch's.


def sigmoid(logit: Floats) -> Floats:
    """By way of tanh, which cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * logit)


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

    def earlier_rows(self, rows: Integers, span: int) -> tuple[Integers, NDArray[np.bool_]]:
        """For each of `rows`, the `span` rows before it, newest first, and which of those are in its run."""
        position, back = self.inverse[rows, None], np.arange(1, span + 1)
        return self.order.take(position - back, mode="clip"), back <= self.place[position]

    def last_rows(self) -> Integers:
        return self.order[np.roll(self.place, -1) == 0]

    def earlier_sums(self, values: Floats, spans: tuple[int, ...], rows: slice = EVERY_ROW) -> list[Floats]:
        """For each span, the sums over that many rows before each row. The row itself is never among them."""
        totals = np.concatenate([np.zeros_like(values[:1]), values[self.order].cumsum(axis=0)])
        count, position = self.count()[rows], self.inverse[rows]
        return [totals[position] - totals[position - np.minimum(count, span)] for span in spans]


def features(
    answers: Answers, skill_ease: Floats, item_rows: Floats, rows: slice = EVERY_ROW
) -> NDArray[np.float32]:
    """A row for each of `rows`, which depends on no answer but that learner's earlier ones."""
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

    columns = [*item_rows[rows].T, skill_ease[rows]]
    for runs, spans in (by_learner, LEARNER_SPANS), (by_skill, SKILL_SPANS), (by_item, ITEM_SPANS):
        columns.append(np.log1p(runs.count()[rows]) / 3)
        for sums in runs.earlier_sums(evidence, spans, rows):
            residual, variance, lead, count = sums.T
            columns += [residual / (variance + 1), lead / (count + 1)]

    step = by_learner.count()
    gap = (step - by_skill.previous(step, first=step))[rows]
    item_gap = (step - by_item.previous(step, first=step))[rows]
    columns += [np.log1p(gap) / 3, gap == 0, gap == 1, np.log1p(item_gap) / 3]
    return np.stack(columns, axis=1, dtype=np.float32)


def catalogue_columns() -> list[int]:
    """Which of the `features` depend on the ease of skills and items: those themselves, and the residuals."""
    depends = [True] * (ITEM_COLUMNS + 1)
    for spans in LEARNER_SPANS, SKILL_SPANS, ITEM_SPANS:
        depends += [False, *[True, False] * len(spans)]
    return np.flatnonzero(depends).tolist()


class Batch(NamedTuple, Generic[Array]):
    """One entry per answer: learner after learner, each oldest first."""

    features: Array
    skill: Array
    previous_skill: Array
    item: Array
    correct: Array
    step: Array  # How many of the learner's answers came before.
    by_skill: Array  # The order that brings each learner's answers on each skill together.
    opportunity: Array  # In that order, how many answers on the skill came before.


@dataclass(frozen=True)
class Log:
    """Answers as the network reads them, in the order in which they were given."""

    learner: Integers
    skill: Integers  # In the model's numbering.
    item: Integers  # Rows of the item embedding.
    correct: NDArray[np.bool_]
    features: NDArray[np.float32]

    @classmethod
    def joined(cls, logs: list[Self]) -> Self:
        """Logs of different learners, end to end."""
        columns = {name: np.concatenate([vars(log)[name] for log in logs]) for name in vars(logs[0])}
        columns["learner"] = np.concatenate([log.learner * len(logs) + at for at, log in enumerate(logs)])
        return cls(**columns)

    def histories(self) -> list[Integers]:
        """Each learner's row numbers."""
        runs = Runs(self.learner)
        return np.split(runs.order, np.flatnonzero(runs.place == 0))[1:]

    def batch(self, histories: list[Integers]) -> Batch[NDArray]:
        rows = np.concatenate(histories)
        history = np.repeat(np.arange(len(histories)), [len(rows) for rows in histories])
        skill = self.skill[rows]
        by_history, by_skill = Runs(history), Runs(history, skill)
        return Batch(
            self.features[rows],
            skill,
            by_history.previous(skill, first=skill),
            self.item[rows],
            self.correct[rows],
            by_history.place,
            by_skill.order,
            by_skill.place,
        )


def packed(histories: list[Integers], size: int) -> Iterator[list[Integers]]:
    """Whole histories in groups, each closed once it holds `size` answers."""
    group, held = [], 0
    for history in histories:
        group.append(history)
        held += len(history)
        if held >= size:
            yield group
            group, held = [], 0
    if group:
        yield group

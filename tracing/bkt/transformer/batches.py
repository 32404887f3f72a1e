"""Histories packed end to end, so that a batch needs no padding between learners."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tracing.bkt.interface import Integers
from tracing.bkt.transformer.features import Runs


class Batch(NamedTuple):
    """One entry per answer: learner after learner, each oldest first."""

    features: Tensor
    skill: Tensor
    previous_skill: Tensor
    item: Tensor
    correct: Tensor
    step: Tensor  # How many of the learner's answers came before.
    by_skill: Tensor  # The order that brings each learner's answers on each skill together.
    opportunity: Tensor  # In that order, how many answers on the skill came before.


@dataclass(frozen=True)
class Log:
    """Answers as the network reads them, in the order in which they were given."""

    learner: Integers
    skill: Integers  # In the model's numbering.
    item: Integers  # Rows of the item embedding.
    correct: NDArray[np.bool_]
    features: NDArray[np.float32]

    def histories(self) -> list[Integers]:
        """Each learner's row numbers."""
        runs = Runs(self.learner)
        return np.split(runs.order, np.flatnonzero(runs.place == 0))[1:]

    def batch(self, histories: list[Integers], device: torch.device) -> Batch:
        rows = np.concatenate(histories)
        history = np.repeat(np.arange(len(histories)), [len(rows) for rows in histories])
        skill = self.skill[rows]
        by_history, by_skill = Runs(history), Runs(history, skill)
        columns = (
            self.features[rows],
            skill,
            by_history.previous(skill, first=skill),
            self.item[rows],
            self.correct[rows],
            by_history.place,
            by_skill.order,
            by_skill.place,
        )
        return Batch(*(torch.as_tensor(column, device=device) for column in columns))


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

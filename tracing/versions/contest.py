"""Whether one version predicts a curriculum's answers better than another, beyond chance."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tracing.bkt import scores
from tracing.bkt.interface import Floats
from tracing.models import ModelVersion
from tracing.versions.evaluation import FEW_HELD_OUT_ANSWERS
from tracing.versions.histories import Histories, held_out_model

FEWEST_LEARNERS = 10
ENOUGH_ANSWERS = 30_000
# A smaller gain in AUC is not worth changing anyone's level for.
LEAST_GAIN = 0.005
STANDARD_ERRORS = 2


class Contest:
    """Versions meet only on learners whom neither of them saw."""

    def __init__(self, histories: Histories) -> None:
        self._histories = histories

    def best(self, current: ModelVersion, rivals: Iterable[ModelVersion]) -> ModelVersion | None:
        """The rival that beats `current` by the most, if any does."""
        gains = {
            rival: (self._held_out if rival.attempts or current.attempts else self._everyone).gain(
                rival, over=current
            )
            for rival in rivals
            if rival != current
        }
        return max((rival for rival in gains if gains[rival]), key=gains.__getitem__, default=None)

    @cached_property
    def _held_out(self) -> "_Sample":
        return _Sample(self._histories, self._histories.held_out_rows())

    @cached_property
    def _everyone(self) -> "_Sample":
        return _Sample(self._histories, np.ones(len(self._histories.answers), dtype=np.bool_))


class _Sample:
    """The whole histories of the newest learners among `rows`, until there are enough answers."""

    def __init__(self, histories: Histories, rows: NDArray[np.bool_]) -> None:
        learner = histories.answers.learner
        if rows.sum() > ENOUGH_ANSWERS:
            oldest = min(learner[rows][-ENOUGH_ANSWERS], np.unique(learner[rows])[-FEWEST_LEARNERS:][0])
            rows = rows & (learner >= oldest)
        self._histories, self._rows, self._correct = histories, rows, histories.answers.correct[rows]
        self._learners, self._learner = np.unique(learner[rows], return_inverse=True)
        self._predictions: dict[ModelVersion, Floats] = {}

    def gain(self, rival: ModelVersion, *, over: ModelVersion) -> float:
        """In AUC. It is 0 unless the rival's errors are also smaller, learner by learner."""
        if len(self._learners) < FEWEST_LEARNERS or len(self._correct) < FEW_HELD_OUT_ANSWERS:
            return 0
        new, old = self._predicted(rival), self._predicted(over)
        saved = np.bincount(self._learner, (old - self._correct) ** 2 - (new - self._correct) ** 2)
        is_sure = saved.mean() > STANDARD_ERRORS * saved.std(ddof=1) / np.sqrt(len(saved))
        gain = (scores.auc(self._correct, new) or 0) - (scores.auc(self._correct, old) or 0)
        return gain if is_sure and gain >= LEAST_GAIN else 0

    def _predicted(self, version: ModelVersion) -> Floats:
        if version not in self._predictions:
            answers = self._histories.as_known_to(version).answers.select(self._rows)
            self._predictions[version] = held_out_model(version).trace(answers).p_correct
        return self._predictions[version]

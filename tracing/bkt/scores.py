"""How well predicted chances fit the answers that followed."""

import numpy as np
from numpy.typing import NDArray

from tracing.bkt.interface import Answers, Floats, Integers

# `predicted` and `observed` shares of right answers, and the number of `answers` behind them.
Point = dict[str, float]


def auc(correct: NDArray[np.bool_], p: Floats) -> float | None:
    """The chance that a right answer was rated above a wrong one; ties count half. It needs both kinds."""
    correct = np.asarray(correct, dtype=np.bool_)
    right, wrong = np.sort(p[correct]), np.sort(p[~correct])
    if not len(right) or not len(wrong):
        return None
    twice_beaten = np.searchsorted(wrong, right, "left") + np.searchsorted(wrong, right, "right")
    return float(twice_beaten.mean() / 2 / len(wrong))


def rmse(correct: NDArray[np.bool_], p: Floats) -> float:
    return float(np.sqrt(np.mean((p - correct) ** 2)))


def log_loss(correct: NDArray[np.bool_], p: Floats) -> float:
    return float(-np.log(np.where(correct, p, 1 - p).clip(1e-15)).mean())


def calibration(correct: NDArray[np.bool_], p: Floats, bins: int = 10) -> list[Point]:
    """A point for each of `bins` equal ranges of `p` that holds an answer, lowest first."""
    return list(_points(np.minimum((p * bins).astype(np.int64), bins - 1), correct, p).values())


def learning_curve(answers: Answers, p: Floats, up_to: int = 20) -> list[Point]:
    """A point for learners' first answers on a skill (`opportunity` 1), one for their second, and so on."""
    opportunity = _opportunities(answers)
    early = opportunity <= up_to
    points = _points(opportunity[early], answers.correct[early], p[early])
    return [{"opportunity": number, **point} for number, point in points.items()]


def _opportunities(answers: Answers) -> Integers:
    pair = answers.learner * len(answers.skills) + answers.skill
    order = np.argsort(pair, kind="stable")
    opportunity = np.empty(len(answers), dtype=np.int64)
    opportunity[order] = np.arange(1, len(answers) + 1) - np.searchsorted(pair[order], pair[order])
    return opportunity


def _points(group: Integers, correct: NDArray[np.bool_], p: Floats) -> dict[int, Point]:
    predicted, observed = np.bincount(group, p).tolist(), np.bincount(group, correct).tolist()
    return {
        number: {"predicted": predicted[number] / size, "observed": observed[number] / size, "answers": size}
        for number, size in enumerate(np.bincount(group).tolist())
        if size
    }

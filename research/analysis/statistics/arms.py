"""Two arms compared by their classrooms' means. Pupils of one classroom are not independent observations."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, sqrt
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05
# Eleven classrooms in each arm. Past that, allocations are drawn at random.
MOST_ENUMERATED = 1_000_000
DRAWS = 49_999


@dataclass(frozen=True)
class Comparison:
    """Treatment minus control. What cannot be worked out is None."""

    difference: float | None = None
    interval: tuple[float, float] | None = None
    p_value: float | None = None
    smallest_possible_p: float | None = None
    allocations: int = 0
    is_exact: bool = True

    @property
    def too_few_to_test(self) -> bool:
        return self.smallest_possible_p is None or self.smallest_possible_p > ALPHA


def compare(treatment: Sequence[float], control: Sequence[float]) -> Comparison:
    if not (treatment and control):
        return Comparison()
    allocations = comb(len(treatment) + len(control), len(treatment))
    is_exact = allocations <= MOST_ENUMERATED
    # With arms of one size, every allocation has a mirror image that is just as extreme.
    ties = 2 if len(treatment) == len(control) else 1
    difference = fmean(treatment) - fmean(control)
    margin = _margin(treatment, control)
    return Comparison(
        difference=difference,
        interval=None if margin is None else (difference - margin, difference + margin),
        p_value=_permutation_p(treatment, control, is_exact=is_exact),
        smallest_possible_p=ties / allocations if is_exact else 1 / (DRAWS + 1),
        allocations=allocations,
        is_exact=is_exact,
    )


def _margin(treatment: Sequence[float], control: Sequence[float]) -> float | None:
    """Half the width of Student's t interval. None if neither arm has any variance."""
    from scipy.special import stdtrit  # Slow to import.

    if len(set(treatment)) == len(set(control)) == 1:
        return None
    freedom = len(treatment) + len(control) - 2
    pooled = sum(len(arm) * float(np.var(arm)) for arm in (treatment, control)) / freedom
    return float(stdtrit(freedom, 1 - ALPHA / 2)) * sqrt(pooled * (1 / len(treatment) + 1 / len(control)))


def _permutation_p(treatment: Sequence[float], control: Sequence[float], *, is_exact: bool) -> float:
    """The share of allocations whose arms differ at least as much, either way, as the real one's."""
    smaller, larger = sorted([treatment, control], key=len)
    # Once the values are centred, the difference in means is proportional to either arm's sum.
    values = np.array([*smaller, *larger]) - fmean([*smaller, *larger])
    size = len(smaller)
    observed = abs(values[:size].sum()) - 1e-9 * np.abs(values).max()
    if is_exact:
        return float(np.mean(np.abs(_subset_sums(values, size)) >= observed))
    shuffled = np.random.default_rng(0).permuted(np.tile(values, (DRAWS, 1)), axis=1)
    return float(np.sum(np.abs(shuffled[:, :size].sum(axis=1)) >= observed) + 1) / (DRAWS + 1)


def _subset_sums(values: NDArray[np.float64], size: int) -> NDArray[np.float64]:
    by_size = [np.zeros(1), *[np.empty(0)] * size]
    for value in values:
        for count in range(size, 0, -1):
            by_size[count] = np.concatenate([by_size[count], by_size[count - 1] + value])
    return by_size[size]

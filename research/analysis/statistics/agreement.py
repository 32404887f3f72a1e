"""Agreement between two raters, and the share of texts in one category."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)

# Counts, with the first rater's categories as rows.
CrossTable = list[list[int]]


class Gap(StrEnum):
    """Why an estimate, or its interval, is missing."""

    NO_RATINGS = auto()
    ONE_CATEGORY = auto()
    NO_SPREAD = auto()
    UNSETTLED = auto()


class Weights(StrEnum):
    NONE = auto()
    LINEAR = auto()
    QUADRATIC = auto()

    def credit(self, first: int, second: int, categories: int) -> float:
        """The agreement weight: 1 for the same category, down to 0 for the two ends of the scale."""
        if self == Weights.NONE or first == second:
            return float(first == second)
        return 1 - (abs(first - second) / (categories - 1)) ** (1 if self == Weights.LINEAR else 2)


@dataclass(frozen=True)
class Estimate:
    """A value from `count` texts, with its 95% interval. Whatever is None has its cause in `gap`."""

    count: int
    value: float | None = None
    low: float | None = None
    high: float | None = None
    gap: Gap | None = None


def cross_table(pairs: Iterable[tuple[int, int]], categories: int) -> CrossTable:
    """The table spans the whole scale, so a category that nobody used still keeps its neighbours apart."""
    table = [[0] * categories for _row in range(categories)]
    for first, second in pairs:
        table[first][second] += 1
    return table


def kappa(table: CrossTable, weights: Weights = Weights.NONE) -> Estimate:
    """Cohen's kappa. The interval is the delta method's on Fisher's z scale, so it stays within ±1."""
    count, scale = sum(map(sum, table)), range(len(table))
    if not count:
        return Estimate(0, gap=Gap.NO_RATINGS)
    if any(table[i][i] == count for i in scale):
        return Estimate(count, gap=Gap.ONE_CATEGORY)

    cells = [(i, j) for i in scale for j in scale]
    share = {(i, j): table[i][j] / count for i, j in cells}
    credit = {(i, j): weights.credit(i, j, len(table)) for i, j in cells}
    first = [sum(share[i, j] for j in scale) for i in scale]
    second = [sum(share[i, j] for i in scale) for j in scale]
    observed = sum(credit[cell] * share[cell] for cell in cells)
    chance = sum(credit[i, j] * first[i] * second[j] for i, j in cells)
    value = (observed - chance) / (1 - chance)

    # How far one more text in each cell would move kappa; its variance over the texts gives the error.
    by_row = [sum(credit[i, j] * second[j] for j in scale) for i in scale]
    by_column = [sum(credit[i, j] * first[i] for i in scale) for j in scale]
    influence = {(i, j): credit[i, j] - (by_row[i] + by_column[j]) * (1 - value) for i, j in cells}
    mean = sum(share[cell] * influence[cell] for cell in cells)
    variance = sum(share[cell] * (influence[cell] - mean) ** 2 for cell in cells)
    error = math.sqrt(variance / count) / (1 - chance)
    if error < 1e-9 or abs(value) > 1 - 1e-12:
        return Estimate(count, value, gap=Gap.NO_SPREAD)
    centre, margin = math.atanh(value), Z_95 * error / (1 - value**2)
    return Estimate(count, value, math.tanh(centre - margin), math.tanh(centre + margin))


def exact_agreement(table: CrossTable) -> Estimate:
    return proportion(sum(row[i] for i, row in enumerate(table)), sum(map(sum, table)))


def proportion(hits: int, count: int) -> Estimate:
    """With Wilson's score interval, which still has a width at 0% and at 100%."""
    if not count:
        return Estimate(0, gap=Gap.NO_RATINGS)
    value, pull = hits / count, Z_95**2 / count
    centre = (value + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
    return Estimate(count, value, max(0.0, centre - margin), min(1.0, centre + margin))

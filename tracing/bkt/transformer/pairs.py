"""Which items are asked close together, and how far a result on one foretells the other."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tracing.bkt.interface import NO_ITEM, Answers, Floats, Integers
from tracing.bkt.transformer.difficulty import ability
from tracing.bkt.transformer.inputs import Runs

SPAN = 12  # Two answers are a pair if they are at most this far apart in a learner's history.
NEAR = 4
SHRINKAGE = 30
MOST_PAIRS = 2_000_000  # The commonest are kept, which bounds a model's size.
ROWS_AT_ONCE = 50_000
KEY_BASE = 2**31


class ItemPairs(NamedTuple):
    pair_keys: Integers  # Sorted. The last matches no pair, so every search lands on a row.
    pair_covariances: NDArray[np.float16]
    pair_counts: NDArray[np.int32]

    @classmethod
    def of(cls, answers: Answers, residual: Floats) -> Self:
        from scipy.sparse import csr_array  # Only fitting needs it.

        surprise, by_learner = residual - ability(answers, residual), Runs(answers.learner)
        # One matrix holds both sums: the products in its real part, and the counts in its imaginary part.
        sums = csr_array((len(answers.items),) * 2, dtype=np.complex128)
        for rows in _chunks(np.flatnonzero(answers.item != NO_ITEM), 10 * ROWS_AT_ONCE):
            earlier, paired = by_learner.earlier_rows(rows, SPAN)
            paired &= answers.item[earlier] != NO_ITEM
            low, high = _ordered(answers.item[rows, None], answers.item[earlier])
            products = (surprise[rows, None] * surprise[earlier])[paired]
            sums += csr_array((products + 1j, (low[paired], high[paired])), shape=sums.shape)

        sums.sort_indices()
        pairs = sums.tocoo()
        product, count = pairs.data.real, pairs.data.imag
        covariance = (product - count * product.sum() / max(count.sum(), 1)) / (count + SHRINKAGE)
        kept = np.sort(np.argsort(-count, kind="stable")[:MOST_PAIRS]) if pairs.nnz > MOST_PAIRS else ...
        return cls(
            np.append((pairs.row.astype(np.int64) * KEY_BASE + pairs.col)[kept], KEY_BASE**2),
            np.append(covariance[kept], 0).astype(np.float16),
            np.append(count[kept], 0).astype(np.int32),
        )

    def features(
        self, learner: Integers, item: Integers, ease: Floats, residual: Floats, rows: slice
    ) -> Floats:
        """For each of `rows`, its learner's last few results, weighed by what they say about its item."""
        by_learner, parts = Runs(learner), []
        for chunk in _chunks(np.arange(len(learner))[rows], ROWS_AT_ONCE):
            earlier, paired = by_learner.earlier_rows(chunk, SPAN)
            low, high = _ordered(item[chunk, None], item[earlier])
            keys = low * KEY_BASE + high  # Negative if either item is unknown.
            found = np.searchsorted(self.pair_keys, keys)
            found[~paired | (self.pair_keys[found] != keys)] = -1
            covariance, met = (
                self.pair_covariances[found].astype(np.float64),
                np.log1p(self.pair_counts[found]),
            )
            parts.append(_summary(covariance, met, residual[earlier], ease[earlier]))
        return np.concatenate(parts)


def _summary(covariance: Floats, met: Floats, residual: Floats, ease: Floats) -> Floats:
    """Each argument has a column per earlier answer. The factors bring each result to a size near 1."""
    foretold, likeness = 20 * covariance * residual, covariance.clip(0)
    return np.column_stack(
        [
            *(foretold[:, :span].sum(axis=1) for span in (1, NEAR, SPAN)),
            5 * covariance.sum(axis=1),
            10 * likeness.max(axis=1),
            2 * _weighted_mean(residual, likeness**2, 1e-3),
            met[:, 0] / 3,
            met.sum(axis=1) / 30,
            3 * _weighted_mean(residual, met, 3),
            _weighted_mean(ease, met, 3),
        ]
    )


def _weighted_mean(values: Floats, weights: Floats, shrinkage: float) -> Floats:
    return (values * weights).sum(axis=1) / (weights.sum(axis=1) + shrinkage)


def _ordered(first: Integers, second: Integers) -> tuple[Integers, Integers]:
    return np.minimum(first, second), np.maximum(first, second)


def _chunks(rows: Integers, size: int) -> list[Integers]:
    return np.array_split(rows, len(rows) // size + 1)

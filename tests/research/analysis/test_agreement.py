import math

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from research.analysis.statistics.agreement import Z_95, Gap, Weights, cross_table, kappa, proportion
from research.analysis.statistics.sampling import draw

SHARES = np.array([[0.25, 0.06, 0.02], [0.04, 0.25, 0.08], [0.01, 0.05, 0.24]])


def scikit_learn_kappa(table, weights):
    first, second = np.indices(np.shape(table)).reshape(2, -1)
    weights = None if weights == Weights.NONE else weights.value
    return cohen_kappa_score(first, second, weights=weights, sample_weight=np.ravel(table))


@pytest.mark.parametrize("weights", Weights)
@pytest.mark.parametrize("used", [[0, 1], [0, 1, 2], [0, 1, 4], list(range(9))])
def test_kappa_agrees_with_scikit_learn_even_when_a_category_goes_unused(weights, used):
    random, scale = np.random.default_rng(1), range(max(used) + 1)
    for faithfulness in (0, 0.5, 0.9):
        first = random.choice(used, 60)
        second = np.where(random.random(60) < faithfulness, first, random.choice(used, 60))

        ours = kappa(cross_table(zip(first, second, strict=True), len(scale)), weights)

        named = None if weights == Weights.NONE else weights.value
        assert ours.value == pytest.approx(cohen_kappa_score(first, second, labels=scale, weights=named))


@pytest.mark.parametrize("weights", Weights)
def test_the_interval_is_the_delta_method_applied_to_scikit_learns_kappa(weights):
    value, step = scikit_learn_kappa(SHARES, weights), 1e-6
    nudges = np.eye(9).reshape(9, 3, 3) * step
    slopes = np.array([(scikit_learn_kappa(SHARES + nudge, weights) - value) / step for nudge in nudges])
    margin = Z_95 * math.sqrt(SHARES.ravel() @ slopes**2 / 100) / (1 - value**2)

    ours = kappa(np.rint(SHARES * 100).astype(int).tolist(), weights)

    expected = np.tanh(math.atanh(value) + np.array([-margin, margin]))
    assert [ours.low, ours.high] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("weights", Weights)
def test_the_interval_covers_the_true_kappa_95_times_in_100_in_a_large_sample(weights):
    truth = scikit_learn_kappa(SHARES, weights)
    tables = np.random.default_rng(1).multinomial(200, SHARES.ravel(), 1000).reshape(-1, 3, 3)

    estimates = [kappa(table, weights) for table in tables.tolist()]

    assert 930 <= sum(each.low <= truth <= each.high for each in estimates) <= 970


@pytest.mark.parametrize(
    ("table", "value", "gap"),
    [
        ([[0, 0], [0, 0]], None, Gap.NO_RATINGS),
        ([[7, 0], [0, 0]], None, Gap.ONE_CATEGORY),
        ([[4, 0], [0, 3]], 1, Gap.NO_SPREAD),
        ([[0, 3], [3, 0]], -1, Gap.NO_SPREAD),
        ([[4, 3], [0, 0]], 0, Gap.NO_SPREAD),
    ],
)
def test_what_cannot_be_estimated_is_missing_and_says_why(table, value, gap):
    estimate = kappa(table)

    assert (estimate.value, estimate.low, estimate.gap) == (pytest.approx(value), None, gap)


@pytest.mark.parametrize(("hits", "count"), [(0, 5), (5, 5), (17, 40)])
def test_a_proportion_has_wilsons_interval(hits, count):
    ours = proportion(hits, count)

    assert (ours.low, ours.high) == pytest.approx(binomtest(hits, count).proportion_ci(method="wilson"))


def test_the_random_part_depends_on_the_seed_alone_and_the_rest_on_the_scores():
    scores = {pk: pk / 100 for pk in range(100)}

    drawn = draw(scores, 7, random=20, prioritised=5)

    assert drawn.random == draw(dict.fromkeys(reversed(scores), 0), 7, random=20, prioritised=0).random
    assert set(drawn.random) != set(draw(scores, 8, random=20, prioritised=5).random)
    assert drawn.prioritised == sorted(set(scores) - set(drawn.random), reverse=True)[:5]

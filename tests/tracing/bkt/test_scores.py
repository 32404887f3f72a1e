import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracing.bkt import Answers
from tracing.bkt.scores import auc, calibration, learning_curve, rmse


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0, 0.2, 0.5, 0.9, 1])), max_size=30))
def test_auc_is_the_share_of_pairs_ranked_rightly_with_ties_counting_half(rows):
    pairs = [(p > q) + (p == q) / 2 for right, p in rows if right for other, q in rows if not other]
    found = auc(np.array([row[0] for row in rows]), np.array([row[1] for row in rows]))
    assert found == (pytest.approx(np.mean(pairs)) if pairs else None)


def test_rmse_is_the_root_of_the_mean_squared_error():
    assert rmse(np.array([True, False]), np.array([0.9, 0.7])) == pytest.approx(0.5)


def test_calibration_leaves_out_empty_bins_and_puts_certainty_in_the_last():
    points = calibration(np.array([False, True, False]), np.array([0, 1, 0.75]), bins=4)
    assert json.loads(json.dumps(points)) == [
        {"predicted": 0, "observed": 0, "answers": 1},
        {"predicted": 0.875, "observed": 0.5, "answers": 2},
    ]


def test_a_learning_curve_counts_opportunities_for_each_learner_and_skill():
    answers = Answers.from_columns([1, 2, 1, 1, 2, 1], list("aabaaa"), [0, 0, 0, 1, 0, 1])
    points = learning_curve(answers, np.array([0.25, 0.25, 0.25, 0.5, 1, 0.9]), up_to=2)
    assert json.loads(json.dumps(points)) == [
        {"opportunity": 1, "predicted": 0.25, "observed": 0, "answers": 3},
        {"opportunity": 2, "predicted": 0.75, "observed": 0.5, "answers": 2},
    ]


def test_no_answers_give_no_points():
    nothing = Answers.from_columns([], [], [])
    assert calibration(nothing.correct, np.array([])) == learning_curve(nothing, np.array([])) == []

import numpy as np
import pytest

from tracing.bkt import Answers
from tracing.bkt.leakage import repeated_share


def simulate(*, repeated, ease=0.6, items=lambda step, skill: ""):
    """Thirty simulated learners take turns, each answering on `area` and then on `product` ten times."""
    random, rows = np.random.default_rng(3), []
    for step in range(10):
        results = random.random((2, 30)) < ease
        for skill, column in (("area", results[0]), ("product", results[0 if repeated else 1])):
            rows += [(learner, skill, correct, items(step, skill)) for learner, correct in enumerate(column)]
    return rows


def share(rows):
    return repeated_share(Answers.from_columns(*zip(*rows, strict=True)))


def test_skills_in_lockstep_are_found_without_items():
    assert share(simulate(repeated=True)) == 0.5


@pytest.mark.parametrize("ease", [0.6, 0.97, 1])
def test_separate_answers_are_not_repeats_however_often_they_agree(ease):
    assert share(simulate(repeated=False, ease=ease)) == 0


def test_one_item_under_two_skills_in_a_row_is_a_repeat_even_in_a_tiny_log():
    rows = [
        (1, "area", True, "q1"),
        (2, "area", True, "q1"),
        (1, "product", True, "q1"),
        (1, "area", True, "q2"),
    ]
    assert share(rows) == 0.25


def test_items_give_repeats_away_in_a_log_sorted_by_skill():
    rows = simulate(repeated=True, items=lambda step, skill: f"q{step}")
    assert share(sorted(rows, key=lambda row: row[1])) == 0.5


def test_question_numbers_that_start_again_in_each_skill_are_not_repeats():
    rows = simulate(repeated=False, items=lambda step, skill: str(step))
    assert share(sorted(rows, key=lambda row: row[1])) == 0


def test_different_items_are_never_repeats():
    assert share(simulate(repeated=True, items=lambda step, skill: f"{skill}{step}")) == 0


def test_an_empty_log_has_no_repeats():
    assert repeated_share(Answers.from_columns([], [], [])) == 0

import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracing.bkt import DEFAULT_PARAMETERS, Answers, ClassicBKT, Parameters

histories = st.lists(st.lists(st.booleans(), min_size=1, max_size=25), min_size=1, max_size=30)
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def log_of(histories, skill="fractions"):
    learners = [learner for learner, history in enumerate(histories) for _ in history]
    correct = [answer for history in histories for answer in history]
    return Answers.from_columns(learners, [skill] * len(correct), correct)


def fit(histories):
    return ClassicBKT.fit(log_of(histories)).parameters["fractions"]


def simulate(truth, learners, steps):
    random = np.random.default_rng(7)
    known = random.random(learners) < truth.prior
    answers = []
    for _ in range(steps):
        answers.append(random.random(learners) < np.where(known, 1 - truth.slip, truth.guess))
        known = random.random(learners) < np.where(known, 1 - truth.forget, truth.learn)
    return np.transpose(answers).tolist()


def test_an_update_is_bayes_rule_followed_by_learning_and_forgetting():
    parameters = Parameters(prior=0.5, learn=0.2, forget=0.1, guess=0.3, slip=0.1)
    assert parameters.update(0.5, True) == pytest.approx(0.75 * 0.9 + 0.25 * 0.2)
    assert parameters.update(0.5, False) == pytest.approx(0.125 * 0.9 + 0.875 * 0.2)


def test_parameters_are_recovered_from_simulated_learners():
    truth = Parameters(prior=0.25, learn=0.18, forget=0.05, guess=0.15, slip=0.07)
    assert fit(simulate(truth, learners=4000, steps=15)) == pytest.approx(truth, abs=0.02)


def assert_sensible(parameters):
    assert all(0 < value < 1 for value in parameters)
    assert max(parameters.guess, parameters.slip) < 0.5
    assert parameters.mastery([False] * 30 + [True] * 10) >= 0.85
    assert parameters.mastery([True] * 30 + [False] * 10) < 0.4


@seeded
@given(histories)
def test_a_classrooms_mastery_always_follows_the_evidence(histories):
    parameters = fit(histories)
    assert_sensible(parameters)
    for history in histories:
        for step in range(len(history) + 1):
            before = parameters.mastery(history[:step])
            assert parameters.update(before, True) >= before - 1e-12
            assert parameters.update(before, False) <= before + 1e-12


@pytest.mark.parametrize("history", [[True] * 20, [False] * 20, [True, False] * 10, [True] * 3 + [False] * 9])
@pytest.mark.parametrize("learners", [1, 5, 49])
def test_a_classroom_that_all_answer_alike_still_gives_a_sensible_fit(history, learners):
    assert_sensible(fit([history] * learners))


def assert_not_degenerate(parameters):
    assert all(0 < value < 1 for value in parameters)
    assert max(parameters.guess, parameters.slip) < 0.5
    assert parameters.learn + parameters.forget < 1
    assert (
        parameters.mastery([True] * 30 + [False] * 10) < 0.5 <= parameters.mastery([False] * 30 + [True] * 10)
    )


@pytest.mark.parametrize("history", [[True] * 20, [False] * 20, [True, False] * 10, [True] * 3 + [False] * 9])
def test_thousands_of_learners_who_all_answer_alike_do_not_make_a_fit_degenerate(history):
    assert_not_degenerate(fit([history] * 2000))


@seeded
@given(histories)
def test_no_fit_to_many_learners_is_degenerate(histories):
    assert_not_degenerate(fit(histories * 50))


def test_many_learners_can_show_that_a_skill_is_known_at_first_and_then_forgotten():
    truth = Parameters(prior=0.95, learn=0.1, forget=0.25, guess=0.2, slip=0.05)
    assert fit(simulate(truth, learners=4000, steps=15)) == pytest.approx(truth, abs=0.03)


def test_five_pupils_are_enough_to_tell_all_right_from_all_wrong():
    mixed = [[False, True, True, True], [True, False, True, False], [False, False, True, True]]
    parameters = fit([[True] * 4, [False] * 4, *mixed])
    assert parameters.mastery([True] * 4) >= 0.85
    assert parameters.mastery([False] * 4) < 0.4


def test_thin_data_stays_near_the_defaults():
    prior, *rates = fit([[True, False]])
    assert rates == pytest.approx(DEFAULT_PARAMETERS[1:], abs=0.12)
    assert prior == pytest.approx(DEFAULT_PARAMETERS.prior, abs=0.25)  # Its default weighs one learner.


@seeded
@given(histories)
def test_the_order_of_learners_does_not_change_the_fit(histories):
    assert fit(histories) == fit(histories[::-1])


def test_a_skill_is_fitted_the_same_beside_other_skills_and_on_any_number_of_threads():
    mixed = Answers.from_columns(
        [1, 1, 2, 1, 2], ["fractions", ".*", "fractions", "fractions", ".*"], [0, 1, 1, 1, 0]
    )
    for threads in (1, 3):
        assert ClassicBKT.fit(mixed, threads=threads).parameters["fractions"] == fit([[0, 1], [1]])


def test_a_trace_holds_what_was_believed_before_each_answer():
    history = [True, False, True]
    model = ClassicBKT.fit(log_of([history]))
    parameters, trace = model.parameters["fractions"], model.trace(log_of([history]))
    assert trace.p_know.tolist() == [parameters.mastery(history[:step]) for step in range(3)]
    assert trace.p_correct == pytest.approx([parameters.p_correct(p_know) for p_know in trace.p_know])


def test_an_unseen_skill_runs_on_the_defaults_and_is_reported():
    model, answers = ClassicBKT.fit(log_of([])), log_of([[True]], skill="angles")
    assert model.unseen_skills(answers) == ["angles"]
    assert model.trace(answers).p_know[0] == DEFAULT_PARAMETERS.prior


def test_a_skill_left_without_rows_is_neither_fitted_nor_reported():
    answers = Answers.from_columns([1, 2, 2], ["angles", "fractions", "fractions"], [1, 0, 1])
    second = answers.select(answers.learner == 1)
    model = ClassicBKT.fit(second)
    assert (list(model.parameters), model.parameter_count) == (["fractions"], 5)
    assert (model.unseen_skills(second), model.unseen_skills(answers)) == ([], ["angles"])


def test_beliefs_include_the_newest_answer():
    answers = log_of([[True, False, True], [False]])
    model = ClassicBKT.fit(answers)
    parameters = model.parameters["fractions"]
    assert model.beliefs(answers) == {
        (0, "fractions"): (3, parameters.mastery([True, False, True]), *parameters[1:]),
        (1, "fractions"): (1, parameters.mastery([False]), *parameters[1:]),
    }


def test_a_saved_model_is_json_and_loads_unchanged():
    model = ClassicBKT.fit(log_of([[True, False]], skill="분수"))
    assert list(json.loads(model.to_bytes())["skills"]) == ["분수"]
    assert ClassicBKT.from_bytes(model.to_bytes()) == model


def test_progress_is_the_share_of_answers_fitted():
    shares = []
    ClassicBKT.fit(Answers.from_columns([1] * 4, list("abbb"), [1, 0, 1, 1]), progress=shares.append)
    assert shares == [0.75, 1]


def test_importing_the_models_loads_neither_the_compiler_nor_django():
    check = "import sys, tracing.bkt; print({'numba', 'django'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"

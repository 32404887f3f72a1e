import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from tracing.bkt import DEFAULT_PARAMETERS, Answers, ClassicBKT, Options, Parameters

histories = st.lists(st.lists(st.booleans(), min_size=1, max_size=25), min_size=1, max_size=30)
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def log_of(histories, skill="fractions"):
    learners = [learner for learner, history in enumerate(histories) for _ in history]
    correct = [answer for history in histories for answer in history]
    return Answers.from_columns(learners, [skill] * len(correct), correct)


def fit(histories, **options):
    return ClassicBKT.fit(log_of(histories), options=Options(**options)).parameters["fractions"]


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


def assert_promises_hold(parameters, histories):
    assert all(0 < value < 1 for value in parameters)
    assert max(parameters[1:]) < 0.5
    for start in np.linspace(0, 1, 5):
        assert parameters._replace(prior=start).mastery([True] * 10) >= 0.85
        assert parameters._replace(prior=start).mastery([False] * 10) < 0.4
    for history in [[True] * 60 + [False] * 60, [False] * 60 + [True] * 60, *histories]:
        before = parameters.prior
        for correct in history:
            assert parameters.update(before, True) >= before - 1e-12
            assert parameters.update(before, False) <= before + 1e-12
            before = parameters.update(before, correct)


@seeded
@given(histories, st.sampled_from([1, 50]))
def test_mastery_follows_the_evidence_whatever_was_fitted(histories, copies):
    assert_promises_hold(fit(histories * copies), histories)


@seeded
@given(st.builds(Parameters, *[st.floats(0, 1)] * 5))
def test_mastery_follows_the_evidence_however_the_learners_really_learn(truth):
    histories = simulate(truth, learners=500, steps=12)
    assert_promises_hold(fit(histories), histories[:5])


@pytest.mark.parametrize("history", [[True] * 20, [False] * 20, [True, False] * 10, [True] * 3 + [False] * 9])
@pytest.mark.parametrize("learners", [1, 5, 49, 2000])
def test_mastery_follows_the_evidence_when_all_answer_alike(history, learners):
    assert_promises_hold(fit([history] * learners), [history])


BREAKERS = {
    "learnt too fast to be low": Parameters(0.6, 0.45, 0.02, 0.2, 0.1),
    "forgotten too often to be high": Parameters(0.6, 0.1, 0.25, 0.2, 0.05),
    "a wrong answer raises the prior": Parameters(0.03, 0.2, 0.02, 0.2, 0.1),
    "a right answer lowers the prior": Parameters(0.97, 0.1, 0.1, 0.2, 0.05),
}


@pytest.mark.parametrize("truth", BREAKERS.values(), ids=BREAKERS)
def test_the_fit_is_the_likeliest_that_keeps_the_promises(truth):
    histories = simulate(truth, learners=1000, steps=8)
    distinct, copies = np.unique(histories, axis=0, return_counts=True)
    answers = log_of(distinct.tolist())

    def loss(values):
        p = ClassicBKT({"fractions": Parameters(*values)}).trace(answers).p_correct
        return -np.log(np.where(answers.correct, p, 1 - p)) @ copies.repeat(8) / 1000

    def slack(values):
        rates = Parameters(*values)
        return (
            0.4 - rates._replace(prior=1).mastery([False] * 10),
            rates._replace(prior=0).mastery([True] * 10) - 0.85,
            rates.prior - rates.mastery([False]),
            rates.mastery([True]) - rates.prior,
        )

    bounds = [(1e-4, 0.99)] + [(1e-4, 0.499)] * 4
    best = minimize(loss, DEFAULT_PARAMETERS, bounds=bounds, constraints={"type": "ineq", "fun": slack})
    assert not truth.keeps_promises()
    assert fit(histories, priors=False) == pytest.approx(best.x, abs=0.003)


def test_without_constraints_a_skill_can_be_known_at_first_and_then_forgotten():
    truth = Parameters(prior=0.95, learn=0.1, forget=0.25, guess=0.2, slip=0.05)
    assert fit(simulate(truth, learners=4000, steps=15), constraints=False) == pytest.approx(truth, abs=0.03)


def test_without_priors_or_constraints_the_fit_is_the_plain_maximum_likelihood():
    # When answers show the state exactly, each estimate is a ratio of counts.
    histories = [[0, 1, 1, 0], [0, 0, 1, 1], [1, 1], [0, 1]]
    parameters = fit(histories, priors=False, constraints=False, fixed={"guess": 0, "slip": 0})
    assert parameters == pytest.approx((1 / 4, 3 / 4, 1 / 4, 0, 0))


@pytest.mark.parametrize("fixed", [{"guess": 0.5}, {"slip": 0}, {"guess": 0}, {"prior": 0.05, "slip": 0.2}])
def test_the_free_parameters_keep_the_promises_around_the_fixed_ones(fixed):
    parameters = fit(simulate(BREAKERS["learnt too fast to be low"], 300, 8), fixed=fixed)
    assert fixed.items() <= parameters._asdict().items()
    assert parameters.keeps_promises()


def test_fixed_values_that_cannot_keep_the_promises_are_refused():
    with pytest.raises(ValueError, match=r"'fractions'.*constraints=False"):
        fit([[True, False]], fixed={"learn": 0.45})


def test_without_forgetting_a_long_run_of_right_answers_can_still_be_outweighed():
    history = [True] * 60 + [False] * 80
    parameters = DEFAULT_PARAMETERS._replace(forget=0)
    assert parameters.mastery(history) < 0.2
    assert ClassicBKT({"fractions": parameters}).trace(log_of([history])).p_know[-1] < 0.2
    assert fit([[True] * 2000 + [False] * 2000], forgets=False).keeps_promises()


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


@pytest.mark.parametrize("skills", [[7, 10], np.array([7, 10]), [np.int32(7), 10.0]])
def test_skills_that_are_numbers_stay_numbers_in_a_saved_model(skills):
    answers = Answers.from_columns([1, 1], skills, [True, False])
    loaded = ClassicBKT.from_bytes(ClassicBKT.fit(answers).to_bytes())
    assert [(skill, type(skill)) for skill in loaded.parameters] == [(7, int), (10, int)]
    assert loaded.unseen_skills(answers) == []


def test_a_model_saved_with_its_numbers_as_text_still_knows_them():
    stored = b'{"skills": {"7": {"prior": 0.6, "learn": 0.2, "forget": 0.01, "guess": 0.3, "slip": 0.1}}}'
    model, answers = ClassicBKT.from_bytes(stored), log_of([[True]], skill=7)
    assert (model.unseen_skills(answers), model.trace(answers).p_know[0]) == ([], 0.6)
    assert model.to_bytes() == stored


def test_progress_is_the_share_of_answers_fitted():
    shares = []
    ClassicBKT.fit(Answers.from_columns([1] * 4, list("abbb"), [1, 0, 1, 1]), progress=shares.append)
    assert shares == [0.75, 1]


def test_importing_the_models_loads_nothing_heavy():
    heavy = {"django", "matplotlib", "numba", "pandas", "sklearn", "torch"}
    check = f"import sys, tracing.bkt; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"

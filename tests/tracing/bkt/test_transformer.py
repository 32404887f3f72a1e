import io
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from tracing.bkt import DEFAULT_PARAMETERS, Answers, ClassicBKT, Parameters, model_class
from tracing.bkt.scores import auc
from tracing.bkt.transformer import PRESETS, BKTransformer
from tracing.bkt.transformer.network import Network

SAVED = Path(__file__).with_name("saved")
QUICK = replace(PRESETS["small"], width=32, hidden=32, window=8, batch_size=512, max_epochs=4)
TRUTH = {
    "add": Parameters(prior=0.3, learn=0.2, forget=0.02, guess=0.15, slip=0.1),
    "divide": Parameters(prior=0.6, learn=0.08, forget=0.03, guess=0.3, slip=0.15),
}


def simulate(learners, steps, *, seed, item_effect=0.12):
    """Interleaved learners who follow TRUTH, on items of which the odd ones are easier."""
    random = np.random.default_rng(seed)
    knows, rows = {}, []
    for learner in random.permutation(np.repeat(np.arange(learners), steps)).tolist():
        skill, item = list(TRUTH)[random.integers(2)], random.integers(6)
        truth = TRUTH[skill]
        known = knows.get((learner, skill), random.random() < truth.prior)
        chance = truth.p_correct(known) + item_effect * (1 if item % 2 else -1)
        rows.append((learner, skill, random.random() < chance, f"{skill} {item}"))
        knows[learner, skill] = random.random() < (1 - truth.forget if known else truth.learn)
    return Answers.from_columns(*zip(*rows, strict=True))


def history(correct, skills="add", items=None):
    skills = [skills] * len(correct) if isinstance(skills, str) else skills
    return Answers.from_columns([0] * len(correct), skills, correct, items)


def fit(answers, preset=QUICK, **options):
    return BKTransformer.fit(answers, threads=1, preset=preset, **options)


def table(model, answers):
    return np.column_stack(model.trace(answers))


def assert_probabilities(model, answers):
    values = table(model, answers)
    assert values.shape == (len(answers), 6)
    assert ((values > 0) & (values < 1)).all()


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="module")
def training():
    return simulate(300, 30, seed=0)


@pytest.fixture(scope="module")
def model(training):
    return fit(training)


@pytest.fixture(scope="module")
def restless(model):
    """The model with large random weights, so that anything which can reach a prediction moves it."""
    random = np.random.default_rng(0)
    weights = {name: np.float32(random.normal(0, 0.4, old.shape)) for name, old in model.weights.items()}
    return replace(model, weights=weights)


@pytest.fixture(scope="module")
def answers():
    return simulate(4, 27, seed=1)


def test_changing_the_current_or_a_later_answer_leaves_a_prediction_unchanged(restless, answers):
    before = table(restless, answers)
    for row in range(0, len(answers), 5):
        flipped = replace(answers, correct=answers.correct ^ (np.arange(len(answers)) >= row))
        assert np.array_equal(table(restless, flipped)[: row + 1], before[: row + 1])


def test_later_questions_leave_a_prediction_unchanged(restless, answers):
    before = table(restless, answers)
    for end in (1, 9, 50):
        opening = answers.select(np.arange(len(answers)) < end)
        np.testing.assert_allclose(table(restless, opening), before[:end], atol=1e-9)


def test_padding_and_other_learners_change_nothing(restless, answers):
    together = table(restless, answers)
    for learner in range(4):
        theirs = answers.learner == learner
        np.testing.assert_allclose(table(restless, answers.select(theirs)), together[theirs], atol=1e-9)


def test_the_first_answer_is_used(model):
    right, wrong = model.trace(history([True, True])), model.trace(history([False, True]))
    assert right.p_know[0] == wrong.p_know[0]
    assert right.p_know[1] > wrong.p_know[1] + 0.2


def test_the_first_answer_reaches_other_skills(restless):
    right, wrong = (restless.trace(history([first, True], ["add", "divide"])) for first in (True, False))
    assert right.p_know[1] != pytest.approx(wrong.p_know[1], abs=1e-4)


def test_removing_rope_changes_the_outputs(restless, answers):
    without = replace(restless, config=replace(restless.config, rope=False))
    assert np.abs(table(without, answers) - table(restless, answers)).max() > 1e-3


def test_predictions_and_beliefs_come_only_through_bkt(restless, answers):
    trace, mastery, attempts, newest = restless.trace(answers), {}, {}, {}
    for row, (p_correct, *values) in enumerate(zip(*trace, strict=True)):
        pair, step = (answers.learner[row], answers.skills[answers.skill[row]]), Parameters(*values)
        assert step.prior == pytest.approx(mastery.get(pair, step.prior), abs=1e-9)
        assert p_correct == pytest.approx(step.p_correct(step.prior), abs=1e-9)
        mastery[pair] = step.update(step.prior, answers.correct[row])
        attempts[pair], newest[pair] = attempts.get(pair, 0) + 1, step[1:]

    expected = {pair: pytest.approx((attempts[pair], mastery[pair], *newest[pair])) for pair in mastery}
    assert restless.beliefs(answers) == expected


@pytest.mark.parametrize("offset", [-1e6, 1e6])
def test_guess_and_slip_stay_below_a_half_whatever_the_network_says(model, answers, offset):
    extreme = replace(model, weights={**model.weights, "head.bias": np.full(5, offset, np.float32)})
    trace = extreme.trace(answers)
    assert np.float32([trace.p_guess, trace.p_slip]).round(3).max() < 0.5
    assert_probabilities(extreme, answers)


def test_parameters_are_recovered_from_simulated_learners():
    learners = simulate(2000, 20, seed=2, item_effect=0)
    model = fit(learners, replace(QUICK, max_epochs=2))
    steps = table(model, learners)[:, 2:]
    for number, (skill, truth) in enumerate(TRUTH.items()):
        assert list(model.parameters[skill]) == pytest.approx(list(truth), abs=0.06)
        assert steps[learners.skill == number].mean(axis=0) == pytest.approx(truth[1:], abs=0.06)


def test_it_beats_classic_bkt_where_items_differ(model, training):
    new = simulate(150, 30, seed=3)
    classic = ClassicBKT.fit(training).trace(new)
    assert auc(new.correct, model.trace(new).p_correct) > auc(new.correct, classic.p_correct) + 0.02


def test_an_easy_item_raises_guess_and_lowers_slip(model):
    hard, easy = (model.trace(history([True], items=[item])) for item in ("add 0", "add 1"))
    assert easy.p_guess > hard.p_guess
    assert easy.p_slip < hard.p_slip


@pytest.mark.parametrize("skill", [*TRUTH, "never seen"])
@pytest.mark.parametrize("opening", [[], [True] * 10, [False] * 10])
def test_a_run_of_right_answers_ends_high_and_of_wrong_ones_low(model, skill, opening):
    assert model.beliefs(history(opening + [True] * 10, skill))[0, skill].p_know > 0.85
    assert model.beliefs(history(opening + [False] * 10, skill))[0, skill].p_know < 0.4


def test_ten_thousand_steps_work(model):
    assert_probabilities(model, simulate(1, 10_000, seed=4))


def test_unseen_skills_are_reported_and_keep_their_histories_apart(model):
    answers = history([True] * 5 + [False] * 2, ["new"] * 5 + ["newer", "add"], ["new item"] * 7)
    assert model.unseen_skills(answers) == ["new", "newer"]
    assert model.trace(answers).p_know[5] == pytest.approx(DEFAULT_PARAMETERS.prior, abs=0.25)


def test_a_skill_left_without_training_answers_counts_as_unseen(answers):
    model = fit(answers.select(answers.skill == 1))
    assert list(model.parameters) == ["divide"]
    assert model.unseen_skills(answers) == ["add"]
    assert_probabilities(model, answers)


@pytest.mark.parametrize(
    "log",
    [
        history([True]),
        history([True] * 30),
        history([False] * 30),
        Answers.from_columns("ababa", "xxyyx", [True, False, True, True, False]),
        Answers.from_columns("ababa", "xxyyx", [True] * 5, ["p", "", "q", "", "p"]),
    ],
    ids=["one answer", "all right", "all wrong", "no items", "some items"],
)
def test_tiny_logs_train_without_nan(log, answers):
    model = fit(log)
    assert np.isfinite(model.epochs).all()
    assert_probabilities(model, log)
    assert_probabilities(model, answers)


def test_an_empty_log_traces_to_nothing_and_cannot_be_trained_on(model):
    assert_probabilities(model, history([]))
    assert model.beliefs(history([])) == {}
    with pytest.raises(ValueError, match="no answers"):
        fit(history([]))


def test_the_same_seed_gives_the_same_model(answers):
    first, again, other = (fit(answers, seed=seed) for seed in (1, 1, 2))
    assert first.epochs == again.epochs != other.epochs
    assert np.array_equal(table(first, answers), table(again, answers))


def test_training_reports_progress_and_leaves_pytorch_as_it_was(answers):
    shares, state = [], torch.get_rng_state()
    BKTransformer.fit(
        answers, threads=2, progress=shares.append, preset=replace(QUICK, single_threaded=False)
    )
    assert shares == sorted(shares)
    assert 0 < shares[0] < shares[-1] == 1
    assert torch.get_num_threads() == 1
    assert torch.equal(torch.get_rng_state(), state)


def test_training_stops_at_its_budget(training):
    assert len(fit(training, replace(QUICK, budget=len(training) // 4)).epochs) == 1


def test_a_model_is_saved_and_loaded_without_pickle(model, answers):
    data = model.to_bytes()
    assert all(array.dtype != object for array in np.load(io.BytesIO(data), allow_pickle=False).values())

    loaded = model_class("transformer").from_bytes(data)
    assert np.array_equal(table(loaded, answers), table(model, answers))
    assert (loaded.parameters, loaded.epochs) == (model.parameters, model.epochs)


def test_the_large_preset_trains():
    model = fit(history([True, False, True]), replace(PRESETS["large"], max_epochs=1))
    assert model.weights["blocks.2.attention.output.weight"].shape == (256, 256)
    assert_probabilities(model, history([True, False]))


def test_an_unknown_preset_is_refused_by_name(answers):
    with pytest.raises(ValueError, match="small, large, not 'huge'"):
        fit(answers, "huge")


@pytest.mark.parametrize("rope", [True, False])
def test_numpy_and_pytorch_give_the_same_predictions(restless, rope):
    model, answers = replace(restless, config=replace(restless.config, rope=rope)), simulate(3, 150, seed=5)
    answers = replace(answers, skills=("add", "never seen"))
    log = model.catalogue.read(answers)
    network = Network(model.config, len(TRUTH), model.catalogue.common_items, log.features.shape[1]).eval()
    network.load_state_dict({name: torch.tensor(weight) for name, weight in model.weights.items()})
    batch = log.batch(log.histories())
    output = network(network.tensors(batch))

    expected = torch.column_stack([output.p_correct, output.p_know, output.parameters[:, 1:]]).detach()
    rows = np.concatenate(log.histories())[batch.by_skill]
    np.testing.assert_allclose(table(model, answers)[rows], expected, atol=1e-4)


@pytest.mark.parametrize("end", [1, 2, 40, 301, 600])
def test_the_newest_parameters_are_those_of_the_traces_last_row(restless, end):
    answers = simulate(2, 300, seed=6).select(np.arange(600) < end)
    newest = restless.newest_parameters(answers)
    assert newest[1:] == pytest.approx(table(restless, answers)[-1, 2:], abs=1e-9)

    opening = replace(answers, skill=np.append(answers.skill[:-1], 2), skills=(*answers.skills, "new"))
    assert restless.newest_parameters(opening) == pytest.approx(table(restless, opening)[-1, 1:], abs=1e-9)


def test_the_pretrained_model_knows_no_names_and_misses_none(answers):
    model = BKTransformer.pretrained()
    renamed = replace(answers, skill=2 - answers.skill, skills=("x", "y", "z"), items=tuple(range(12)))
    assert np.array_equal(table(model, renamed), table(model, answers))
    assert (model.parameters, model.catalogue.items, model.unseen_skills(answers)) == ({}, {}, [])


def test_running_a_model_loads_neither_pytorch_nor_the_compiler():
    program = """
import sys
from tracing.bkt import Answers
from tracing.bkt.transformer import BKTransformer
model = BKTransformer.from_bytes(BKTransformer.pretrained().to_bytes())
answers = Answers.from_columns([0, 0], ["add", "add"], [True, False])
model.trace(answers), model.beliefs(answers), model.newest_parameters(answers), model.parameters
print({"torch", "numba"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_a_model_saved_in_format_1_gives_the_numbers_that_it_gave_then():
    model = BKTransformer.from_bytes((SAVED / "format-1.npz").read_bytes())
    then = json.loads((SAVED / "format-1.json").read_text())
    rows, trace = zip(*then["trace"], strict=True)
    for loaded in model, BKTransformer.from_bytes(model.to_bytes()):
        np.testing.assert_allclose(
            table(loaded, Answers.from_columns(*zip(*rows, strict=True))), trace, atol=1e-5
        )
        assert loaded.parameters == {
            skill: pytest.approx(values, abs=1e-6) for skill, values in then["parameters"].items()
        }


@pytest.mark.parametrize("integer", [int, np.int64])
def test_integer_ids_survive_saving(answers, integer):
    answers = replace(answers, skills=(integer(0), integer(7)), items=tuple(map(integer, range(12))))
    model = fit(answers)
    loaded = BKTransformer.from_bytes(model.to_bytes())
    assert (list(loaded.parameters), loaded.unseen_skills(answers)) == ([0, 7], [])
    assert np.array_equal(table(loaded, answers), table(model, answers))

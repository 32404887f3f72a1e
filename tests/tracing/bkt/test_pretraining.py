import io
import itertools
from dataclasses import replace

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from tracing.bkt import Answers, ClassicBKT, scores
from tracing.bkt.transformer import PRESETS, BKTransformer, learners
from tracing.bkt.transformer.config import PRETRAINING


@pytest.fixture(scope="module")
def model():
    return BKTransformer.pretrained()


@pytest.fixture(scope="module")
def strangers():
    return learners.simulate(8000, seed=1)


def mastery(model, *histories):
    """After each answer of each history, for a new learner on one skill."""
    rows = [
        (learner, "add", right) for learner, history in enumerate(histories) for right in (*history, True)
    ]
    p_know = model.trace(Answers.from_columns(*zip(*rows, strict=True))).p_know
    return p_know.reshape(len(histories), -1)[:, 1:]


def test_the_shipped_weights_follow_todays_recipe(model):
    assert model.config == PRETRAINING


def test_it_predicts_new_simulated_learners_better_than_the_defaults(model, strangers):
    ours, defaults = (each.trace(strangers).p_correct for each in (model, ClassicBKT({})))
    assert scores.auc(strangers.correct, ours) > scores.auc(strangers.correct, defaults) + 0.01
    assert ours.mean() == pytest.approx(strangers.correct.mean(), abs=0.02)


def test_five_of_five_looks_mastered_and_three_of_five_does_not(model):
    threes = [[at in right for at in range(5)] for right in itertools.combinations(range(5), 3)]
    assert mastery(model, *threes)[:, -1].max() < 0.8
    assert mastery(model, [True] * 5)[0, -1] > 0.9


@pytest.mark.parametrize("opening", [[], [True] * 10, [False] * 10, [True, False] * 5])
def test_a_run_moves_mastery_smoothly_past_its_threshold(model, opening):
    rising, falling = mastery(model, opening + [True] * 8, opening + [False] * 8)[:, len(opening) :]
    assert rising[-1] > 0.85
    assert falling[-1] < 0.4
    assert np.diff(rising).min() > -0.01
    assert np.diff(falling).max() < 0.01


@pytest.mark.parametrize("preset", PRESETS)
def test_training_starts_from_the_pretrained_weights(model, preset):
    answers = Answers.from_columns([0] * 30, ["add", "add", "halve"] * 10, np.arange(30) % 4 > 0)
    still = replace(PRESETS[preset], adam_rate=0, muon_rate=0, max_epochs=1)
    start = BKTransformer.fit(answers, threads=1, preset=still)
    renamed = replace(answers, skills=("new", "newer"))
    np.testing.assert_allclose(start.trace(renamed), model.trace(renamed), atol=1e-5)


def test_training_that_does_harm_is_dropped_for_the_pretrained_model(model, strangers):
    reckless = replace(PRESETS["small"], adam_rate=50, max_epochs=1)
    fitted = BKTransformer.fit(learners.simulate(1000, seed=2), threads=1, preset=reckless)
    np.testing.assert_allclose(fitted.trace(strangers), model.trace(strangers), atol=1e-6)
    assert "0" in fitted.parameters


def test_the_simulator_is_seeded_and_has_short_and_long_histories(strangers):
    assert learners.simulate(8000, seed=1).fingerprint() == strangers.fingerprint()
    assert learners.simulate(8000, seed=2).fingerprint() != strangers.fingerprint()
    lengths = np.bincount(strangers.learner)
    assert lengths.min() < 10 < 500 < lengths.max()


def test_the_command_writes_the_same_model_for_the_same_seed(tmp_path):
    def pretrain(seed):
        call_command("pretrain_tracing", to=tmp_path / "out", answers=1000, seed=seed, stdout=io.StringIO())
        return (tmp_path / "out").read_bytes()

    first = pretrain(1)
    assert first == pretrain(1) != pretrain(2)
    assert BKTransformer.from_bytes(first).parameters == {}


@pytest.mark.parametrize(
    ("flag", "cause"), [("--seed=-1", "seed"), ("--answers=5", "between 1,000"), ("--to=no/out", "folder")]
)
def test_a_refusal_names_its_cause_and_writes_nothing(tmp_path, monkeypatch, flag, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CommandError, match=cause):
        call_command("pretrain_tracing", "--to=out", flag)
    assert not list(tmp_path.iterdir())

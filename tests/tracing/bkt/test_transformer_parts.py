from dataclasses import replace

import numpy as np
import pytest
import torch

from tracing.bkt import Answers, Parameters
from tracing.bkt.transformer import Config, difficulty, pairs
from tracing.bkt.transformer.catalogue import Catalogue
from tracing.bkt.transformer.inputs import FEATURES, catalogue_columns, features
from tracing.bkt.transformer.network import Attention, p_know_before, rope, rotations, window_mask
from tracing.bkt.transformer.training import Muon


def attend(attention, x, step):
    config = attention.config
    return attention(x, rotations(step, config.width // config.heads), window_mask(step, config.window))


@pytest.fixture
def attention():
    torch.manual_seed(0)
    return Attention(Config(width=16, heads=2, window=8))


@pytest.mark.parametrize("lengths", [[1], [2, 1, 3], [8, 9, 16, 17], [3000, 5]])
def test_the_scan_equals_a_plain_loop(lengths):
    random = np.random.default_rng(0)
    parameters = random.uniform(1e-4, (0.999, 0.49, 0.49, 0.49, 0.49), (sum(lengths), 5))
    correct = random.random(sum(lengths)) < 0.6
    opportunity = np.concatenate([np.arange(length) for length in lengths])

    looped, p_know = [], None
    for row, right, count in zip(parameters, correct, opportunity, strict=True):
        step = Parameters(*row)
        looped.append(p_know if count else step.prior)
        p_know = step.update(looped[-1], right)

    scanned = p_know_before(*map(torch.tensor, (parameters, correct, opportunity)))
    np.testing.assert_allclose(scanned, looped, atol=1e-10)


def test_the_scan_has_the_right_gradient():
    parameters = torch.tensor(np.random.default_rng(0).uniform(0.05, 0.45, (9, 5)), requires_grad=True)
    correct = torch.tensor([1, 0, 0, 1, 1, 0, 1, 1, 0]).bool()
    opportunity = torch.tensor([0, 1, 2, 3, 4, 5, 0, 1, 2])
    assert torch.autograd.gradcheck(lambda values: p_know_before(values, correct, opportunity), parameters)


def test_rope_rotates_along_time_and_keeps_only_distance():
    torch.manual_seed(0)
    q, k = torch.randn(2, 1, 1, 8).expand(2, 10_000, 3, 8)
    rotation = rotations(torch.arange(10_000), 8)
    q, k = rope(q, rotation), rope(k, rotation)

    assert torch.equal(q[:, 0], q[:, 2])
    assert not torch.allclose(q[0], q[1], atol=0.01)
    torch.testing.assert_close(q[5, 0] @ k[2, 0], q[9_995, 0] @ k[9_992, 0])
    assert not torch.isclose(q[5, 0] @ k[2, 0], q[5, 0] @ k[3, 0], atol=0.01)


def test_only_rope_tells_attention_the_order_of_earlier_steps(attention):
    x, step = torch.randn(5, 16), torch.arange(5)
    swapped = x[[3, 1, 2, 0, 4]]
    assert not torch.allclose(attend(attention, x, step)[4], attend(attention, swapped, step)[4], atol=1e-3)

    attention.config = replace(attention.config, rope=False)
    torch.testing.assert_close(attend(attention, x, step)[4], attend(attention, swapped, step)[4])


@pytest.mark.parametrize("row", [0, 7, 8, 18, 19, 21, 29])
def test_a_step_attends_to_exactly_its_own_learners_window(attention, row):
    step = torch.cat([torch.arange(19), torch.arange(11)])
    x = torch.randn(30, 16, requires_grad=True)
    attend(attention, x, step)[row].sum().backward()

    seen = x.grad.abs().sum(1).nonzero().flatten().tolist()
    assert seen == list(range(row - min(step[row], 7), row + 1))


def three_item_log():
    """Learners who answer `a` and `b` alike, and `c` at random."""
    first, third = np.random.default_rng(0).random((2, 200)) < 0.5
    correct = np.column_stack([first, first, third]).ravel()
    return Answers.from_columns(np.arange(600) // 3, ["add"] * 600, correct, ["a", "b", "c"] * 200)


def test_an_answer_never_counts_towards_what_is_known_of_its_own_skill_or_item():
    answers = three_item_log()
    flipped = replace(answers, correct=answers.correct ^ (np.arange(600) == 14))
    before, after = (
        Catalogue.of(log).read_out_of_fold(log, np.random.default_rng(1)).features
        for log in (answers, flipped)
    )
    theirs = answers.learner == 4
    assert np.array_equal(before[theirs], after[theirs])
    assert not np.allclose(before[~theirs], after[~theirs])


def test_items_that_are_answered_alike_are_found_to_be_related():
    found = Catalogue.of(three_item_log()).pairs
    assert found.pair_counts.tolist() == [200, 200, 200, 0]
    a_and_b, a_and_c, b_and_c, _ = found.pair_covariances
    assert a_and_b > max(a_and_c, b_and_c) + 0.1


def test_only_the_commonest_pairs_are_kept(monkeypatch):
    monkeypatch.setattr(pairs, "MOST_PAIRS", 1)
    answers = three_item_log()
    found = Catalogue.of(answers.select((answers.item != 0) | (answers.learner < 50))).pairs
    assert (found.pair_keys[0], found.pair_counts.tolist()) == (pairs.KEY_BASE + 2, [200, 0])


def test_the_catalogue_columns_are_those_that_ease_moves():
    answers = replace(three_item_log(), learner=np.arange(600) // 30)
    plain, easy = (features(answers, np.full(600, ease), np.full((600, 3), ease)) for ease in (0.0, 1.0))
    assert plain.shape == (600, FEATURES)
    assert np.flatnonzero((plain != easy).any(axis=0)).tolist() == catalogue_columns()


def test_an_items_ease_grows_with_its_evidence():
    items = ["often right"] * 40 + ["once right"] + ["often wrong"] * 40
    answers = Answers.from_columns(range(81), ["add"] * 81, [True] * 41 + [False] * 40, items)
    ease = dict(zip((*answers.items, "unseen"), difficulty.item_table(answers)[:, 0], strict=True))
    assert ease["often wrong"] < ease["unseen"] == 0 < ease["once right"] < ease["often right"]


@pytest.mark.parametrize("shape", [(4, 12), (12, 4)])
def test_muon_descends_to_a_minimum(shape):
    torch.manual_seed(0)
    target, matrix = torch.randn(shape), torch.zeros(shape)
    muon = Muon([matrix], weight_decay=0)
    for step in range(100):
        matrix.grad = matrix - target
        muon.step(0.2 * (1 - step / 100))
    torch.testing.assert_close(matrix, target, atol=0.1, rtol=0)

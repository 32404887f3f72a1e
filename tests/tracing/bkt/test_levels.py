"""The level promises, on seeded random histories, for every sort of model."""

import random
from itertools import groupby, pairwise, product

import pytest

from tests.tracing.models import NASTY, trained_transformer
from tracing.bkt import DEFAULT_PARAMETERS, Answers, ClassicBKT
from tracing.bkt.levels import RUN, advance, follow
from tracing.bkt.transformer import BKTransformer

MODELS = {
    "defaults": lambda: ClassicBKT({}),
    "nasty": lambda: ClassicBKT(NASTY),
    "pretrained": BKTransformer.pretrained,
    "trained": trained_transformer,
}
RANK = {"low": 0, "mid": 1, "high": 2}


@pytest.fixture(scope="module", params=MODELS)
def histories(request):
    """For each learner and skill, every answer with the track after it. Runs are of any length."""
    chance, rows = random.Random(0), []
    for learner in range(60):
        for _ in range(12):
            skill, skilful = chance.choice(list(NASTY)), chance.choice([0, 0.5, 0.8, 1])
            kinds = chance.choice([[None], [2], [None, 2, 4, 12]])
            rows += [
                (learner, skill, chance.random() < skilful, chance.choice(kinds))
                for _ in range(chance.randint(1, 14))
            ]
    *columns, choices = zip(*rows, strict=True)
    answers = Answers.from_columns(*columns)
    tracks = follow(answers, MODELS[request.param]().trace(answers), choices)
    steps = sorted(zip(rows, tracks, strict=True), key=lambda step: step[0][:2])
    return [[(row[2], track) for row, track in own] for _, own in groupby(steps, lambda step: step[0][:2])]


def test_no_answer_moves_mastery_or_a_level_the_wrong_way(histories):
    for history in histories:
        for (_, before), (correct, after) in pairwise(history):
            lower, higher = (before, after) if correct else (after, before)
            assert lower.p_know <= higher.p_know
            assert lower.is_proven <= higher.is_proven
            assert before.level() == "unknown" or RANK[lower.level()] <= RANK[higher.level()]


@pytest.mark.parametrize(("correct", "level"), [(False, "low"), (True, "high")])
def test_ten_like_answers_decide_the_level_from_anywhere(histories, correct, level):
    ends = [
        history[end - 1][1].level()
        for history in histories
        for end in range(RUN, len(history) + 1)
        if all(answer == correct for answer, _ in history[end - RUN : end])
    ]
    assert len(ends) > 100
    assert set(ends) == {level}


def test_high_has_four_right_of_the_last_five(histories):
    lasts = [
        [correct for correct, _ in history[:end][-5:]]
        for history in histories
        for end, (_, track) in enumerate(history, 1)
        if track.level() == "high"
    ]
    assert {(len(last), sum(last)) for last in lasts} <= {(5, 4), (5, 5)}
    assert len(lasts) > 100


@pytest.mark.parametrize(("choices", "needed"), [(None, 5), (5, 5), (4, 6), (3, 6), (2, 8)])
def test_answers_that_could_be_guessed_prove_less(choices, needed):
    track = advance(None, DEFAULT_PARAMETERS, True, choices)
    while track.level() != "high":
        track = advance(track, DEFAULT_PARAMETERS, True, choices)
    assert track.attempts == needed


def test_a_well_behaved_fit_is_shown_as_the_textbook_has_it():
    for history in product([False, True], repeat=RUN + 1):
        track = None
        for correct in history:
            track = advance(track, DEFAULT_PARAMETERS, correct)
        assert track.p_know == track.p_model == DEFAULT_PARAMETERS.mastery(history)


def test_the_nasty_fits_break_the_promises_by_themselves():
    assert NASTY["sticky"].mastery([False] * RUN) > 0.4
    assert NASTY["sticky"].mastery([False]) > NASTY["sticky"].prior
    assert NASTY["leaky"].mastery([True] * RUN) < 0.85
    assert NASTY["leaky"].mastery([True]) < NASTY["leaky"].prior
    assert NASTY["hasty"].mastery([False, False, True, True, True]) > 0.99

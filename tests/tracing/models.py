"""Models for the level promises to be tried on."""

import random
from functools import cache

from tracing.bkt import Answers, Parameters
from tracing.bkt.transformer import BKTransformer

# Fits such as an earlier release could store.
NASTY = {
    "sticky": Parameters(prior=0.05, learn=0.45, forget=0.001, guess=0.45, slip=0.45),
    "leaky": Parameters(prior=0.99, learn=0.01, forget=0.4, guess=0.45, slip=0.3),
    "hasty": Parameters(prior=0.9, learn=0.3, forget=0.0001, guess=0.01, slip=0.3),
}


@cache
def trained_transformer():
    """It has seen mostly right answers, and so has reason to make light of a mistake."""
    chance = random.Random(0)
    rows = [(n // 15, chance.choice(list(NASTY)), chance.random() < 0.85) for n in range(150)]
    return BKTransformer.fit(Answers.from_columns(*zip(*rows, strict=True)), threads=1)

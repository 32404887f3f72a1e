"""How easy each skill and item is, estimated from training answers alone."""

import numpy as np

from tracing.bkt.interface import NO_ITEM, Answers, Floats, Integers

FOLDS = 10
SWEEPS = 6
# The precision of each effect's normal prior: an item with few answers stays near its skill.
SHRINKAGE = 1.5
ITEM_COLUMNS = 3


def sigmoid(logit: Floats) -> Floats:
    return 1 / (1 + np.exp(-logit))


def skill_ease(answers: Answers) -> Floats:
    """The smoothed log odds of a right answer on each skill, and last on a skill never seen."""
    overall = (answers.correct.sum() + 1) / (len(answers) + 2)
    right = np.bincount(answers.skill, answers.correct, len(answers.skills) + 1) + 5 * overall
    wrong = np.bincount(answers.skill, ~answers.correct, len(answers.skills) + 1) + 5 * (1 - overall)
    return np.log(right / wrong)


def item_table(answers: Answers) -> Floats:
    """A row per item: its ease allowing for who answered it, its plain ease, and the evidence for both.

    Ease is in log odds, relative to the skill. The last row, which NO_ITEM indexes, is all zeros.
    """
    table = np.zeros((len(answers.items) + 1, ITEM_COLUMNS))
    answers = answers.select(answers.item != NO_ITEM)
    if len(answers):
        _, pair = np.unique(answers.learner * len(answers.skills) + answers.skill, return_inverse=True)
        table[:, 0] = _item_effects(answers, [answers.learner, pair])
        table[:, 1] = _item_effects(answers, [])
        table[:, 2] = np.log1p(np.bincount(answers.item, minlength=len(table))) / 4
    return table


def out_of_fold(answers: Answers, random: np.random.Generator) -> Floats:
    """Each answer's row of an item table that was made without its learner.

    A table that had seen the answer would give it away, and training would trust the table too much.
    """
    fold = random.permutation(answers.learner.max() + 1)[answers.learner] % FOLDS
    rows = np.zeros((len(answers), ITEM_COLUMNS))
    for number in range(FOLDS):
        inside = fold == number
        rows[inside] = item_table(answers.select(~inside))[answers.item[inside]]
    return rows


def _item_effects(answers: Answers, controls: list[Integers]) -> Floats:
    """Ridge logistic regression on the item and other groupings, by one Newton step on each in turn."""
    logit = skill_ease(answers)[answers.skill]
    groupings = [*controls, answers.item]
    effects = [*(np.zeros(group.max() + 1) for group in controls), np.zeros(len(answers.items) + 1)]
    for _ in range(SWEEPS):
        for group, effect in zip(groupings, effects, strict=True):
            expected = sigmoid(logit)
            slope = np.bincount(group, answers.correct - expected, len(effect)) - SHRINKAGE * effect
            curvature = np.bincount(group, expected * (1 - expected), len(effect)) + SHRINKAGE
            step = np.clip(slope / curvature, -1, 1)
            effect += step
            logit += step[group]
    return effects[-1]

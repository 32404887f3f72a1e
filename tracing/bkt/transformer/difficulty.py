"""How easy each skill and item is, estimated from training answers alone."""

import numpy as np

from tracing.bkt.interface import NO_ITEM, Answers, Floats, Integers
from tracing.bkt.transformer.inputs import ITEM_COLUMNS, Runs, sigmoid

SWEEPS = 6
# The precision of each effect's normal prior: an item with few answers stays near its skill.
SHRINKAGE = 1.5
RECENT = 10  # The answers that make up a learner's recent form.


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


def item_contexts(answers: Answers, ease: Floats, residual: Floats) -> Floats:
    """A row per item: when it is asked, of whom, and what is asked around it. The last row is all zeros.

    `ease` is that of each answer's item. The factors bring each column to a size near 1.
    """

    def mean(items: Integers, values: Floats, shrinkage: float) -> Floats:
        known, size = items != NO_ITEM, len(answers.items) + 1
        sums = np.bincount(items[known], values[known], size)
        return sums / (np.bincount(items[known], minlength=size) + shrinkage)

    item, by_learner, by_skill = answers.item, Runs(answers.learner), Runs(answers.learner, answers.skill)
    [recent] = by_learner.earlier_sums(residual, (RECENT,))
    form = recent / (np.minimum(by_learner.count(), RECENT) + 3)
    stays = answers.skill == by_learner.previous(answers.skill, first=-1)
    before = by_skill.previous(np.arange(len(answers)), first=-1)
    tracking = residual * form
    return np.column_stack(
        [
            mean(by_skill.previous(item, first=NO_ITEM), ease, 2),  # How easy the next question is,
            mean(np.where(before < 0, NO_ITEM, item), ease[before], 2),  # and the one before.
            mean(by_learner.previous(item, first=NO_ITEM), stays - 0.7, 2),  # Whether its skill goes on.
            mean(item, np.log1p(by_skill.count()) - 1.5, 2),  # How late in its skill it comes.
            10 * mean(item, ability(answers, residual), 3),  # Who is asked it,
            5 * mean(item, form, 3),  # and in what form.
            50
            * mean(
                item, tracking - tracking.sum() / max(len(answers), 1), 40
            ),  # How much form matters to it.
        ]
    )


def ability(answers: Answers, residual: Floats) -> Floats:
    """For each answer, how far its learner does better than expected over all of hers."""
    return (np.bincount(answers.learner, residual) / (np.bincount(answers.learner) + 10))[answers.learner]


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

"""Simulated runs of all-right or all-wrong answers, which train mastery to move as teachers expect.

Real logs have few long runs on most skills, and nothing else would stop the network from calling a skill
half learnt after ten wrong answers.
"""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from tracing.bkt.interface import NO_ITEM, Answers, Floats
from tracing.bkt.transformer.inputs import Batch, Runs

DRILLS = 4000
RUN = 7  # After this many equal results in a row, mastery must be past its threshold.
LONGEST_RUN = 12
LONGEST_LEAD_IN = 16
MASTERED = 0.92
NOT_MASTERED = 0.25


def simulate(answers: Answers, item_rows: Floats, random: np.random.Generator) -> tuple[Answers, Floats]:
    """Each drill is a stretch of a real history, or none, and then a run on any one skill.

    Half of the drills name their items, and those keep their `item_rows`.
    """
    learners, by_skill = Runs(answers.learner), list(answers.rows_by_skill().values())
    drills, outcomes = [], []
    for end in random.integers(len(answers), size=min(DRILLS, len(answers))):
        length = np.clip(random.integers(-LONGEST_LEAD_IN // 2, LONGEST_LEAD_IN), 0, learners.place[end])
        lead_in = learners.order[end - length : end]
        # Half of the runs stay on the skill at hand, where they may have a streak to overturn.
        skill = (
            answers.skill[learners.order[end]] if random.random() < 0.5 else random.integers(len(by_skill))
        )
        run = random.choice(by_skill[skill], random.integers(RUN, LONGEST_RUN) + 1)
        drills.append(np.concatenate([lead_in, run]))
        outcomes.append(np.concatenate([answers.correct[lead_in], np.full(len(run), random.random() < 0.5)]))

    rows = np.concatenate(drills)
    learner = np.repeat(np.arange(len(drills)), [len(drill) for drill in drills])
    named = (random.random(len(drills)) < 0.5)[learner]
    item = np.where(named, answers.item[rows], NO_ITEM)
    correct = np.concatenate(outcomes)
    log = replace(answers, learner=learner, skill=answers.skill[rows], item=item, correct=correct)
    return log, item_rows[rows] * named[:, None]


def shortfall(p_know: Tensor, batch: Batch[Tensor]) -> Tensor:
    """How far, in log odds, mastery is from its mark at the end of each drill."""
    last = (batch.step.roll(-1) == 0)[batch.by_skill]
    right, odds = batch.correct[batch.by_skill][last], p_know[last].logit()
    high, low = torch.tensor([MASTERED, NOT_MASTERED]).logit().tolist()
    return torch.where(right, high - odds, odds - low).relu().mean()

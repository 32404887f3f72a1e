"""Simulated runs and short tests, which train mastery to move as teachers expect.

Real logs have few long runs on most skills, and nothing else would stop the network from calling a skill
half learnt after ten wrong answers, or mastered after three right of five.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from torch import Tensor

from tracing.bkt.interface import NO_ITEM, Answers, Floats
from tracing.bkt.transformer.inputs import Batch, Runs

DRILLS = 4000
FEWEST_DRILLS = 200
LONGEST_LEAD_IN = 16
RUN = (7, 12)  # After this many equal results in a row, mastery must be past its mark.
TEST_SHARE = 0.3
MASTERED = 0.92
UNSURE = 0.72
NOT_MASTERED = 0.25


class Drills(NamedTuple):
    """Each drill is a learner. Her last answer is only there to read mastery from."""

    answers: Answers
    marks: Floats  # For each drill, a floor for that mastery if it is MASTERED, and otherwise a ceiling.


def simulate(answers: Answers, random: np.random.Generator) -> Drills:
    """Each drill is a stretch of a given history, or none, and then a run or a test on any one skill."""
    learners, by_skill = Runs(answers.learner), list(answers.rows_by_skill().values())
    drills, outcomes, marks = [], [], []
    for end in random.integers(len(answers), size=np.clip(len(answers), FEWEST_DRILLS, DRILLS)):
        length = np.clip(random.integers(-LONGEST_LEAD_IN // 2, LONGEST_LEAD_IN), 0, learners.place[end])
        lead_in = learners.order[end - length : end]
        # Half of the runs stay on the skill at hand, where they may have a streak to overturn.
        stays = random.random() < 0.5
        skill = answers.skill[learners.order[end]] if stays else random.integers(len(by_skill))
        if random.random() < TEST_SHARE:
            lead_in = lead_in[answers.skill[lead_in] != skill]
            results, mark = _five_question_test(random)
        else:
            results, mark = _run(random)
        drills.append(np.concatenate([lead_in, random.choice(by_skill[skill], len(results) + 1)]))
        outcomes += [*answers.correct[lead_in], *results, False]
        marks.append(mark)

    rows = np.concatenate(drills)
    learner = np.repeat(np.arange(len(drills)), [len(drill) for drill in drills])
    item = np.where((random.random(len(drills)) < 0.5)[learner], answers.item[rows], NO_ITEM)
    log = replace(answers, learner=learner, skill=answers.skill[rows], item=item, correct=np.array(outcomes))
    return Drills(log, np.array(marks))


def shortfall(p_know: Tensor, batch: Batch[Tensor], marks: Floats) -> Tensor:
    """How far, in log odds, mastery is from its mark at the end of each drill."""
    last = (batch.step.roll(-1) == 0)[batch.by_skill]
    excess = p_know[last].logit() - p_know.new_tensor(marks).logit()
    return (excess * p_know.new_tensor(np.where(marks == MASTERED, -1, 1))).relu().mean()


def _run(random: np.random.Generator) -> tuple[list[bool], float]:
    length = random.integers(*RUN)
    return ([True] * length, MASTERED) if random.random() < 0.5 else ([False] * length, NOT_MASTERED)


def _five_question_test(random: np.random.Generator) -> tuple[list[bool], float]:
    if random.random() < 0.3:
        return [True] * 5, MASTERED
    return (random.permutation(5) < 3).tolist(), UNSURE

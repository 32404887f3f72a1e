"""Spotting logs that repeat one answer for each skill of its question.

A model that reads across skills copies the result from the row before, and scores far better than it is.
"""

import numpy as np
from numpy.typing import NDArray

from tracing.bkt.interface import NO_ITEM, Answers, Integers

# From this share of the rows, repeats are worth a warning.
REPEATS_THAT_MATTER = 0.02
# Two skills move in lockstep when chance would have set their results apart this often,
ENOUGH_CHANCES = 10
# and they differ in no more than this share of those cases.
STRAY_SHARE = 0.1


def repeated_share(answers: Answers) -> float:
    """The share of rows that seem to repeat another row's answer under a different skill.

    Each row is compared with the learner's previous one on the same item, or their previous one if items
    are not known. An equal result is a repeat if the two skills move in lockstep, or if the row directly
    follows the other and names its item.
    """
    if not len(answers):
        return 0.0
    position = np.argsort(np.argsort(answers.learner, kind="stable"))
    order = np.lexsort((answers.item, answers.learner))
    earlier, later = order[:-1], order[1:]
    comparable = (
        (answers.learner[earlier] == answers.learner[later])
        & (answers.item[earlier] == answers.item[later])
        & (answers.skill[earlier] != answers.skill[later])
    )
    earlier, later = earlier[comparable], later[comparable]
    first, second = answers.correct[earlier], answers.correct[later]
    skills = answers.skill[earlier] * len(answers.skills) + answers.skill[later]
    same_question = (answers.item[later] != NO_ITEM) & (position[later] == position[earlier] + 1)
    repeats = (first == second) & (same_question | _in_lockstep(skills, first, second))
    return int(repeats.sum()) / len(answers)


def _in_lockstep(skills: Integers, first: NDArray[np.bool_], second: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Measured against chance, because two easy skills agree nearly always without any repeat."""
    _, pair, size = np.unique(skills, return_inverse=True, return_counts=True)
    p, q = np.bincount(pair, first) / size, np.bincount(pair, second) / size
    by_chance = size * (p * (1 - q) + q * (1 - p))
    differences = np.bincount(pair, first != second)
    return ((by_chance >= ENOUGH_CHANCES) & (differences <= STRAY_SHARE * by_chance))[pair]

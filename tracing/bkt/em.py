"""The compiled core of classic BKT: expectation maximisation over a tree of answer histories.

Histories that begin alike share their nodes, so identical sequences, and identical openings, cost
one pass however many learners gave them. Parameters travel as arrays in the order of `Parameters`.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from tracing.bkt.interface import Floats, Integers

LOWEST = 1e-4
HIGHEST = (0.99, 0.499, 0.499, 0.499, 0.499)
TOLERANCE = 1e-4

compiled = njit(cache=True, nogil=True, error_model="numpy")


class Tree(NamedTuple):
    """Node 0 is the empty history. Every other node is its parent's history plus one answer."""

    parent: Integers
    correct: NDArray[np.bool_]
    learners: Floats  # How many histories pass through the node.


@compiled
def grow_tree(learner: Integers, correct: NDArray[np.bool_]) -> Tree:
    children = np.zeros((len(correct) + 1, 2), np.int64)
    visits = np.zeros(len(correct) + 1)
    size, node = 1, 0
    for row in range(len(correct)):
        if row and learner[row] != learner[row - 1]:
            node = 0
        branch = 1 if correct[row] else 0
        if children[node, branch] == 0:
            children[node, branch] = size
            size += 1
        node = children[node, branch]
        visits[node] += 1

    # Numbered breadth first, the tree is the same whatever order the learners came in, and
    # neighbouring nodes do not wait for each other in the processor.
    tree = Tree(np.zeros(size, np.int64), np.zeros(size, np.bool_), np.zeros(size))
    queue, queued = np.zeros(size, np.int64), 1
    for node in range(size):
        for branch in range(2):
            child = children[queue[node], branch]
            if child:
                queue[queued] = child
                tree.parent[queued] = node
                tree.correct[queued] = branch == 1
                tree.learners[queued] = visits[child]
                queued += 1
    return tree


@compiled
def _filter(tree: Tree, parameters: Floats, before: Floats, after: Floats) -> None:
    """Fill in P(known) at each node, before and after the evidence of its answer."""
    prior, learn, forget, guess, slip = parameters
    for node in range(1, len(before)):
        parent = tree.parent[node]
        before[node] = learn + after[parent] * (1 - forget - learn) if parent else prior
        known = before[node] * (1 - slip if tree.correct[node] else slip)
        unknown = (1 - before[node]) * (guess if tree.correct[node] else 1 - guess)
        after[node] = known / (known + unknown)


@compiled
def _expected_counts(tree: Tree, parameters: Floats, before: Floats, after: Floats) -> tuple[Floats, Floats]:
    """For each parameter, how often its event is expected to have happened, and out of how many chances."""
    learn, forget = parameters[1], parameters[2]
    began_known = began = learned = could_learn = forgot = could_forget = 0.0
    guessed = could_guess = slipped = could_slip = 0.0
    hindsight = np.zeros(len(before))  # What later answers add to a node's expected knowers.
    for node in range(len(before) - 1, 0, -1):
        parent, learners = tree.parent[node], tree.learners[node]
        known = learners * after[node] + hindsight[node]
        unknown = learners - known
        could_guess += unknown
        could_slip += known
        guessed += unknown * tree.correct[node]
        slipped += known * (1 - tree.correct[node])
        if parent == 0:
            began_known += known
            began += learners
            continue
        gained = known * (1 - after[parent]) * learn / before[node]
        lost = unknown * after[parent] * forget / (1 - before[node])
        knew = known - gained + lost
        hindsight[parent] += knew - learners * after[parent]
        learned += gained
        could_learn += learners - knew
        forgot += lost
        could_forget += knew
    return (
        np.array((began_known, learned, forgot, guessed, slipped)),
        np.array((began, could_learn, could_forget, could_guess, could_slip)),
    )


@compiled
def climb(tree: Tree, parameters: Floats, centre: Floats, weight: Floats, steps: int) -> float:
    """Improve `parameters` in place and return their log posterior.

    Each parameter's prior is worth `weight` imagined observations at its `centre`.
    """
    before, after = np.zeros(len(tree.parent)), np.zeros(len(tree.parent))
    for _ in range(steps):
        _filter(tree, parameters, before, after)
        events, chances = _expected_counts(tree, parameters, before, after)
        change = 0.0
        for i in range(5):
            estimate = (events[i] + weight[i] * centre[i]) / (chances[i] + weight[i])
            estimate = min(max(estimate, LOWEST), HIGHEST[i])
            change = max(change, abs(estimate - parameters[i]))
            parameters[i] = estimate
        if change < TOLERANCE:
            break

    _filter(tree, parameters, before, after)
    guess, slip = parameters[3], parameters[4]
    score = 0.0
    for node in range(1, len(before)):
        p_correct = guess + before[node] * (1 - slip - guess)
        score += tree.learners[node] * np.log(p_correct if tree.correct[node] else 1 - p_correct)
    for i in range(5):
        score += weight[i] * (centre[i] * np.log(parameters[i]) + (1 - centre[i]) * np.log(1 - parameters[i]))
    return score

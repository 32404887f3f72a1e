"""The compiled core of classic BKT: accelerated expectation maximisation over a tree of answer histories.

Histories that begin alike share their nodes, so identical openings cost one pass however many learners
gave them. A skill's parameters travel as one array of `rates`: the prior, then learn and forget for each
resource, then guess and slip for each item. With one of each, that is the order of `Parameters`.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from tracing.bkt.interface import Floats, Integers
from tracing.bkt.parameters import HIGH, LOW, NEARLY_SURE, RUN, TINY

# The promises are kept with this much to spare, in log odds, so that rounding cannot break them.
SPARE = 1e-3
PROMISES = 4
# Unsigned indexes are quicker, since they cannot count from the end.
ONE = np.uint32(1)

compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})
Indexes = NDArray[np.uint32]


class Tree(NamedTuple):
    """Node 0 is the empty history. Every other node is its parent's history plus one answer."""

    parent: Indexes
    correct: NDArray[np.uint8]
    learners: Floats  # How many histories pass through the node,
    endings: Floats  # and how many end there.
    # Where the rates hold the chance of learning on the way to the node. Nobody knows the skill at node 0,
    # so for a first answer that chance is the prior.
    learn_at: Indexes
    guess_at: Indexes


class Rules(NamedTuple):
    """Each rate counts `weight` imagined observations at its `centre`. Equal bounds fix it."""

    centre: Floats
    weight: Floats
    lowest: Floats
    highest: Floats
    keep_promises: bool  # Only for five rates.


@compiled
def shared_tree(learner: Integers, correct: NDArray[np.bool_]) -> Tree:
    """The tree for five rates, from answers that come learner by learner."""
    children = np.zeros((len(correct) + 1, 2), np.uint32)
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
    parent, learn_at, guess_at = (
        np.zeros(size, np.uint32),
        np.zeros(size, np.uint32),
        np.zeros(size, np.uint32),
    )
    tree = Tree(parent, np.zeros(size, np.uint8), np.zeros(size), np.zeros(size), learn_at, guess_at)
    queue, queued = np.zeros(size, np.uint32), 1
    for node in range(size):
        for branch in range(2):
            child = children[queue[node], branch]
            if child:
                queue[queued], parent[queued], tree.correct[queued] = child, node, branch
                learn_at[queued], guess_at[queued] = min(node, 1), 3
                tree.learners[queued] = tree.endings[queued] = visits[child]
                tree.endings[node] -= visits[child]
                queued += 1
    return tree


def separate_tree(
    learner: Integers, correct: NDArray[np.bool_], learn_at: Integers, guess_at: Integers
) -> Tree:
    """A branch for each learner, for answers with their own rates. `learn_at` acts after its answer."""
    first = np.diff(learner, prepend=-1) != 0

    def nodes(values: NDArray, dtype: type) -> NDArray:
        return np.append(0, values).astype(dtype)

    return Tree(
        parent=nodes(np.where(first, 0, np.arange(len(first))), np.uint32),
        correct=nodes(correct, np.uint8),
        learners=nodes(np.ones(len(first)), np.float64),
        endings=nodes(np.roll(first, -1), np.float64),
        learn_at=nodes(np.where(first, 0, np.roll(learn_at, 1)), np.uint32),
        guess_at=nodes(guess_at, np.uint32),
    )


@compiled
def _forward(tree: Tree, rates: Floats, work: Floats) -> Floats:
    """Fill in `work`, and return each rate's chance of not happening and of happening.

    A node's row holds P(known) and P(unknown) after its answer, 1 / P(that answer), and then, for `_backward`
    to add to, how well being known and being unknown explain the later answers.
    """
    parents, correct, _, endings, learn_at, guess_at = tree
    chance = np.empty((len(rates), 2))
    for i in range(len(rates)):
        chance[i, 0], chance[i, 1] = 1 - rates[i], rates[i]
    work[0, 0], work[0, 1] = 0.0, 1.0
    for node in range(1, len(parents)):
        parent, learn, guess, right = parents[node], learn_at[node], guess_at[node], correct[node]
        knew, did_not = work[parent, 0], work[parent, 1]
        known = knew * chance[learn + ONE, 0] + did_not * chance[learn, 1] + TINY
        unknown = knew * chance[learn + ONE, 1] + did_not * chance[learn, 0] + TINY
        known *= chance[guess + ONE, right ^ ONE]
        unknown *= chance[guess, right]
        scale = 1 / (known + unknown)
        work[node, 0], work[node, 1], work[node, 2] = known * scale, unknown * scale, scale
        work[node, 3] = work[node, 4] = endings[node]
    return chance


@compiled
def _backward(tree: Tree, chance: Floats, work: Floats) -> Floats:
    """How often each rate's event is expected not to have happened, and to have happened."""
    parents, correct, _, _, learn_at, guess_at = tree
    counts = np.zeros(chance.shape)
    for node in range(len(parents) - 1, 0, -1):
        parent, learn, guess, right = parents[node], learn_at[node], guess_at[node], correct[node]
        if_known = work[node, 3] * work[node, 2] * chance[guess + ONE, right ^ ONE]
        if_unknown = work[node, 4] * work[node, 2] * chance[guess, right]
        kept, lost = if_known * chance[learn + ONE, 0], if_unknown * chance[learn + ONE, 1]
        missed, gained = if_unknown * chance[learn, 0], if_known * chance[learn, 1]
        knew, did_not = work[parent, 0], work[parent, 1]
        work[parent, 3] += kept + lost
        work[parent, 4] += missed + gained
        counts[learn, 0] += did_not * missed
        counts[learn, 1] += did_not * gained
        counts[learn + ONE, 0] += knew * kept
        counts[learn + ONE, 1] += knew * lost
        counts[guess, right] += did_not * missed + knew * lost
        counts[guess + ONE, right ^ ONE] += did_not * gained + knew * kept
    return counts


@compiled
def _log_posterior(tree: Tree, rates: Floats, rules: Rules, work: Floats) -> float:
    """Of the rates that `_forward` last saw."""
    score, product = 0.0, 1.0
    for node in range(1, len(tree.learners)):
        if tree.learners[node] == 1 and product < 1e100:
            product *= work[node, 2]  # Most nodes have one learner, and can share a logarithm.
        elif tree.learners[node] == 1:
            score, product = score - np.log(product), work[node, 2]
        else:
            score -= tree.learners[node] * np.log(work[node, 2])
    for i in range(len(rates)):
        if rules.lowest[i] < rules.highest[i]:
            centre = rules.centre[i]
            score += rules.weight[i] * (centre * np.log(rates[i]) + (1 - centre) * np.log(1 - rates[i]))
    return score - np.log(product)


@compiled
def _odds_after(rates: Floats, known: float, right: bool, answers: int) -> float:
    learn, forget, guess, slip = rates[1], rates[2], rates[3], rates[4]
    if_known, if_unknown = (1 - slip, guess) if right else (slip, 1 - guess)
    if_known, if_unknown = max(if_known, 1e-9), max(if_unknown, 1e-9)  # A fixed 0 would give infinite odds.
    known, unknown = known + TINY, 1 - known + TINY
    for _ in range(answers):
        known, unknown = known * if_known, unknown * if_unknown
        known, unknown = known * (1 - forget) + unknown * learn, known * forget + unknown * (1 - learn)
    return known / unknown


@compiled
def _measure_slack(rates: Floats, slack: Floats) -> bool:
    """How far each of `Parameters.keeps_promises`' conditions is from breaking, and whether all hold."""
    prior, top = rates[0], 1.0 if rates[2] else NEARLY_SURE
    slack[0] = np.log(LOW / (1 - LOW) / _odds_after(rates, top, False, RUN)) - SPARE
    slack[1] = np.log(_odds_after(rates, 0.0, True, RUN) * (1 - HIGH) / HIGH) - SPARE
    slack[2] = np.log(prior / (1 - prior) / _odds_after(rates, prior, False, 1)) - SPARE
    slack[3] = np.log(_odds_after(rates, prior, True, 1) * (1 - prior) / prior) - SPARE
    return min(slack[0], slack[1], slack[2], slack[3]) > -SPARE / 10


@compiled
def _shifted(rate: float, log_odds: float) -> float:
    raised = rate * np.exp(log_odds)
    return raised / (raised + 1 - rate)


@compiled
def _maximise_within_promises(rates: Floats, counts: Floats, rules: Rules) -> None:
    """Move `rates` to the likeliest that keep the promises, by sequential quadratic programming.

    Each round takes a Newton step in log odds. A price on each promise, found by coordinate ascent, bends
    the step so that it keeps them to first order.
    """
    slack, nudged, price = np.zeros(PROMISES), np.zeros(PROMISES), np.zeros(PROMISES)
    slope, table = np.zeros((5, PROMISES)), np.zeros((5, 5))
    give, step, least, most, previous = table[0], table[1], table[2], table[3], table[4]
    pace = 1.0
    for _ in range(40):
        _measure_slack(rates, slack)
        for i in range(5):
            rate, lowest, highest = rates[i], rules.lowest[i], rules.highest[i]
            if lowest == highest:
                continue
            rates[i] = rate + 1e-6 * rate * (1 - rate)
            _measure_slack(rates, nudged)
            rates[i] = rate
            chances = counts[i, 0] + counts[i, 1] + 1e-6
            give[i] = 1 / max(chances * rate * (1 - rate), abs(counts[i, 1] - chances * rate))
            step[i] = give[i] * (counts[i, 1] - chances * rate)
            for promise in range(PROMISES):
                slope[i, promise] = (nudged[promise] - slack[promise]) / 1e-6
                step[i] += give[i] * slope[i, promise] * price[promise]
            least[i] = np.log(lowest / (1 - lowest) * (1 - rate) / rate)
            most[i] = np.log(highest / (1 - highest) * (1 - rate) / rate)

        for _ in range(100):
            unsettled = 0.0
            for promise in range(PROMISES):
                left, response = slack[promise], 1e-12
                for i in range(5):
                    left += slope[i, promise] * min(max(step[i], least[i]), most[i])
                    response += slope[i, promise] ** 2 * give[i]
                rise = max(-left / response, -price[promise])
                price[promise] += rise
                unsettled = max(unsettled, abs(rise) * response)
                for i in range(5):
                    step[i] += give[i] * slope[i, promise] * rise
            if unsettled < 1e-6:
                break

        longest = onward = 0.0
        for i in range(5):
            step[i] = min(max(step[i], least[i]), most[i])
            longest, onward = max(longest, abs(step[i])), onward + step[i] * previous[i]
            previous[i] = step[i]
        pace = pace / 2 if onward < 0 and longest > 0.02 else min(1.0, pace * 1.5)  # Damp a zigzag.
        for i in range(5):
            rate = _shifted(rates[i], step[i] * pace / max(longest, 1.0))
            rates[i] = min(max(rate, rules.lowest[i]), rules.highest[i])
        if longest < 3e-3 and _measure_slack(rates, slack):
            return


@compiled
def _maximise(rates: Floats, counts: Floats, rules: Rules, better: Floats) -> None:
    """Fill in `better`, the rates that best explain the counts."""
    for i in range(len(rates)):
        counts[i, 0] += rules.weight[i] * (1 - rules.centre[i])
        counts[i, 1] += rules.weight[i] * rules.centre[i]
        chances = counts[i, 0] + counts[i, 1]
        estimate = counts[i, 1] / chances if chances > 1e-12 else rates[i]
        better[i] = min(max(estimate, rules.lowest[i]), rules.highest[i])
    if rules.keep_promises and not _measure_slack(better, np.empty(PROMISES)):
        for i in range(5):
            better[i] = rates[i]
        _maximise_within_promises(better, counts, rules)


@compiled
def climb(tree: Tree, rates: Floats, rules: Rules, rounds: int, tolerance: float) -> float:
    """Improve `rates` in place until a round gains less than `tolerance`, and return their log posterior.

    A round takes two EM steps, leaps along the curve through them, and takes a third (SQUAREM, by
    Varadhan and Roland). A leap that loses ground is taken back.
    """
    work = np.zeros((len(tree.parent), 5))
    first, second, leap = rates.copy(), rates.copy(), rates.copy()
    score, reach = -np.inf, 4.0
    for done in range(rounds + 1):
        chance = _forward(tree, rates, work)
        before, score = score, _log_posterior(tree, rates, rules, work)
        if score < before:
            reach = max(1.0, reach / 8)
            for i in range(len(rates)):
                rates[i] = second[i]
            chance = _forward(tree, rates, work)
            score = _log_posterior(tree, rates, rules, work)
            if score <= before:
                break
        elif score - before < tolerance:
            break
        if done == rounds:
            break
        if done == 0 and rules.keep_promises and not _measure_slack(rates, np.empty(PROMISES)):
            score = -np.inf  # A start that breaks a promise sets no standard.

        _maximise(rates, _backward(tree, chance, work), rules, first)
        _maximise(first, _backward(tree, _forward(tree, first, work), work), rules, second)
        speed = bend = TINY
        for i in range(len(rates)):
            speed += (first[i] - rates[i]) ** 2
            bend += (second[i] - 2 * first[i] + rates[i]) ** 2
        length = min(max(np.sqrt(speed / bend), 1.0), reach)
        if length == reach:
            reach *= 4
        for i in range(len(rates)):
            rate = rates[i] + 2 * length * (first[i] - rates[i])
            rate += length**2 * (second[i] - 2 * first[i] + rates[i])
            # EM is slow to come back from 0 or 1, so a leap goes only part of the way there.
            rate = min(max(rate, second[i] / 4), 1 - (1 - second[i]) / 4)
            leap[i] = min(max(rate, rules.lowest[i]), rules.highest[i])
        _maximise(leap, _backward(tree, _forward(tree, leap, work), work), rules, rates)
    return score

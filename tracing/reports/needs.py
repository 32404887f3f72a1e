"""Who needs help, on what, and who could be taught together."""

from collections import defaultdict
from collections.abc import Callable
from math import ceil
from typing import NamedTuple

from classroom.models import Learner
from tracing.reports.layers import Layers
from tracing.reports.selectors import ClassMastery, Node, Standing

SMALLEST_GROUP = 2
LARGEST_GROUP = 5


class Cause(NamedTuple):
    """A low concept with no low prerequisite, and the low concepts that build on it."""

    standing: Standing
    holds_back: list[Standing]


class Need(NamedTuple):
    learner: Learner
    low: list[Standing]
    causes: list[Cause]


class Group(NamedTuple):
    concept: Node
    learners: list[Learner]


def causes_among(low: list[Standing], layers: Layers) -> list[Cause]:
    """The root causes, starting with the one that holds back the most concepts."""
    low_bits = sum(1 << layers.position[standing.concept.pk] for standing in low)
    causes = [
        Cause(root, [later for later in low if layers.comes_before(root.concept.pk, later.concept.pk)])
        for root in low
        if not layers.upstream[root.concept.pk] & low_bits
    ]
    return sorted(causes, key=lambda cause: (-len(cause.holds_back), cause.standing.p_know))


def needs_of(learners: list[Learner], mastery: ClassMastery) -> list[Need]:
    """Learners with the most low concepts come first."""
    low = mastery.low_standings()
    needs = [
        Need(learner, low[learner.pk], causes_among(low[learner.pk], mastery.graph.layers))
        for learner in learners
        if learner.pk in low
    ]
    return sorted(needs, key=lambda need: (-len(need.low), need.causes[0].standing.p_know))


def suggest_groups(needs: list[Need], layers: Layers) -> list[Group]:
    """Group by root cause, then by any low concept. Whoever is left joins a fitting group that has room."""
    waiting = {need.learner.pk: need for need in needs}
    groups = _gather(waiting, layers, lambda need: [cause.standing for cause in need.causes])
    groups += _gather(waiting, layers, lambda need: need.low)
    for need in waiting.values():
        low = {standing.concept for standing in need.low}
        fitting = (group for group in groups if group.concept in low and len(group.learners) < LARGEST_GROUP)
        if group := next(fitting, None):
            group.learners.append(need.learner)
    return groups


def _gather(
    waiting: dict[int, Need], layers: Layers, weak_spots: Callable[[Need], list[Standing]]
) -> list[Group]:
    """Take learners out of `waiting`, the most widely shared concept first, and the earlier of equals."""
    sharing: dict[Node, dict[int, float]] = defaultdict(dict)
    for learner, need in waiting.items():
        for standing in weak_spots(need):
            sharing[standing.concept][learner] = standing.p_know
    groups = []
    while sharing:
        concept = max(sharing, key=lambda concept: (len(sharing[concept]), -layers.position[concept.pk]))
        p_know = sharing.pop(concept)
        if len(p_know) < SMALLEST_GROUP:
            break
        members = [waiting.pop(learner) for learner in sorted(p_know, key=p_know.__getitem__)]
        for need in members:
            for standing in weak_spots(need):
                sharing.get(standing.concept, {}).pop(need.learner.pk, None)
        groups += [Group(concept, part) for part in _split_evenly([need.learner for need in members])]
    return groups


def _split_evenly(learners: list[Learner]) -> list[list[Learner]]:
    total, count = len(learners), ceil(len(learners) / LARGEST_GROUP)
    return [learners[total * part // count : total * (part + 1) // count] for part in range(count)]

"""Who needs help, on what, and who could be taught together."""

from collections import defaultdict
from math import ceil
from typing import NamedTuple

from classroom.models import Learner
from tracing.models import Level
from tracing.next_steps.rule import Check, Rule
from tracing.reports.layers import Layers
from tracing.reports.selectors import ClassMastery, Graph, Node, Standing

SMALLEST_GROUP = 2
LARGEST_GROUP = 5


class Cause(NamedTuple):
    """Where the rule for what comes next starts a learner, and the low concepts that led it there."""

    concept: Node
    standing: Standing | None  # None unless she is low on it.
    holds_back: list[Standing]
    needs_check: bool  # She has not failed it, and a question or two will tell.


class Need(NamedTuple):
    learner: Learner
    low: list[Standing]
    causes: list[Cause]


class Group(NamedTuple):
    concept: Node
    learners: list[Learner]
    leads_to: list[Node]
    needs_check: bool


def causes_among(low: list[Standing], graph: Graph, rule: Rule) -> list[Cause]:
    """The one that holds back the most concepts comes first."""
    led_from: dict[int, list[Standing]] = defaultdict(list)
    for standing in sorted(low, key=lambda standing: standing.p_know):
        led_from[rule.start_for(standing.concept.pk)].append(standing)
    causes = [
        Cause(
            concept=graph.concepts[start],
            standing=next((row for row in rows if row.concept.pk == start), None),
            holds_back=[row for row in rows if row.concept.pk != start],
            needs_check=rule.check(start) != Check.FAILED and rule.record.level(start) != Level.LOW,
        )
        for start, rows in led_from.items()
    ]
    return sorted(causes, key=lambda cause: -len(cause.holds_back))


def needs_of(learners: list[Learner], mastery: ClassMastery) -> list[Need]:
    """Learners with the most low concepts come first."""
    low = mastery.low_standings()
    rules = mastery.rules(list(low))
    needs = [
        Need(learner, low[learner.pk], causes_among(low[learner.pk], mastery.graph, rules[learner.pk]))
        for learner in learners
        if learner.pk in low
    ]
    return sorted(needs, key=lambda need: (-len(need.low), min(row.p_know for row in need.low)))


def suggest_groups(needs: list[Need], layers: Layers) -> list[Group]:
    """Group those who start at the same concept: the most widely shared first, and the earlier of equals."""
    sharing: dict[Node, dict[Learner, Cause]] = defaultdict(dict)
    for need in needs:
        for cause in need.causes:
            sharing[cause.concept][need.learner] = cause
    groups = []
    while sharing:
        concept = max(sharing, key=lambda concept: (len(sharing[concept]), -layers.position[concept.pk]))
        causes = sharing.pop(concept)
        if len(causes) < SMALLEST_GROUP:
            break
        sharing = {
            other: {learner: own[learner] for learner in own if learner not in causes}
            for other, own in sharing.items()
        }
        for members in _split_evenly(sorted(causes, key=lambda learner: causes[learner].needs_check)):
            later = dict.fromkeys(row.concept for each in members for row in causes[each].holds_back)
            groups.append(
                Group(concept, members, [*later], all(causes[each].needs_check for each in members))
            )
    return groups


def _split_evenly(learners: list[Learner]) -> list[list[Learner]]:
    total, count = len(learners), ceil(len(learners) / LARGEST_GROUP)
    return [learners[total * part // count : total * (part + 1) // count] for part in range(count)]

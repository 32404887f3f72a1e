"""What to study next, by the rule that practice follows. The level picks the query; no model takes part."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

from agents.feedback.evidence import Estimate, Evidence
from agents.models import Query
from classroom.models import Learner
from knowledge import graph
from knowledge.graph import Found
from tracing.models import Level
from tracing.next_steps.rule import Check, Rule
from tracing.next_steps.selectors import record_of

URGENCY: list[str] = [Level.LOW, Level.MID, Level.HIGH, Level.UNKNOWN]


class Recommender:
    """For one learner, whose levels are given by concept. Use it inside a `graph.session()`."""

    def __init__(self, levels: Mapping[int, str], learner: Learner) -> None:
        self._record = record_of(learner, levels)
        before = cache(lambda pk: [found.node.pk for found in graph.get_prerequisites(pk)])
        self._rule = Rule(before, self._record)
        self._unmet = cache(self._rule.unmet)

    def evidence_for(self, estimate: Estimate) -> Evidence:
        pk = estimate.concept.pk
        is_used_up = pk in self._record.used_up
        match level := self._record.level(pk):
            case Level.LOW:
                query, (found, to_study) = Query.PREREQUISITES, self._foundations(pk)
            case Level.MID:
                query, found, to_study = Query.CURRENT, graph.get_current_concept(pk), []
            case Level.HIGH:
                query, (found, to_study) = Query.ADVANCED, self._next_concepts(pk)
            case _:
                return Evidence(estimate, level, query="", found=(), to_study=(), is_used_up=is_used_up)
        levels = {each.node.pk: self._record.level(each.node.pk) for each in found}
        nodes = tuple(each.node for each in to_study)
        return Evidence(estimate, level, query, tuple(found), nodes, levels, is_used_up)

    def _foundations(self, pk: int) -> tuple[list[Found], list[Found]]:
        """The direct prerequisites, led by the one to study. A failed one's own advice leads further back."""
        step = self._rule.step_back(pk)
        found = sorted(graph.get_prerequisites(pk), key=lambda each: (each.node.pk != step, -each.node.pk))
        return found, [each for each in found if each.node.pk == step]

    def _next_concepts(self, pk: int) -> tuple[list[Found], list[Found]]:
        """The concepts that build on this one (first those the learner is ready for), and those to offer."""
        is_done, unmet = self._record.is_done, self._unmet
        found = sorted(
            graph.get_advanced_concepts(pk),
            key=lambda each: (is_done(each.node.pk), self._obstacles(each), each.node.pk),
        )
        left = [each for each in found if not (is_done(each.node.pk) or Check.FAILED in unmet(each.node.pk))]
        return found, [each for each in left if not unmet(each.node.pk)] or left

    def _obstacles(self, found: Found) -> tuple[bool, int]:
        unmet = self._unmet(found.node.pk)
        return Check.FAILED in unmet, len(unmet)


def most_useful_first(evidence: list[Evidence]) -> list[Evidence]:
    """Weak concepts first, led by those that have no weak prerequisite and that block the most others."""
    low = {each.concept.pk: each for each in evidence if each.level == Level.LOW}
    waits_on = {
        pk: {node.pk for found in each.found for node in found.path[1:]} & low.keys()
        for pk, each in low.items()
    }
    holds_up = Counter(pk for prerequisites in waits_on.values() for pk in prerequisites)

    def rank(each: Evidence) -> tuple[int, bool, int, bool, float, str]:
        pk = each.concept.pk
        leads_nowhere = each.level == Level.HIGH and not each.to_study
        return (
            URGENCY.index(each.level),
            bool(waits_on.get(pk)),
            -holds_up[pk],
            leads_nowhere,
            each.estimate.p_know,
            each.concept.code,
        )

    return sorted(evidence, key=rank)

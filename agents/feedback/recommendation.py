"""What to study next. The level alone picks the query; no model takes part."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, cached_property

from agents.feedback.evidence import Estimate, Evidence
from agents.models import Query
from knowledge import graph
from knowledge.graph import Found
from tracing.models import Level

URGENCY: list[str] = [Level.LOW, Level.MID, Level.HIGH, Level.UNKNOWN]
_WEAK = {Level.LOW, Level.MID}


class Recommender:
    """For one learner, whose levels are given by concept. Use it inside a `graph.session()`."""

    def __init__(self, levels: Mapping[int, str]) -> None:
        self._levels = levels
        self._directly_before = cache(lambda pk: [found.node.pk for found in graph.get_prerequisites(pk)])

    def evidence_for(self, estimate: Estimate) -> Evidence:
        pk = estimate.concept.pk
        match level := self._levels[pk]:
            case Level.LOW:
                query, (found, to_study) = Query.PREREQUISITES, self._foundations(pk)
            case Level.MID:
                query, found, to_study = Query.CURRENT, graph.get_current_concept(pk), []
            case Level.HIGH:
                query, (found, to_study) = Query.ADVANCED, self._next_concepts(pk)
            case _:
                return Evidence(estimate, level, query="", found=(), to_study=())
        levels = {each.node.pk: self._level_of(each) for each in found}
        return Evidence(estimate, level, query, tuple(found), tuple(each.node for each in to_study), levels)

    def _foundations(self, pk: int) -> tuple[list[Found], list[Found]]:
        """The prerequisites to list (deepest weak, deepest untested, direct), and those to recommend."""
        ancestors = graph.get_prerequisites(pk, depth=None)
        weak = {each.node.pk for each in ancestors if self._level_of(each) in _WEAK}
        untested = {each.node.pk for each in ancestors if self._level_of(each) == Level.UNKNOWN}
        untested -= self._implied_by_mastery
        gaps = weak | untested
        deepest_weak = {gap for gap in weak if weak.isdisjoint(self._behind([gap]) - {gap})}
        deepest_untested = {gap for gap in untested if gaps.isdisjoint(self._directly_before(gap))}
        # In a cycle no gap is the deepest, so all are offered, the farthest first.
        offered = deepest_weak or weak or deepest_untested or untested
        listed = offered | deepest_untested
        deepest = sorted(
            (each for each in ancestors if each.node.pk in listed),
            key=lambda each: (self._urgency(each), -len(each.path)),
        )
        direct = [each for each in ancestors if len(each.path) == 2 and each.node.pk not in listed]
        return deepest + direct, [each for each in deepest if each.node.pk in offered]

    @cached_property
    def _implied_by_mastery(self) -> set[int]:
        """Prerequisites of mastered concepts, which need no testing."""
        return self._behind(filter(self._is_mastered, self._levels))

    def _behind(self, pks: Iterable[int]) -> set[int]:
        behind: set[int] = set()
        unexplored = list(pks)
        while unexplored:
            for before in self._directly_before(unexplored.pop()):
                if before not in behind:
                    behind.add(before)
                    unexplored.append(before)
        return behind

    def _next_concepts(self, pk: int) -> tuple[list[Found], list[Found]]:
        """The concepts that build on this one (first those the learner is ready for), and those to offer."""
        found = sorted(
            graph.get_advanced_concepts(pk),
            key=lambda each: (self._is_mastered(each.node.pk), self._unmet(each), self._urgency(each)),
        )
        unmastered = [each for each in found if not self._is_mastered(each.node.pk)]
        return found, [each for each in unmastered if not self._unmet(each)] or unmastered

    def _unmet(self, found: Found) -> int:
        return sum(not self._is_mastered(pk) for pk in self._directly_before(found.node.pk))

    def _is_mastered(self, pk: int) -> bool:
        return self._levels.get(pk) == Level.HIGH

    def _level_of(self, found: Found) -> str:
        return self._levels.get(found.node.pk, Level.UNKNOWN)

    def _urgency(self, found: Found) -> int:
        return URGENCY.index(self._level_of(found))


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

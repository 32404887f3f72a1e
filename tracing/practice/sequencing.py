"""Which concept a learner practises next. No Django, so that the simulation runs the very same code."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

# A concept that has filled this much of the latest exercises is set aside, so that nobody is stuck on it.
RECENT = 8
TOO_MANY = 6
# A few lucky answers can look like mastery, so a mastered goal comes back after this many other exercises.
REVISE_AFTER = 3


@dataclass(frozen=True)
class Standing:
    """What is known of one learner. A concept that is neither mastered nor weak is undecided."""

    mastered: Collection[int] = ()
    weak: Collection[int] = ()
    p_know: Mapping[int, float] = field(default_factory=dict)
    recent: Sequence[int] = ()  # Newest first.


class Sequencer:
    def __init__(self, concepts: Sequence[int], edges: Iterable[tuple[int, int]]) -> None:
        """`concepts` are those with questions, in teaching order; `edges` are (prerequisite, concept)."""
        self._place = {concept: place for place, concept in enumerate(concepts)}
        self._direct: dict[int, list[int]] = {}
        for prerequisite, concept in edges:
            self._direct.setdefault(concept, []).append(prerequisite)

    def next_concept(self, standing: Standing, goals: Sequence[int] = ()) -> int | None:
        """Goals first; then whatever is ready to be learnt; then revision of the least sure."""
        tired = {concept for concept, count in Counter(standing.recent[:RECENT]).items() if count >= TOO_MANY}
        closed = {*standing.mastered, *tired}
        goals = [goal for goal in goals if goal in self._place]
        unmastered = [goal for goal in goals if goal not in standing.mastered]
        if fresh := [goal for goal in unmastered if goal not in tired]:
            return self._foundation(fresh[0], standing, closed)
        # While an unmastered goal is set aside, practise its prerequisites.
        if beneath := self._prerequisites(unmastered) - tired:
            return self._least_sure(beneath, standing)
        latest = standing.recent[:REVISE_AFTER]
        if len(latest) == REVISE_AFTER and (revisable := {*goals} - tired) and not {*goals} & {*latest}:
            return self._least_sure(revisable, standing)

        # A mastered concept's prerequisites count as mastered too, unless they are known to be weak.
        met = {*standing.mastered} | (
            self._prerequisites(standing.mastered, whole_way=True) - {*standing.weak}
        )
        to_learn = [concept for concept in self._place if concept not in met | tired]
        ready = [concept for concept in to_learn if self._prerequisites([concept]) <= met]
        follows_on = [concept for concept in ready if self._prerequisites([concept]) & {*goals}]
        weak = [concept for concept in to_learn if concept in standing.weak]
        for candidates in (weak, follows_on, ready, to_learn):
            if candidates:
                return self._foundation(candidates[0], standing, closed)
        return self._least_sure(self._place.keys() - tired or self._place, standing) if self._place else None

    def _least_sure(self, concepts: Iterable[int], standing: Standing) -> int:
        return min(concepts, key=lambda concept: (standing.p_know.get(concept, 0), self._place[concept]))

    def _foundation(self, concept: int, standing: Standing, closed: set[int]) -> int:
        """Step back while a prerequisite is weak, or the concept is weak and one is untested."""
        visited = {concept}
        while True:
            open_ones = sorted(self._prerequisites([concept]) - closed - visited, key=self._place.__getitem__)
            suspects = [each for each in open_ones if each in standing.weak]
            if not suspects and concept in standing.weak:
                suspects = open_ones
            if not suspects:
                return concept
            concept = suspects[-1]
            visited.add(concept)

    def _prerequisites(self, concepts: Iterable[int], *, whole_way: bool = False) -> set[int]:
        """The nearest prerequisites with questions, skipping any without. `whole_way` gives all of them."""
        seen: set[int] = set()
        frontier = list(concepts)
        while frontier:
            for prerequisite in self._direct.get(frontier.pop(), []):
                if prerequisite not in seen:
                    seen.add(prerequisite)
                    if whole_way or prerequisite not in self._place:
                        frontier.append(prerequisite)
        return seen & self._place.keys()

"""Where a learner goes when a concept is too hard. Practice, feedback, small groups and reports all ask here.

She goes to its nearest prerequisite, which is checked in a question or two, and deeper only if that fails.

>>> from tracing.next_steps.record import Answer
>>> record = Record({3: "low"}, [Answer(3, False)] * 3)
>>> Rule({3: [2], 2: [1], 1: []}.__getitem__, record).start_for(3)
2
"""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import cached_property

from tracing.bkt.levels import HIGH, LOW
from tracing.next_steps.record import Record

# One right answer may be luck, so a prerequisite is checked again after this many more mistakes above it.
RECHECK_AFTER = 4


class Check(Enum):
    """What her answers say of a concept as something to build on."""

    FAILED = auto()
    OPEN = auto()
    PASSED = auto()


class Rule:
    """`before` gives a concept's direct prerequisites. Asking about every concept reads each edge once."""

    def __init__(self, before: Callable[[int], Iterable[int]], record: Record) -> None:
        self._before, self.record = before, record
        self._starts: dict[int, int] = {}

    def check(self, concept: int) -> Check:
        record, latest = self.record, self.record.latest(concept, 2)
        if record.is_done(concept):
            return Check.PASSED
        if record.level(concept) == LOW or latest == [False, False]:
            return Check.FAILED
        if latest:
            return Check.PASSED if latest[-1] else Check.OPEN
        return Check.PASSED if self.is_vouched_for(concept) else Check.OPEN

    def is_vouched_for(self, concept: int) -> bool:
        """Whether she has never been asked it, but has mastered something that builds on it."""
        return not self.record.latest(concept, 1) and concept in self._behind_mastery

    def unmet(self, concept: int) -> list[Check]:
        """The checks of its prerequisites that she has yet to pass."""
        checks = (self.check(each) for each in self._before(concept) if each != concept)
        return [check for check in checks if check != Check.PASSED]

    def step_back(self, concept: int) -> int | None:
        """The direct prerequisite to turn to: a failed one, or else one to check. The last taught leads."""
        nearest = sorted({*self._before(concept)} - {concept}, reverse=True)
        for wanted in (Check.FAILED, Check.OPEN):
            for each in nearest:
                if self.check(each) == wanted:
                    return each
        return next((each for each in nearest if self._is_in_doubt(each, concept)), None)

    def start_for(self, concept: int) -> int:
        """Where stepping back ends: on a concept to check, or on a failed one that she is ready to learn."""
        route: dict[int, None] = {}
        while concept not in self._starts:
            route[concept] = None
            earlier = self.step_back(concept)
            if earlier is None:
                self._starts[concept] = concept
            elif self.check(earlier) != Check.FAILED:
                self._starts[concept] = earlier
            elif earlier in route:  # A cycle of failures starts with whichever is taught first.
                self._starts[concept] = min([*route][[*route].index(earlier) :])
            else:
                concept = earlier
        self._starts.update(dict.fromkeys(route, self._starts[concept]))
        return self._starts[concept]

    def _is_in_doubt(self, prerequisite: int, concept: int) -> bool:
        place = self.record.last_place(prerequisite)
        if place < 0 or self.record.is_done(prerequisite):
            return False
        return self.record.mistakes_after(place, concept) >= RECHECK_AFTER

    @cached_property
    def _behind_mastery(self) -> set[int]:
        behind: set[int] = set()
        unexplored = [concept for concept, level in self.record.levels.items() if level == HIGH]
        while unexplored:
            found = {*self._before(unexplored.pop())} - behind
            behind |= found
            unexplored += found
        return behind

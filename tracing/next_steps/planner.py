"""Which concept practice asks next, and why. The simulation runs this very code."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from itertools import takewhile
from typing import NamedTuple

from tracing.bkt.levels import LOW, advance
from tracing.bkt.parameters import DEFAULT_PARAMETERS
from tracing.next_steps import placement, review
from tracing.next_steps.course import Course
from tracing.next_steps.record import Record
from tracing.next_steps.rule import Check, Rule

# Mistakes in a row that count as failure, whatever the level says.
FAILURE = 3
# Between two visits to its prerequisites, a concept gets this many questions.
TRIES = 2
# After this many mistakes without getting the hang of a concept, the unit's others have a turn.
TURN = 8
# A concept that has filled this much of the latest answers rests, so that nobody is stuck on it.
RECENT, TOO_MANY = 8, 6
HARDER_QUESTIONS = 2
REVIEW_EVERY = 5


class Reason(StrEnum):
    UNIT = auto()
    STRETCH = auto()  # A harder question, or one from beyond what the teacher chose.
    PROBE = auto()
    FOUNDATION = auto()
    REVIEW = auto()
    PLACEMENT = auto()
    FOCUS = auto()


class Step(NamedTuple):
    concept: int
    reason: Reason
    is_harder: bool = False


class Planner:
    def __init__(self, course: Course, record: Record, today: int = 0) -> None:
        self._course, self._record, self._today = course, record, today
        self._rule = Rule(course.before, record)
        recent = Counter(answer.concept for answer in record.answers[-RECENT:])
        self._resting = {
            concept
            for concept, count in recent.items()
            if count >= TOO_MANY and not any(record.latest(concept, 2))
        }

    def next_step(
        self, goals: Sequence[int] = (), *, focus: int | None = None, place_among: Sequence[int] = ()
    ) -> Step | None:
        """`goals` are the teacher's and `focus` the learner's. With neither she is placed `place_among`."""
        record, askable = self._record, self._course.concepts
        if focus is not None and focus in askable and not record.is_done(focus):
            return Step(focus, Reason.FOCUS)
        goals = [goal for goal in goals if goal in askable]
        place_among = [] if goals else [concept for concept in place_among if concept in askable]
        if (concept := placement.question(place_among, record.answers)) is not None:
            return Step(concept, Reason.PLACEMENT)
        if (len(record.answers) + 1) % REVIEW_EVERY == 0:
            concept = review.most_overdue(askable.difference(record.used_up), record, self._today)
            if concept is not None:
                return Step(concept, Reason.REVIEW)
        steps = self._from_goals(goals) if goals else self._from_her_own_start(place_among)
        return next(filter(None, steps), None) or self._revision(askable)

    def _from_goals(self, goals: Sequence[int]) -> Iterator[Step | None]:
        answers = self._record.answers
        if len(goals) > 1 and len(answers) < placement.QUESTIONS and all(each.correct for each in answers):
            # A new learner gets a question on each concept, up to her first mistake. It is no placement
            # check, which has no help: her class may only just have begun the unit.
            yield from (Step(goal, Reason.UNIT) for goal in goals if not self._record.latest(goal, 1))
        yield self._learn(goals, Reason.UNIT)
        if unfinished := [goal for goal in goals if not self._record.is_done(goal)]:
            # All that is left is resting, so she has a break on something close by.
            close_by = set(goals).union(*map(self._course.before, unfinished))
            yield self._revision(close_by - self._resting) or Step(unfinished[0], Reason.UNIT)
        yield self._harder(goals)
        yield from self._onward(goals, Reason.STRETCH)

    def _from_her_own_start(self, place_among: Sequence[int]) -> Iterator[Step | None]:
        weak = [concept for concept in sorted(self._course.concepts) if self._record.level(concept) == LOW]
        starts = {self._rule.start_for(concept) for concept in weak}
        # Work on the weak concepts that others do not lead to, so that practice still steps back and returns.
        yield self._learn([concept for concept in weak if concept not in starts] or weak, Reason.UNIT)
        start = [placement.start(place_among, self._record.answers)] if place_among else []
        yield from self._onward(start, Reason.UNIT)

    def _onward(self, concepts: Sequence[int], reason: Reason) -> Iterator[Step | None]:
        for unit in self._course.onward_from(concepts):
            yield self._learn([each for each in unit if not self._rule.is_vouched_for(each)], reason)

    def _learn(self, unit: Sequence[int], reason: Reason) -> Step | None:
        """First get the hang of each concept in order, and then mix them until each is mastered."""
        record = self._record
        left = [concept for concept in unit if not record.is_done(concept)]
        shaky = [concept for concept in left if set(record.latest(concept, 2)) != {True}]
        shaky.sort(key=lambda concept: self._mistakes(concept) // TURN)
        steady = sorted({*left} - {*shaky}, key=record.last_place)
        for concept in (*shaky, *steady):
            if detour := self._detour(concept):
                return detour
            if concept not in self._resting:
                return Step(concept, reason)
        return None

    def _detour(self, concept: int) -> Step | None:
        """A question on a prerequisite. She keeps coming back to the concept, as it may yet click."""
        record, latest = self._record, self._record.latest(concept, FAILURE)
        if not (latest == [False] * FAILURE or (record.level(concept) == LOW and latest[-1:] == [False])):
            return None
        away = len(record.answers) - 1 - record.last_place(concept)
        has_just_returned = not away and any(each.concept != concept for each in record.answers[-TRIES:])
        if has_just_returned or away >= self._longest_detour(concept):
            return None
        start = self._rule.start_for(concept)
        if start == concept or start in self._resting:
            return None
        return Step(start, Reason.FOUNDATION if self._rule.check(start) == Check.FAILED else Reason.PROBE)

    def _longest_detour(self, concept: int) -> int:
        """The longer she has failed, the likelier it is that a prerequisite is to blame."""
        return max(2, 2 * (self._mistakes(concept) - FAILURE))

    def _mistakes(self, concept: int) -> int:
        """Since she last got two in a row right."""
        marks = [answer.correct for answer in reversed(self._record.answers_on(concept))]
        pairs = takewhile(lambda pair: not all(pair), zip(marks, [*marks[1:], False], strict=False))
        return sum(not correct for correct, _earlier in pairs)

    def _harder(self, goals: Sequence[int]) -> Step | None:
        record = self._record
        due = [g for g in goals if g not in record.used_up and self._since_proof(g) < HARDER_QUESTIONS]
        return Step(min(due, key=record.last_place), Reason.STRETCH, is_harder=True) if due else None

    def _since_proof(self, concept: int) -> int:
        """Proof rests on the answers alone, so any parameters will do."""
        track, proven = None, 0
        for answer in self._record.answers_on(concept):
            track = advance(track, DEFAULT_PARAMETERS, answer.correct, answer.choices)
            proven += bool(proven) or track.is_proven
        return proven - 1 if proven else HARDER_QUESTIONS

    def _revision(self, concepts: set[int]) -> Step | None:
        """The one left longest, preferring those that she has met and that have something new to ask."""
        record = self._record
        if not concepts:
            return None

        def rank(concept: int) -> tuple[bool, bool, bool, int, int]:
            place = record.last_place(concept)
            return concept in self._resting, concept in record.used_up, place < 0, place, -concept

        return Step(min(concepts, key=rank), Reason.REVIEW)

"""What the teacher's pages read. No function's number of queries grows with the class or the curriculum."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Avg, Count, Q, QuerySet

from classroom.models import Classroom, Learner
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Prerequisite, local_name
from tracing.mastery.selectors import masteries_under, thresholds_of, with_levels
from tracing.models import Level
from tracing.next_steps.course import direct_prerequisites
from tracing.next_steps.rule import Rule
from tracing.next_steps.selectors import records_of
from tracing.reports.layers import Edge, Layers, arrange
from tracing.versions.selectors import version_for


class Node(NamedTuple):
    """A concept, as far as these pages need it."""

    pk: int
    code: str
    name: str
    grade: str


class Standing(NamedTuple):
    """Where one learner stands on one concept."""

    concept: Node
    attempts: int
    p_know: float
    level: Level
    awaits_proof: bool = False

    @property
    def percent(self) -> int:
        return percent(self.p_know)


class Summary(NamedTuple):
    """Where the class stands on one concept. The mean is of the learners who have a level.

    The class is high only if most of them are.
    """

    concept: Node
    level: Level
    percent: int | None
    low: int
    mid: int
    high: int
    awaits_proof: bool = False


def percent(chance: float) -> int:
    """Rounded down, so that a figure never looks as if it had reached a limit that it has not."""
    return int(chance * 100 + 1e-9)


@dataclass(frozen=True)
class Graph:
    concepts: dict[int, Node]
    edges: tuple[Edge, ...]

    @cached_property
    def layers(self) -> Layers:
        return arrange(tuple(self.concepts), self.edges)

    def fingerprint(self) -> str:
        return hashlib.sha256(repr((self.concepts, self.edges)).encode()).hexdigest()[:16]


def graph_of(classroom: Classroom) -> Graph:
    curriculum = curriculum_of(classroom)
    rows = curriculum.concepts.order_by("pk").values_list("pk", "code", "name", "name_en", "grade")
    concepts = {pk: Node(pk, code, local_name(name, en), grade) for pk, code, name, en, grade in rows}
    edges = Prerequisite.objects.filter(concept__curriculum=curriculum).order_by("pk")
    pairs = edges.values_list("prerequisite", "concept")
    # An import may land between the two reads.
    return Graph(concepts, tuple(pair for pair in pairs if pair[0] in concepts and pair[1] in concepts))


class ClassMastery:
    """One classroom's mastery under the version that it uses, with concepts in prerequisite order."""

    def __init__(self, classroom: Classroom) -> None:
        self.classroom = classroom
        self.version = version_for(classroom)
        self.thresholds = thresholds_of(classroom)
        self.graph = graph_of(classroom)
        self.rows: QuerySet[Any] = with_levels(masteries_under(self.version, classroom), self.thresholds)

    def standings(self, learners: Iterable[Learner]) -> dict[int, list[Standing]]:
        """By learner id. A learner with no answers has an empty list."""
        return self._by_learner(self.rows.filter(learner__in=learners))

    def low_standings(self) -> dict[int, list[Standing]]:
        return self._by_learner(self.rows.filter(level=Level.LOW))

    def rules(self, learners: Collection[int]) -> dict[int, Rule]:
        """What comes next for each of these learners, as practice and feedback see it."""
        before = direct_prerequisites(self.graph.edges).__getitem__
        return {pk: Rule(before, record) for pk, record in records_of(self.classroom, learners).items()}

    def summaries(self) -> list[Summary]:
        """One for each concept that anyone has answered."""
        has_level = ~Q(level=Level.UNKNOWN)
        counts = self.rows.values_list("concept").annotate(
            mean=Avg("p_know", filter=has_level),
            known=Count("pk", filter=has_level),
            low=Count("pk", filter=Q(level=Level.LOW)),
            high=Count("pk", filter=Q(level=Level.HIGH)),
        )
        summaries = [
            Summary(
                concept=self.graph.concepts[concept],
                level=self._class_level(mean, is_proven=2 * high > known) if known else Level.UNKNOWN,
                percent=percent(mean) if known else None,
                low=low,
                mid=known - low - high,
                high=high,
                awaits_proof=known > 0 and 2 * high <= known and mean >= self.thresholds.high_from,
            )
            for concept, mean, known, low, high in counts
            if concept in self.graph.concepts
        ]
        return sorted(summaries, key=self._position)

    def _class_level(self, mean: float, *, is_proven: bool) -> Level:
        return self.thresholds.level(self.thresholds.min_attempts, mean, is_proven)

    def _by_learner(self, rows: QuerySet[Any]) -> dict[int, list[Standing]]:
        standings = defaultdict(list)
        for learner, concept, attempts, p_know, is_proven, level in rows.values_list(
            "learner", "concept", "attempts", "p_know", "is_proven", "level"
        ):
            if node := self.graph.concepts.get(concept):
                awaits_proof = level == Level.MID and self.thresholds.awaits_proof(
                    attempts, p_know, is_proven
                )
                standings[learner].append(Standing(node, attempts, p_know, Level(level), awaits_proof))
        for own in standings.values():
            own.sort(key=self._position)
        return standings

    def _position(self, row: Standing | Summary) -> int:
        return self.graph.layers.position[row.concept.pk]

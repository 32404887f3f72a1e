"""The graph as its copy in Neo4j holds it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from knowledge.graph.values import Direction, Node
from knowledge.graph_copy import bolt, cypher
from knowledge.graph_copy.models import GraphCopy
from knowledge.models import Concept

_STEP = {Direction.BACK: cypher.PREREQUISITES, Direction.ON: cypher.ADVANCED_CONCEPTS}


class CopyIncomplete(Exception):
    """The server lacks part of this version: it was emptied, edited by hand, or is being rebuilt."""


class Neo4jSnapshot:
    """One version of the copy. Nothing is fetched twice."""

    def __init__(self, copy: GraphCopy) -> None:
        self.copy = copy
        self._nodes: dict[int, Node | None] = {}
        self._neighbours: dict[Direction, dict[int, list[Node]]] = {each: {} for each in Direction}

    def node(self, pk: int) -> Node | None:
        if pk not in self._nodes:
            rows = bolt.read(cypher.CURRENT_CONCEPT, {"key": cypher.key(self.copy.version, pk)})
            if not rows and Concept.objects.filter(pk=pk).exists():
                raise CopyIncomplete
            self._nodes[pk] = Node(**rows[0]) if rows else None
        return self._nodes[pk]

    def neighbours(self, pks: Collection[int], direction: Direction) -> Mapping[int, Sequence[Node]]:
        known = self._neighbours[direction]
        if wanted := [pk for pk in pks if pk not in known]:
            known.update(self._fetch(wanted, direction))
        return known

    def _fetch(self, pks: list[int], direction: Direction) -> dict[int, list[Node]]:
        found: dict[int, list[Node]] = defaultdict(list)
        expected = {}
        for row in bolt.read(_STEP[direction], {"keys": [cypher.key(self.copy.version, pk) for pk in pks]}):
            origin = row.pop("origin")
            expected[origin] = row.pop("edges")
            if row["pk"] is not None:
                self._nodes[row["pk"]] = node = Node(**row)
                found[origin].append(node)
        if any(len(found[pk]) != expected.get(pk) for pk in pks):
            raise CopyIncomplete
        return found

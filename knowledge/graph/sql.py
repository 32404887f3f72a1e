"""The graph as SQL holds it, which is the original."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from knowledge.graph.values import Direction, Node
from knowledge.models import Concept, Prerequisite

NODE_FIELDS = ("pk", "code", "name", "name_en")
_ENDS = {Direction.BACK: ("concept", "prerequisite"), Direction.ON: ("prerequisite", "concept")}


class SqlSteps:
    """One small query a step, for a single question."""

    def node(self, pk: int) -> Node | None:
        row = Concept.objects.filter(pk=pk).values_list(*NODE_FIELDS).first()
        return Node(*row) if row else None

    def neighbours(self, pks: Collection[int], direction: Direction) -> Mapping[int, Sequence[Node]]:
        near, far = _ENDS[direction]
        edges = Prerequisite.objects.filter(**{f"{near}__in": pks})
        found = defaultdict(list)
        for origin, *node in edges.values_list(near, *(f"{far}__{field}" for field in NODE_FIELDS)):
            found[origin].append(Node(*node))
        return found


class SqlSnapshot:
    """Reads a curriculum whole when it is first asked about, for many questions."""

    def __init__(self) -> None:
        self._nodes: dict[int, Node | None] = {}
        self._edges: dict[Direction, dict[int, set[int]]] = {each: defaultdict(set) for each in Direction}

    def node(self, pk: int) -> Node | None:
        if pk not in self._nodes:
            self._read_curriculum_of(pk)
        return self._nodes.setdefault(pk, None)

    def neighbours(self, pks: Collection[int], direction: Direction) -> Mapping[int, Sequence[Node]]:
        edges = self._edges[direction]
        return {pk: [node for far in tuple(edges[pk]) if (node := self.node(far))] for pk in pks}

    def _read_curriculum_of(self, pk: int) -> None:
        """In one statement, so that an edit is seen whole or not at all."""
        concepts = Concept.objects.filter(curriculum__concepts=pk)
        rows = concepts.values_list(*NODE_FIELDS, "edges_in__prerequisite", "edges_out__concept")
        for near, code, name, name_en, before, after in rows:
            if near not in self._nodes:
                self._nodes[near] = Node(near, code, name, name_en)
            for direction, far in [(Direction.BACK, before), (Direction.ON, after)]:
                if far is not None:
                    self._edges[direction][near].add(far)

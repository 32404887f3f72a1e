"""The three fixed questions that feedback may ask of the prerequisite graph.

The contract, for any store that serves them: a query takes a concept's primary key and returns plain
values. Each concept found appears once, with its shortest path from the concept asked about (of equal
paths, the first by ids). Results are ordered by distance and then by id, compared by code point. A walk
never returns to a concept that it has seen, so cycles end, and no concept is its own prerequisite.
"""

from dataclasses import dataclass

from knowledge.models import Concept, Prerequisite, local_name

_NODE_FIELDS = ("pk", "code", "name", "name_en")


@dataclass(frozen=True)
class Node:
    pk: int
    code: str
    name: str
    name_en: str

    @property
    def local_name(self) -> str:
        return local_name(self.name, self.name_en)


@dataclass(frozen=True)
class Found:
    """`path` starts at the concept asked about and ends at the concept found."""

    path: tuple[Node, ...]

    @property
    def node(self) -> Node:
        return self.path[-1]


def get_prerequisites(concept_pk: int, *, depth: int = 1) -> list[Found]:
    """What is learned before the concept, up to `depth` steps back."""
    return _walk(concept_pk, depth, near="concept", far="prerequisite")


def get_current_concept(concept_pk: int) -> list[Found]:
    """The concept itself."""
    rows = Concept.objects.filter(pk=concept_pk).values_list(*_NODE_FIELDS)
    return [Found((Node(*row),)) for row in rows]


def get_advanced_concepts(concept_pk: int, *, depth: int = 1) -> list[Found]:
    """What builds on the concept, up to `depth` steps on."""
    return _walk(concept_pk, depth, near="prerequisite", far="concept")


def _walk(concept_pk: int, depth: int, *, near: str, far: str) -> list[Found]:
    """Breadth first, with one SQL query a step."""
    frontier = {found.node.pk: found for found in get_current_concept(concept_pk)}
    seen, results = set(frontier), []
    while frontier and depth > 0:
        edges = Prerequisite.objects.filter(**{f"{near}__in": frontier})
        rows = edges.values_list(near, *(f"{far}__{field}" for field in _NODE_FIELDS))
        steps = [Found((*frontier[origin].path, Node(*node))) for origin, *node in rows]
        frontier = {}
        for step in sorted(steps, key=lambda found: [node.code for node in found.path]):
            if step.node.pk not in seen:
                seen.add(step.node.pk)
                frontier[step.node.pk] = step
        results += sorted(frontier.values(), key=lambda found: found.node.code)
        depth -= 1
    return results

"""Prerequisite order and a layered layout, for graphs that may have cycles. Concepts are their ids."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

Edge = tuple[int, int]  # The prerequisite, then the concept.
SWEEPS = 4


@dataclass(frozen=True)
class Layers:
    """Every edge leads to a later layer, except within a cycle, whose concepts share one."""

    layers: list[list[int]]
    position: dict[int, int]  # In prerequisite order.


@lru_cache(maxsize=8)
def arrange(concepts: tuple[int, ...], edges: tuple[Edge, ...]) -> Layers:
    """Concepts with no edges form the last layer, in the order given."""
    import networkx  # slow to import

    graph = networkx.DiGraph([edge for edge in edges if edge[0] != edge[1]])
    cycles = networkx.condensation(graph)
    order = list(networkx.topological_sort(cycles))
    depth: dict[int, int] = {}
    for cycle in order:
        depth[cycle] = max((depth[earlier] + 1 for earlier in cycles.pred[cycle]), default=0)
    for cycle in order:
        if not cycles.pred[cycle]:  # Put a root one layer before its earliest dependant.
            depth[cycle] = min((depth[later] - 1 for later in cycles.succ[cycle]), default=0)

    by_depth = defaultdict(list)
    for concept in concepts:
        by_depth[depth[cycles.graph["mapping"][concept]] if concept in graph else len(order)].append(concept)
    layers = [by_depth[number] for number in sorted(by_depth)]
    _untangle(layers, {concept: list(networkx.all_neighbors(graph, concept)) for concept in graph})
    position = {concept: number for number, concept in enumerate(c for layer in layers for c in layer)}
    return Layers(layers, position)


def _untangle(layers: list[list[int]], neighbours: dict[int, list[int]]) -> None:
    """Sort each layer by where its concepts' neighbours stand, which shortens edges and uncrosses many."""

    def heights(layer: list[int]) -> dict[int, float]:
        return {concept: row - len(layer) / 2 for row, concept in enumerate(layer)}

    height = {concept: row for layer in layers for concept, row in heights(layer).items()}
    for sweep in range(SWEEPS):
        for layer in reversed(layers) if sweep % 2 else layers:
            layer.sort(key=lambda concept: fmean(height[near] for near in neighbours.get(concept, [concept])))
            height.update(heights(layer))

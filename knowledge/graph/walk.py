from knowledge.graph.values import Direction, Found, Node, Store


def walk(store: Store, start: Node, direction: Direction, depth: int | None) -> list[Found]:
    """Breadth first, so each edge is read once however many paths and cycles run through it."""
    # Kept in the order of its paths, so the first path to reach a concept is the one to keep.
    frontier = [Found((start,))]
    seen = {start.pk}
    results: list[Found] = []
    while frontier and (depth is None or len(frontier[0].path) <= depth):
        neighbours = store.neighbours([found.node.pk for found in frontier], direction)
        reached = []
        for found in frontier:
            for node in sorted(neighbours[found.node.pk], key=_by_id):
                if node.pk not in seen:
                    seen.add(node.pk)
                    reached.append(Found((*found.path, node)))
        results += sorted(reached, key=lambda found: _by_id(found.node))
        frontier = reached
    return results


def _by_id(node: Node) -> tuple[str, int]:
    return node.code, node.pk

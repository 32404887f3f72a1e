"""A curriculum as practice sees it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence


def direct_prerequisites(edges: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    """From (prerequisite, concept) pairs. Any other concept has an empty list."""
    direct = defaultdict(list)
    for prerequisite, concept in edges:
        direct[concept].append(prerequisite)
    return direct


class Course:
    """`concepts` are those with questions. `units` are in teaching order, and may be left out."""

    def __init__(
        self, concepts: Iterable[int], edges: Iterable[tuple[int, int]], units: Iterable[Sequence[int]] = ()
    ) -> None:
        self.concepts = set(concepts)
        askable = ([concept for concept in unit if concept in self.concepts] for unit in units)
        self.units = [unit for unit in askable if unit]
        self._direct = direct_prerequisites(edges)

    def before(self, concept: int) -> set[int]:
        """A prerequisite with no questions is skipped, and its own prerequisites are used instead."""
        seen: set[int] = set()
        unexplored = [concept]
        while unexplored:
            found = {*self._direct[unexplored.pop()]} - seen
            seen |= found
            unexplored += found - self.concepts
        return seen & self.concepts

    def onward_from(self, concepts: Collection[int]) -> Iterator[Sequence[int]]:
        """What follows these: their units and the later ones, or failing units, one concept at a time."""
        given = set(concepts)
        if own := [number for number, unit in enumerate(self.units) if given.intersection(unit)]:
            yield from self.units[own[0] :]
            return
        in_order = sorted(self.concepts)
        if given:
            yield from ([concept] for concept in in_order if self.before(concept) & given)
        yield from ([concept] for concept in in_order if concept > min(given, default=-1))

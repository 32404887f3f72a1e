"""A page's ruling lines, and the cells that they enclose. Heights grow upwards, as in a PDF."""

from collections.abc import Iterable
from typing import NamedTuple

# In points: lines this close are one line.
NEAR = 2.5
SHORTEST_RULE = 8


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def turned(self, quarters: int) -> "Box":
        """Turned anticlockwise about the origin."""
        return Box(-self.top, self.left, -self.bottom, self.right).turned(quarters - 1) if quarters else self

    def is_beside(self, other: "Box") -> bool:
        """Whether it lies to the left of the other and shares some of its height."""
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return self.right <= other.left + NEAR and shared > NEAR


class Rule(NamedTuple):
    at: float
    start: float
    end: float


class Ruling:
    def __init__(self, edges: Iterable[Box]) -> None:
        across, down = [], []
        for edge in edges:
            if edge.height < min(1, edge.right - edge.left):
                across.append(Rule(edge.top, edge.left, edge.right))
            elif edge.right - edge.left < 1:
                down.append(Rule(edge.left, edge.bottom, edge.top))
        self._across, self._down = _joined(across), _joined(down)

    def divides(self, left: float, right: float, height: float) -> bool:
        return any(left < rule.at < right and rule.start <= height <= rule.end for rule in self._down)

    def cell_at(self, x: float, y: float) -> Box | None:
        """The cell around a point. Many tables have open sides, so one vertical line is enough."""
        walls = [rule.at for rule in self._down if rule.start <= y <= rule.end]
        # A horizontal line must touch a vertical one, which rules out underlines.
        floors = [
            rule
            for rule in self._across
            if rule.start <= x <= rule.end and any(rule.start - NEAR <= at <= rule.end + NEAR for at in walls)
        ]
        below = max((rule for rule in floors if rule.at < y), default=None)
        above = min((rule for rule in floors if rule.at > y), default=None)
        if below is None or above is None:
            return None
        left = max([at for at in walls if at < x] + [max(below.start, above.start)])
        right = min([at for at in walls if at > x] + [min(below.end, above.end)])
        return Box(left, below.at, right, above.at)


def _joined(pieces: list[Rule]) -> list[Rule]:
    """Whole lines from the dashes, double strokes and cell-by-cell pieces that they are drawn in."""
    levelled, level = [], -float("inf")
    for piece in sorted(set(pieces)):
        level = level if piece.at - level <= NEAR else piece.at
        levelled.append(piece._replace(at=level))
    rules: list[Rule] = []
    for piece in sorted(levelled):
        if rules and rules[-1].at == piece.at and piece.start <= rules[-1].end + NEAR:
            rules[-1] = rules[-1]._replace(end=max(piece.end, rules[-1].end))
        else:
            rules.append(piece)
    return [rule for rule in rules if rule.end - rule.start >= SHORTEST_RULE]

"""Solids as the textbook sketches them, with hidden edges dashed, and the outlines of nets."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from knowledge.generators.drawing import ACCENT, FILL, NONE, WHITE, Canvas, Point, arc, bearing, towards

Face = Sequence[Point]
# A length that runs away from the eye is drawn at this angle, and at this share of its size.
DEPTH_ANGLE, DEPTH_SHARE = 40, 0.6
# A level circle looks this much flatter than it is.
SQUASH = 0.25


def sides_of(face: Face) -> list[tuple[Point, Point]]:
    return list(zip(face, [*face[1:], face[0]], strict=True))


def prism_faces(base: Face, height: float) -> list[Face]:
    """From an anticlockwise base. Each face runs anticlockwise as seen from outside the solid."""
    walls = [[p, q, (q[0], q[1] + height), (p[0], p[1] + height)] for p, q in sides_of(base)]
    return [base[::-1], [(x, y + height) for x, y in base], *walls]


def regular_prism(sides: int) -> list[Face]:
    return prism_faces(_clearest_base(sides, lambda corner: corner[0]), 130)


def regular_pyramid(sides: int) -> list[Face]:
    apex = 0, 170
    base = _clearest_base(sides, lambda corner: bearing(apex, corner))
    return [base[::-1], *([p, q, apex] for p, q in sides_of(base))]


def _clearest_base(sides: int, edge_position: Callable[[Point], float]) -> Face:
    """A regular polygon seen from above, turned so that the edges rising from it lie furthest apart."""

    def turned(degrees: int) -> Face:
        around = (towards((0, 0), degrees + 360 * corner / sides, 110) for corner in range(sides))
        return [(x, 0.36 * y) for x, y in around]

    def narrowest_gap(base: Face) -> float:
        return round(min(right - left for left, right in pairwise(sorted(map(edge_position, base)))), 3)

    return max(map(turned, range(360 // sides)), key=narrowest_gap)


def cuboid_faces(corner: Point, width: float, depth: float, height: float) -> list[Face]:
    right = corner[0] + width, corner[1]
    back = [towards(point, DEPTH_ANGLE, depth * DEPTH_SHARE) for point in (right, corner)]
    return prism_faces([corner, right, *back], height)


def is_seen(face: Face) -> bool:
    """A face that is turned away runs clockwise on the page."""
    return sum(p[0] * q[1] - q[0] * p[1] for p, q in sides_of(face)) > 0


def draw_polyhedron(canvas: Canvas, faces: Sequence[Face]) -> None:
    seen = list(filter(is_seen, faces))
    for face in seen:
        canvas.polygon(*face, colour=NONE)
    in_view = _edges(seen)
    for edge in _edges(faces):
        hidden = edge not in in_view
        canvas.line(*edge, dashed=hidden, width=1.5 if hidden else 2, role="edge")


def draw_net(canvas: Canvas, faces: Sequence[Face]) -> None:
    """A side that two faces share is a fold, and is dashed."""
    for face in faces:
        canvas.polygon(*face, colour=NONE, role="face")
    for edge, count in _edges(faces).items():
        canvas.line(*edge, dashed=count > 1, width=1.5 if count > 1 else 2)


def rectangle(x: float, y: float, across: float, up: float) -> Face:
    return [(x, y), (x + across, y), (x + across, y + up), (x, y + up)]


def draw_cylinder(canvas: Canvas, centre: Point, radius: float, height: float) -> None:
    top = centre[0], centre[1] + height
    canvas.polygon(*arc(centre, radius, 180, 360, squash=SQUASH), *arc(top, radius, 0, 180, squash=SQUASH))
    canvas.polygon(*arc(top, radius, 0, 360, squash=SQUASH), fill=WHITE)
    canvas.line(*arc(centre, radius, 0, 180, squash=SQUASH), dashed=True, width=1.5)


def draw_cone(canvas: Canvas, centre: Point, radius: float, height: float) -> None:
    # The outline touches the base a little behind its widest points.
    behind = math.degrees(math.asin(SQUASH * radius / height))
    front = arc(centre, radius, 180 - behind, 360 + behind, squash=SQUASH)
    canvas.polygon(*front, (centre[0], centre[1] + height))
    canvas.line(*arc(centre, radius, behind, 180 - behind, squash=SQUASH), dashed=True, width=1.5)


def draw_sphere(canvas: Canvas, centre: Point, radius: float) -> None:
    canvas.circle(centre, radius, fill=FILL)
    canvas.line(*arc(centre, radius, 180, 360, squash=SQUASH), width=1.5)
    canvas.line(*arc(centre, radius, 0, 180, squash=SQUASH), dashed=True, width=1.5)


def draw_span(canvas: Canvas, start: Point, end: Point, role: str) -> None:
    """A measuring line, with a tick at each end."""
    across = bearing(start, end) + 90
    canvas.line(start, end, colour=ACCENT, width=1.5, role=role)
    for point in (start, end):
        canvas.line(towards(point, across, 5), towards(point, across, -5), colour=ACCENT, width=1.5)


def _edges(faces: Sequence[Face]) -> Counter[tuple[Point, Point]]:
    rounded = ([(round(x, 3), round(y, 3)) for x, y in face] for face in faces)
    return Counter((min(side), max(side)) for face in rounded for side in sides_of(face))

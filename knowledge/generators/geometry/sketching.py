"""Placing shapes on the page, and naming their points."""

from collections.abc import Sequence
from statistics import fmean

from knowledge.generators.drawing import Canvas, Point, bearing, mark_angle, towards

ORIGIN = (0.0, 0.0)
# Every Korean letter's name ends in a consonant, so 은, 이, 을 and 과 follow them all.
POINT_NAMES = list(zip("ㄱㄴㄷㄹㅁㅂ", "ABCDEF", strict=True))


def sides_of(corners: Sequence[Point]) -> list[tuple[Point, Point]]:
    return list(zip(corners, [*corners[1:], corners[0]], strict=True))


def corners_of(corners: Sequence[Point]) -> list[tuple[Point, Point, Point]]:
    """Each corner, with the one after it and the one before it."""
    return [(at, corners[(n + 1) % len(corners)], corners[n - 1]) for n, at in enumerate(corners)]


def fitted(points: Sequence[Point], width: float = 320, height: float = 220) -> list[Point]:
    """Scaled equally both ways to fill the space, with the lower left at the origin."""
    xs, ys = zip(*points, strict=True)
    scale = min(width / (max(xs) - min(xs)), height / (max(ys) - min(ys)))
    return [((x - min(xs)) * scale, (y - min(ys)) * scale) for x, y in points]


def polygon_with(angles: Sequence[float]) -> list[Point]:
    """Anticlockwise from the lower left. Its sides all touch one circle, so any angles close up."""
    halves = [towards(ORIGIN, angle / 2, 1) for angle in angles]
    tangents = [cosine / sine for cosine, sine in halves]
    corners, heading = [ORIGIN], 0.0
    for n in range(1, len(angles)):
        corners.append(towards(corners[-1], heading, tangents[n - 1] + tangents[n]))
        heading += 180 - angles[n]
    return fitted(corners)


def draw_with_angles(canvas: Canvas, corners: Sequence[Point], labels: Sequence[str]) -> None:
    canvas.polygon(*corners, role="shape")
    for corner, label in zip(corners_of(corners), labels, strict=True):
        if label:
            mark_angle(canvas, *corner, label)


def name_corners(canvas: Canvas, corners: Sequence[Point], names: Sequence[tuple[str, str]]) -> None:
    middle = fmean(x for x, _ in corners), fmean(y for _, y in corners)
    for corner, name in zip(corners, names, strict=True):
        canvas.text(towards(corner, bearing(middle, corner), 16), name, role="name")

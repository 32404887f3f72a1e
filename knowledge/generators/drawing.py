"""Figures as SVG, drawn from a question's own numbers.

Coordinates are in pixels at the figure's natural size, with y upwards as in mathematics. The frame fits
itself around what is drawn. Colours and sizes are attributes, so that a figure needs no style sheet.
"""

import math
import unicodedata
from collections.abc import Callable, Sequence
from html import escape
from typing import Literal

Point = tuple[float, float]

INK, ACCENT, GRID = "#1f2933", "#b4380b", "#c5ccd3"
NONE, WHITE, FILL, SHADE, WARM = "none", "#ffffff", "#e3f0fb", "#9cc7ee", "#fde3b8"
TEXT_SIZE = 17
MARGIN = 8


def towards(start: Point, degrees: float, length: float) -> Point:
    """Anticlockwise from the right."""
    angle = math.radians(degrees)
    return start[0] + length * math.cos(angle), start[1] + length * math.sin(angle)


def bearing(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


def between(start: Point, end: Point, share: float = 0.5) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


class Canvas:
    """One language's copy of a figure."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._elements: list[str] = []
        self._reach: list[Point] = []

    def line(
        self, *points: Point, colour: str = INK, width: float = 2, dashed: bool = False, role: str = ""
    ) -> None:
        """`role` names a part, so that a test can find it and measure it."""
        self._add("polyline", points, role, points=_listed(points), **_stroke(NONE, colour, width, dashed))

    def polygon(
        self, *points: Point, fill: str = FILL, colour: str = INK, width: float = 2, role: str = ""
    ) -> None:
        self._add("polygon", points, role, points=_listed(points), **_stroke(fill, colour, width))

    def box(self, corner: Point, across: float, up: float, *, fill: str = FILL, role: str = "") -> None:
        x, y = corner
        self.polygon(corner, (x + across, y), (x + across, y + up), (x, y + up), fill=fill, role=role)

    def circle(
        self, centre: Point, radius: float, *, fill: str = FILL, colour: str = INK, role: str = ""
    ) -> None:
        reach = [towards(centre, degrees, radius) for degrees in (0, 90, 180, 270)]
        self._add("circle", reach, role, cx=centre[0], cy=-centre[1], r=radius, **_stroke(fill, colour, 2))

    def dot(self, centre: Point, *, colour: str = INK, role: str = "") -> None:
        self.circle(centre, 3, fill=colour, colour=colour, role=role)

    def text(
        self,
        at: Point,
        words: str | tuple[str, str],
        *,
        size: float = TEXT_SIZE,
        colour: str = INK,
        anchor: Literal["start", "middle", "end"] = "middle",
        role: str = "",
    ) -> None:
        """Centred on `at`'s height. A pair is Korean and English."""
        words = words if isinstance(words, str) else words[self.language == "en"]
        width = size * sum(1 if unicodedata.east_asian_width(letter) in "WA" else 0.6 for letter in words)
        left = at[0] - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        reach = [(left, at[1] - size / 2), (left + width, at[1] + size / 2)]
        style: dict[str, float | str] = {"font-size": size, "text-anchor": anchor, "fill": colour}
        self._add("text", reach, role, escape(words), x=at[0], y=0.35 * size - at[1], **style)

    def svg(self, alternative: str) -> str:
        xs, ys = zip(*self._reach, strict=True)
        width, height = max(xs) - min(xs) + 2 * MARGIN, max(ys) - min(ys) + 2 * MARGIN
        frame = " ".join(map(_short, (min(xs) - MARGIN, -max(ys) - MARGIN, width, height)))
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(alternative)}"'
            f' viewBox="{frame}" width="{width:.0f}" height="{height:.0f}" font-family="sans-serif"'
            f' stroke-linejoin="round" stroke-linecap="round"><title>{escape(alternative)}</title>'
            f"{''.join(self._elements)}</svg>"
        )

    def _add(self, tag: str, reach: Sequence[Point], role: str, text: str = "", /, **given: object) -> None:
        self._reach += reach
        given |= {"data-role": role} if role else {}
        attributes = " ".join(f'{name}="{_short(value)}"' for name, value in given.items())
        self._elements.append(f"<{tag} {attributes}>{text}</{tag}>")


def arc(centre: Point, radius: float, start: float, end: float, *, squash: float = 1) -> list[Point]:
    """Points along an arc, for `line` or `polygon`. With `squash`, it is of a circle seen from the side."""
    steps = max(2, round(abs(end - start) / 6))
    around = (towards((0, 0), start + (end - start) * step / steps, radius) for step in range(steps + 1))
    return [(centre[0] + x, centre[1] + squash * y) for x, y in around]


def mark_angle(
    canvas: Canvas, corner: Point, start: Point, end: Point, label: str = "", *, colour: str = ACCENT
) -> None:
    """The angle from `start` anticlockwise to `end`. An unlabelled right angle gets its square."""
    first = bearing(corner, start)
    size = (bearing(corner, end) - first) % 360
    if math.isclose(size, 90) and not label:
        steps = [(first, 12), (first + 45, 12 * math.sqrt(2)), (first + 90, 12)]
        canvas.line(*(towards(corner, *step) for step in steps), colour=colour, width=1.5)
        return
    canvas.line(*arc(corner, 20, first, first + size), colour=colour, width=1.5)
    if label:
        # A narrow angle has room for its label only further out.
        room = min(90, max(42, 16 / math.sin(math.radians(min(size, 180) / 2))))
        canvas.text(towards(corner, first + size / 2, room), label, size=15, colour=colour)


def mark_length(canvas: Canvas, start: Point, end: Point, label: str) -> None:
    """Beside a side, on the right of the way from `start` to `end`: outside a shape drawn anticlockwise."""
    outwards = bearing(start, end) - 90
    sideways = abs(math.cos(math.radians(outwards)))
    canvas.text(towards(between(start, end), outwards, 15 + 4.6 * len(label) * sideways), label)


Draw = Callable[[Canvas], None]


def _stroke(fill: str, colour: str, width: float, dashed: bool = False) -> dict[str, float | str]:
    dashes = {"stroke-dasharray": "5 5"} if dashed else {}
    return {"fill": fill, "stroke": colour, "stroke-width": width, **dashes}


def _listed(points: Sequence[Point]) -> str:
    return " ".join(f"{_short(x)},{_short(-y)}" for x, y in points)


def _short(value: object) -> str:
    return f"{round(value, 1) + 0:g}" if isinstance(value, int | float) else escape(str(value))

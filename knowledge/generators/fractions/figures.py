"""Fraction bars, circles, counters and the area model."""

from fractions import Fraction
from typing import NamedTuple

from knowledge.generators.base import Figure
from knowledge.generators.drawing import SHADE, WARM, WHITE, Canvas, Point, arc

BAR_WIDTH, BAR_HEIGHT = 336, 32
SQUARE_SIDE = 200


class Bar(NamedTuple):
    """One whole, cut into equal parts. Its label is a whole number, a fraction or nothing."""

    parts: int
    shaded: int
    label: str = ""


def bars(*rows: Bar) -> Figure:
    pitch = 56 if any(row.label for row in rows) else 44

    def draw(canvas: Canvas) -> None:
        for index, (parts, shaded, label) in enumerate(rows):
            width, y = BAR_WIDTH / parts, -index * pitch
            for part in range(parts):
                fill = SHADE if part < shaded else WHITE
                canvas.box((part * width, y), width, BAR_HEIGHT, fill=fill, role=f"bar-{index}")
            if label:
                _write_number(canvas, (-26, y + BAR_HEIGHT / 2), label)

    korean = [
        f"똑같이 {n}칸으로 나누" + (f"고 {k}칸을 색칠한 막대" if k else "어 놓은 막대") for n, k, _ in rows
    ]
    english = [f"A bar of {n} equal parts, {k or 'none'} shaded." for n, k, _ in rows]
    same = ("막대의 길이는 모두 같아요. ", "The bars are the same length. ") if len(rows) > 1 else ("", "")
    return Figure(draw, (same[0] + ", ".join(korean), same[1] + " ".join(english)))


def shaded_bars(*values: Fraction) -> Figure:
    return bars(*(Bar(value.denominator, value.numerator, str(value)) for value in values))


def circles(parts: int, shaded: int, copies: int = 1) -> Figure:
    radius = 80 if copies == 1 else 32
    per_row = copies if copies <= 5 else 4

    def draw(canvas: Canvas) -> None:
        for index in range(copies):
            row, column = divmod(index, per_row)
            centre = column * (2 * radius + 12), -row * (2 * radius + 12)
            for part in range(parts):
                rim = arc(centre, radius, 90 - 360 * part / parts, 90 - 360 * (part + 1) / parts)
                fill = SHADE if part < shaded else WHITE
                canvas.polygon(centre, *rim, fill=fill, width=1.5, role=f"circle-{index}")

    subject = "A circle" if copies == 1 else f"{copies} circles, each"
    return Figure(
        draw,
        (
            f"똑같이 {parts}조각으로 나누고 {shaded}조각을 색칠한 원 {copies}개",
            f"{subject} of {parts} equal parts, {shaded} shaded.",
        ),
    )


def counters(across: int, down: int) -> Figure:
    def draw(canvas: Canvas) -> None:
        for column in range(across):
            for row in range(down):
                canvas.circle((42 * column, 30 * row), 11, fill=WARM, role="counter")

    total = across * down
    return Figure(
        draw, (f"한 줄에 {across}개씩 놓인 구슬 {total}개", f"{total} counters, in rows of {across}.")
    )


def area_model(across: Fraction, up: Fraction) -> Figure:
    """Only the sides are divided: with a full grid, the product could be counted off."""

    def draw(canvas: Canvas) -> None:
        side = SQUARE_SIDE
        width, height = float(side * across), float(side * up)
        canvas.box((0, 0), side, side, fill=WHITE, role="whole")
        canvas.box((0, 0), width, height, fill=SHADE, role="product")
        for step in range(across.denominator + 1):
            x = side * step / across.denominator
            canvas.line((x, 0), (x, -7), role="tick-across")
        for step in range(up.denominator + 1):
            y = side * step / up.denominator
            canvas.line((0, y), (-7, y), role="tick-up")
        _write_number(canvas, (width / 2, -34), str(across))
        _write_number(canvas, (-28, height / 2), str(up))
        canvas.text((side / 2, side + 16), "1")
        canvas.text((side + 16, side / 2), "1")

    return Figure(
        draw,
        (
            f"한 변이 1인 정사각형 안에 가로가 {across}, 세로가 {up}인 직사각형을 색칠한 그림",
            f"In a square of side 1, a rectangle {across} wide and {up} high is shaded.",
        ),
    )


def _write_number(canvas: Canvas, centre: Point, number: str) -> None:
    """A fraction is stacked."""
    top, _, bottom = number.partition("/")
    if not bottom:
        canvas.text(centre, top, role="label")
        return
    x, y = centre
    reach = 3 + 5 * len(bottom)
    canvas.text((x, y + 12), top, role="label")
    canvas.line((x - reach, y), (x + reach, y), width=1.5)
    canvas.text((x, y - 12), bottom, role="label")

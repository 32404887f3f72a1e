"""Strips of tenths, hundred squares and the number line."""

from fractions import Fraction

from knowledge.generators.base import Figure, decimal
from knowledge.generators.drawing import ACCENT, SHADE, WHITE, Canvas

CELL, TICK_GAP = 12, 34


def tenth_strips(count: int) -> Figure:
    def draw(canvas: Canvas) -> None:
        for index in range(10 * (count // 10 + 1)):
            row, column = divmod(index, 10)
            canvas.box((32 * column, -36 * row), 32, 24, fill=SHADE if index < count else WHITE, role="cell")

    return Figure(
        draw,
        (
            f"똑같이 10칸으로 나눈 막대에 차례로 {count}칸을 색칠한 그림. 막대 하나는 1이에요.",
            f"Strips of 10 equal parts, with {count} parts shaded in all. A strip is 1.",
        ),
    )


def hundred_squares(count: int) -> Figure:
    def draw(canvas: Canvas) -> None:
        side = 10 * CELL
        for square in range(count // 100 + 1):
            left, shaded = square * (side + 16), min(100, count - 100 * square)
            canvas.box((left, 0), side, side, fill=WHITE, role="whole")
            for column, start in enumerate(range(0, shaded, 10)):
                height = CELL * min(10, shaded - start)
                x, y = left + CELL * column, side - height
                corners = (x, y), (x + CELL, y), (x + CELL, side), (x, side)
                canvas.polygon(*corners, fill=SHADE, width=0.7, role="column")
            for step in range(CELL, side, CELL):
                canvas.line((left + step, 0), (left + step, side), width=0.7)
                canvas.line((left, step), (left + side, step), width=0.7)

    return Figure(
        draw,
        (
            f"100칸짜리 모눈종이에 차례로 {count}칸을 색칠한 그림. 한 장은 1이에요.",
            f"Hundred squares, with {count} small squares shaded in all. A hundred square is 1.",
        ),
    )


def number_line(start: Fraction, end: Fraction, steps: int) -> Figure:
    """Ten equal steps, with an arrow `steps` of them along."""

    def draw(canvas: Canvas) -> None:
        canvas.line((-12, 0), (10 * TICK_GAP + 12, 0))
        for tick in range(11):
            reach = 6 if tick % 5 else 10
            canvas.line((tick * TICK_GAP, -reach), (tick * TICK_GAP, reach), role="tick")
        canvas.text((0, -26), decimal(start), role="end")
        canvas.text((10 * TICK_GAP, -26), decimal(end), role="end")
        x = steps * TICK_GAP
        canvas.line((x, 46), (x, 24), colour=ACCENT, width=3)
        canvas.polygon((x, 14), (x - 6, 26), (x + 6, 26), fill=ACCENT, colour=ACCENT, role="arrow")

    low, high = decimal(start), decimal(end)
    return Figure(
        draw,
        (
            f"{low}부터 {high}까지를 똑같이 10칸으로 나눈 수직선. "
            f"화살표는 {low}에서 {steps}칸 간 곳에 있어요.",
            f"A number line from {low} to {high} in 10 equal steps. The arrow is at step {steps}.",
        ),
    )

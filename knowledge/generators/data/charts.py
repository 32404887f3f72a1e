"""Drawing pictographs and bar, line, band and pie graphs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from knowledge.generators.base import Figure
from knowledge.generators.bilingual import Pair, joined, sentences
from knowledge.generators.drawing import (
    ACCENT,
    FILL,
    GRID,
    INK,
    SHADE,
    WARM,
    WHITE,
    Canvas,
    Point,
    arc,
    towards,
)

SQUARES, SQUARE, COLUMN = 12, 17, 66
# As in the textbook, only every fifth line of a scale has its number.
NUMBERED = 5
BAND, PIE = 420, 115


@dataclass(frozen=True)
class Topic:
    title: Pair
    unit: Pair
    names: Sequence[Pair]

    def describe(self, kind: Pair, note: Pair, entries: Sequence[Pair]) -> Pair:
        listed = joined(joined(pair, ": ") for pair in zip(self.names, entries, strict=True))
        return sentences((f"{kind[0]}: {self.title[0]}.", f"{kind[1]}: {self.title[1]}."), note, listed)


def pictograph(topic: Topic, rows: Sequence[tuple[int, int]], small: int) -> Figure:
    """Each row has so many large pictures and so many small. A large one is worth ten small."""
    korean, english = topic.unit

    def draw(canvas: Canvas) -> None:
        canvas.text((200, 62), topic.title)
        for index, (name, (larges, smalls)) in enumerate(zip(topic.names, rows, strict=True)):
            y = 21 - 42 * index
            canvas.box((0, y - 21), 76, 42)
            canvas.box((76, y - 21), 324, 42, fill=WHITE)
            canvas.text((38, y), name, size=16, role="name")
            for place in range(larges):
                canvas.circle((98 + 32 * place, y), 13, fill=SHADE, role="picture")
            for place in range(smalls):
                canvas.circle((92 + 32 * larges + 19 * place, y), 6, fill=WARM, role="picture")
        for x, size, fill, worth in [(110, 13, SHADE, 10 * small), (270, 6, WARM, small)]:
            canvas.circle((x, y - 46), size, fill=fill, role="key")
            canvas.text(
                (x + size + 8, y - 46), (f"{worth}{korean}", f"{worth}"), anchor="start", role="worth"
            )

    key = (
        f"큰 그림은 {10 * small}{korean}, 작은 그림은 {small}{korean}.",
        f"A large picture is {10 * small} {english} and a small one is {small}.",
    )
    entries = [(f"큰 그림 {a}개와 작은 그림 {b}개", f"{a} large and {b} small") for a, b in rows]
    return Figure(draw, topic.describe(("그림그래프", "Pictograph"), key, entries))


def bar_graph(topic: Topic, heights: Sequence[int | None], step: int) -> Figure:
    """Heights are in squares. A bar of `None` is left for the pupil."""

    def draw(canvas: Canvas) -> None:
        _draw_grid(canvas, topic, 0, step)
        for index, height in enumerate(heights):
            x = (index + 0.5) * COLUMN
            if height is None:
                canvas.circle((x, 24), 14, fill=WARM, colour=ACCENT)
                canvas.text((x, 24), "?", colour=ACCENT)
            else:
                canvas.box((x - 15, 0), 30, height * SQUARE, fill=SHADE, role="mark")

    entries = [("막대 없음", "no bar yet") if n is None else (f"{n}칸", f"{n} squares") for n in heights]
    return Figure(draw, topic.describe(("막대그래프", "Bar graph"), _scale(0, step), entries))


def line_graph(topic: Topic, heights: Sequence[int], start: int, step: int) -> Figure:
    """Heights are in squares above the line for `start`."""

    def draw(canvas: Canvas) -> None:
        _draw_grid(canvas, topic, start, step)
        points = [((index + 0.5) * COLUMN, height * SQUARE) for index, height in enumerate(heights)]
        for x, _ in points:
            canvas.line((x, 0), (x, SQUARES * SQUARE), colour=GRID, width=1)
        canvas.line(*points, colour=ACCENT, width=2.5, role="trend")
        for point in points:
            canvas.dot(point, colour=ACCENT)

    entries = [(f"{start}에서 {n}칸 위", f"{n} squares above {start}") for n in heights]
    return Figure(draw, topic.describe(("꺾은선그래프", "Line graph"), _scale(start, step), entries))


def _scale(start: int, step: int) -> Pair:
    numbers = ", ".join(str(start + step * line) for line in range(0, SQUARES, NUMBERED))
    return (
        f"세로 눈금 {NUMBERED}칸마다 쓰인 수는 {numbers}.",
        f"The scale reads {numbers}, every {NUMBERED} squares.",
    )


def _draw_grid(canvas: Canvas, topic: Topic, start: int, step: int) -> None:
    width, top, floor = COLUMN * len(topic.names), SQUARES * SQUARE, -28 if start else 0
    canvas.text((width / 2, top + 22), topic.title)
    canvas.text((-8, top), (f"({topic.unit[0]})", f"({topic.unit[1]})"), size=15, anchor="end")
    for line in range(SQUARES + 1):
        y, numbered = line * SQUARE, line % NUMBERED == 0
        canvas.line((0, y), (width, y), colour=INK if numbered else GRID, width=1)
        if numbered:
            canvas.text((-8, y), str(start + line * step), size=15, anchor="end", role="scale")
    canvas.line((0, top), (0, floor), (width, floor))
    if start:
        # A wavy line stands for the part of the scale that is left out.
        canvas.text((-8, floor), "0", size=15, anchor="end")
        wave = [(x, floor / 2 + 3 * math.sin(x / 5)) for x in range(-4, width + 4, 4)]
        canvas.line(*wave, width=7)
        canvas.line(*wave, colour=WHITE, width=4)
    for index, name in enumerate(topic.names):
        canvas.text(((index + 0.5) * COLUMN, floor - 16), name, size=15, role="name")


def share_graph(topic: Topic, shares: Sequence[int], kind: Pair, *, is_pie: bool) -> Figure:
    """Shares are percentages, of 15 or more so that their labels fit."""

    def around(percent: float, radius: float) -> Point:
        return towards((0, 0), 90 - 3.6 * percent, radius)

    def draw(canvas: Canvas) -> None:
        canvas.text((0, PIE + 44) if is_pie else (BAND / 2, 108), topic.title)
        for name, share, end, fill in zip(
            topic.names, shares, accumulate(shares), (SHADE, WARM, FILL, WHITE), strict=True
        ):
            if is_pie:
                canvas.polygon(
                    (0, 0),
                    *arc((0, 0), PIE, 90 - 3.6 * (end - share), 90 - 3.6 * end),
                    fill=fill,
                    role="part",
                )
                x, y = around(end - share / 2, 76)
            else:
                canvas.box((BAND * (end - share) / 100, 0), BAND * share / 100, 56, fill=fill, role="part")
                x, y = BAND * (end - share / 2) / 100, 28
            canvas.text((x, y + 9), name, size=14, role="name")
            canvas.text((x, y - 9), f"{share}%", size=15, role="share")
        for percent in range(0, 100 if is_pie else 101, 5):
            x = BAND * percent / 100
            tick = [around(percent, PIE), around(percent, PIE + 6)] if is_pie else [(x, 56), (x, 62)]
            canvas.line(*tick, width=1)
            if percent % (25 if is_pie else 10) == 0:
                canvas.text(around(percent, PIE + 19) if is_pie else (x, 74), str(percent), size=14)

    entries = [(f"{share}%", f"{share}%") for share in shares]
    return Figure(draw, topic.describe(kind, ("항목별 백분율.", "The shares."), entries))

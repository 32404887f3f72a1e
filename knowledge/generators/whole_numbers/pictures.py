"""Base-ten blocks, counters and number lines."""

from collections.abc import Mapping

from knowledge.generators.base import Figure, Words
from knowledge.generators.drawing import ACCENT, FILL, GRID, INK, SHADE, WARM, WHITE, Canvas, Point
from knowledge.generators.whole_numbers.places import digits_of, joined

CUBE = 5
LINE_LENGTH = 380


def blocks(*numbers: int) -> Figure:
    """Three-digit numbers, one below another."""

    def draw(canvas: Canvas) -> None:
        for row, number in enumerate(numbers):
            ones, tens, hundreds = digits_of(number)
            y = -130 * row
            if row:
                canvas.line((0, y + 62), (430, y + 62), colour=GRID, dashed=True)
            for at in range(hundreds):
                _block(canvas, (at % 5 * 55, y - at // 5 * 55), 10, 10, FILL)
            for at in range(tens):
                _block(canvas, (288 + at * 11, y), 1, 10, SHADE)
            for at in range(ones):
                _block(canvas, (402 + at // 5 * 11, y + 45 - at % 5 * 11), 1, 1, WARM)

    def described(number: int) -> Words:
        ones, tens, hundreds = digits_of(number)
        return (
            f"백 모형 {hundreds}개, 십 모형 {tens}개, 일 모형 {ones}개.",
            f"Hundreds blocks: {hundreds}, tens: {tens}, ones: {ones}.",
        )

    return Figure(draw, joined(*map(described, numbers), by=" "))


def groups_of_tens(tens: int, groups: int) -> Figure:
    def draw(canvas: Canvas) -> None:
        width = tens * 10 + 11
        for group in range(groups):
            x, y = group % 4 * (width + 12), group // 4 * -76
            canvas.polygon(*_corners((x, y), width, 66), fill=WHITE, colour=GRID, role="group")
            for at in range(tens):
                _block(canvas, (x + 8 + at * 10, y + 8), 1, 10, SHADE)

    return Figure(draw, (f"십 모형이 {tens}개씩 {groups}묶음", f"{groups} groups of {tens} tens blocks"))


def rows_of_counters(each: int, rows: int) -> Figure:
    def draw(canvas: Canvas) -> None:
        for row in range(rows):
            canvas.polygon(*_corners((-16, -31 * row - 13), each * 28 + 4, 26), fill=WHITE, colour=GRID)
            for at in range(each):
                canvas.circle((at * 28, -31 * row), 9, fill=SHADE, role="counter")

    return Figure(draw, (f"구슬이 {each}개씩 {rows}줄", f"{rows} rows of {each} counters"))


def sharing(total: int, plates: int) -> Figure:
    """In rows of ten, since rows as long as a share would show the answer."""

    def draw(canvas: Canvas) -> None:
        for at in range(total):
            x = (at % 10 - (min(total, 10) - 1) / 2) * 24 + (5 if at % 10 >= 5 else -5)
            canvas.circle((x, at // 10 * -24), 9, fill=WARM, role="counter")
        for at in range(plates):
            centre = (at - (plates - 1) / 2) * 48, (total - 1) // 10 * -24 - 48
            canvas.circle(centre, 21, fill=WHITE, role="plate")
            canvas.circle(centre, 14, fill=WHITE, colour=GRID)

    return Figure(
        draw,
        (f"나눌 것 {total}개와 빈 접시 {plates}개", f"{total} things to share, and {plates} empty plates"),
    )


def range_line(low: int, high: int, ends_included: tuple[bool, bool] | None, alternative: Words) -> Figure:
    """Without `ends_included` the line is bare, for the pupil to count along."""

    def draw(canvas: Canvas) -> None:
        numbers = range(low - 1, high + 2)
        step = LINE_LENGTH / (len(numbers) - 1)
        _number_line(canvas, len(numbers) - 1, dict(enumerate(map(str, numbers))))
        if ends_included:
            ends = (step, 0), (LINE_LENGTH - step, 0)
            canvas.line(*ends, colour=ACCENT, width=5)
            for end, included in zip(ends, ends_included, strict=True):
                canvas.circle(end, 7, fill=INK if included else WHITE, role="end")

    return Figure(draw, alternative)


def rounding_line(number: int, size: int) -> Figure:
    """The multiples on either side are left blank, since one of them is the answer."""

    def draw(canvas: Canvas) -> None:
        _number_line(canvas, 10, {0: "□", 10: "□"})
        x = LINE_LENGTH * (number % size) / size
        canvas.polygon((x, 10), (x + 6, 22), (x - 6, 22), fill=ACCENT, colour=ACCENT, role="pointer")
        canvas.text((x, 36), str(number), colour=ACCENT)
        scale = f"눈금 한 칸의 크기: {size // 10}", f"Each step is {size // 10}"
        canvas.text((LINE_LENGTH / 2, -26), scale, size=15)

    alternative = (
        f"눈금 한 칸의 크기가 {size // 10}인 10칸짜리 수직선. 양 끝의 수는 비어 있고, "
        f"{number}은(는) 왼쪽 끝보다 {number % size}만큼 더 큰 곳에 있어요.",
        f"A number line of 10 steps of {size // 10}, with both ends left blank. "
        f"{number} is {number % size} past the left end.",
    )
    return Figure(draw, alternative)


def _number_line(canvas: Canvas, steps: int, labels: Mapping[int, str]) -> None:
    canvas.line((-14, 0), (LINE_LENGTH + 14, 0))
    for step in range(steps + 1):
        x, reach = LINE_LENGTH * step / steps, 8 if step in labels else 5
        canvas.line((x, -reach), (x, reach), width=1.5, role="tick")
        if step in labels:
            canvas.text((x, -24), labels[step], role="label")


def _block(canvas: Canvas, corner: Point, across: int, up: int, fill: str) -> None:
    (left, bottom), _, (right, top), _ = outline = _corners(corner, across * CUBE, up * CUBE)
    canvas.polygon(*outline, fill=fill, width=1, role="block")
    # One zigzag rules the whole grid, turning along the outline, which keeps the stored figure small.
    path = [(x, bottom + row * CUBE) for row in range(up + 1) for x in (left, right)[:: (-1) ** row]]
    path += [(left + at * CUBE, y) for at in range(across) for y in (top, bottom)[:: (-1) ** at]]
    if up > 1:
        canvas.line(*path, width=0.4)


def _corners(corner: Point, across: float, up: float) -> list[Point]:
    x, y = corner
    return [(x, y), (x + across, y), (x + across, y + up), (x, y + up)]

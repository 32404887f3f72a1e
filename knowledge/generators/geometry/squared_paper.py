"""Shapes on small sheets of squared paper, to choose from or to count."""

from collections.abc import Sequence
from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, Words, both
from knowledge.generators.drawing import GRID, SHADE, Canvas, Point
from knowledge.generators.geometry.sketching import ORIGIN, sides_of
from knowledge.generators.geometry.worked import reasoned

# One polygon or a few straight lines, in squares.
Sketch = list[list[Point]]
NUMBERS = "①②③④⑤⑥"
SQUARES = 6


def sketch(plan: str) -> Sketch:
    """`00 40 03` is the triangle (0, 0), (4, 0), (0, 3). A comma separates lines."""
    return [[(int(pair[0]), int(pair[1])) for pair in part.split()] for part in plan.split(",")]


def moved(shape: Sketch, quarter_turns: int, flip: bool = False) -> Sketch:
    """Flipped left to right, then turned clockwise."""
    if flip:
        shape = [[(-x, y) for x, y in reversed(part)] for part in shape]
    for _ in range(quarter_turns):
        shape = [[(y, -x) for x, y in part] for part in shape]
    return shape


def any_way_up(rng: Random, plan: str) -> Sketch:
    return moved(sketch(plan), rng.randrange(4), rng.random() < 0.5)


def sheet(shape: Sketch) -> Figure:
    return Figure(lambda canvas: _draw(canvas, shape, ORIGIN, 38), _described(shape))


def sheets(shapes: Sequence[Sketch], original: Sketch | None = None) -> Figure:
    """Numbered, in two rows. An original to compare them with stands on their left."""
    columns = len(shapes) // 2
    placed = [(both(NUMBERS[n]), shape, n % columns, n // columns) for n, shape in enumerate(shapes)]
    if original:
        placed.insert(0, (("처음 도형", "Start"), original, -1, 0))

    def draw(canvas: Canvas) -> None:
        for label, shape, column, row in placed:
            x, y = column * 136, row * -146
            _draw(canvas, shape, (x, y), 19)
            canvas.text((x + 57, y + 127), label)

    korean, english = (
        " ".join(f"{label[language]}: {_described(shape)[language]}" for label, shape, *_ in placed)
        for language in (0, 1)
    )
    return Figure(draw, (korean, english))


def pick_one(
    rng: Random,
    question: Words,
    steps: Sequence[Words],
    right: Sketch,
    wrong: Sequence[tuple[Mistake, Sketch]],
    original: Sketch | None = None,
) -> Problem:
    shapes = [right, *(shape for _, shape in wrong)]
    rng.shuffle(shapes)
    place = shapes.index(right)
    return reasoned(
        question,
        sheets(shapes, original),
        steps,
        (f"알맞은 것은 {NUMBERS[place]}번이에요.", f"The one that fits is {NUMBERS[place]}."),
        place + 1,
        [mistake.giving(shapes.index(shape) + 1) for mistake, shape in wrong],
        choices=list(NUMBERS[: len(shapes)]),
    )


def pick_from_plans(
    rng: Random,
    question: Words,
    steps: Sequence[Words],
    right: Sequence[str],
    wrong: Sequence[tuple[Mistake, Sequence[str]]],
) -> Problem:
    """One of the right plans, and one of those that each mistake would choose."""
    others = [(mistake, any_way_up(rng, rng.choice(plans))) for mistake, plans in wrong]
    return pick_one(rng, question, steps, any_way_up(rng, rng.choice(right)), others)


def _draw(canvas: Canvas, shape: Sketch, corner: Point, square: float) -> None:
    def at(x: float, y: float) -> Point:
        return corner[0] + x * square, corner[1] + y * square

    for n in range(SQUARES + 1):
        canvas.line(at(n, 0), at(n, SQUARES), colour=GRID, width=1)
        canvas.line(at(0, n), at(SQUARES, n), colour=GRID, width=1)
    xs, ys = zip(*(point for part in shape for point in part), strict=True)
    right, up = (SQUARES - max(xs) - min(xs)) // 2, (SQUARES - max(ys) - min(ys)) // 2
    for part in shape:
        points = [at(x + right, y + up) for x, y in part]
        if len(points) == 2:
            canvas.line(*points, role="line")
        else:
            # See-through, so that the squares can still be counted.
            canvas.polygon(*points, fill=f"{SHADE}66", role="shape")


def _described(shape: Sketch) -> tuple[str, str]:
    if len(shape) > 1:
        korean, english = zip(*(_step(*line) for line in shape), strict=True)
        return (
            f"모눈종이 위의 두 직선. 하나는 {korean[0]}, 다른 하나는 {korean[1]} 가는 방향이에요.",
            f"Two lines on squared paper. One runs {english[0]}, the other {english[1]}.",
        )
    corners = shape[0]
    first = corners.index(min(corners, key=lambda point: (point[1], point[0])))
    korean, english = zip(
        *(_step(*side) for side in sides_of(corners[first:] + corners[:first])), strict=True
    )
    return (
        f"모눈종이 위의 도형. 맨 아래 꼭짓점에서 변을 따라 차례로 {', '.join(korean)} 가요.",
        f"A shape on squared paper. From the bottom, its sides run {', '.join(english)}.",
    )


def _step(start: Point, end: Point) -> tuple[str, str]:
    across, up = end[0] - start[0], end[1] - start[1]
    ways = [(across, "오른쪽", "right"), (-across, "왼쪽", "left"), (up, "위", "up"), (-up, "아래", "down")]
    return (
        " ".join(f"{korean} {squares}칸" for squares, korean, _ in ways if squares > 0),
        " and ".join(f"{squares} {english}" for squares, _, english in ways if squares > 0),
    )

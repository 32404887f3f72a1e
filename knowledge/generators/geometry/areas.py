"""Perimeters and areas of polygons."""

from collections.abc import Sequence
from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, generator
from knowledge.generators.drawing import ACCENT, Canvas, Point, between, mark_angle, mark_length
from knowledge.generators.geometry.sketching import fitted, sides_of
from knowledge.generators.geometry.worked import calculated

AREA_FOR_PERIMETER = Mistake(
    "area-perimeter-swapped",
    ("둘레와 넓이를 혼동함", "Confused perimeter with area"),
    (
        "둘레는 테두리의 길이, 넓이는 안쪽의 크기예요. 무엇을 구해야 하나요?",
        "Perimeter is the way round; area is the space inside. Which is asked for?",
    ),
)
TWO_SIDES_ONLY = Mistake(
    "perimeter-two-sides-only",
    ("둘레에서 두 변만 더함", "Added only two sides of the perimeter"),
    (
        "길이가 적혀 있지 않은 변도 있어요. 한 바퀴를 다 돌았나요?",
        "Some sides have no label. Did you go all the way round?",
    ),
)
ADDED_LENGTHS = Mistake(
    "area-added-lengths",
    ("넓이를 구할 때 길이를 더함", "Added lengths to find an area"),
    (
        "1 cm²가 한 줄에 몇 개씩 몇 줄 들어가는지 생각해 보세요.",
        "Think how many 1 cm² squares fit in a row, and how many rows.",
    ),
)
SLANT_AS_HEIGHT = Mistake(
    "area-slant-as-height",
    ("비스듬한 변을 높이로 봄", "Used a slanted side as the height"),
    (
        "높이는 밑변과 수직이에요. 직각 표시가 있는 선분을 찾아보세요.",
        "The height is at right angles to the base. Look for the little square.",
    ),
)
NOT_HALVED = Mistake(
    "area-not-halved",
    ("넓이를 2로 나누지 않음", "Did not halve the area"),
    (
        "지금 구한 것은 이 도형 2개만큼의 넓이예요. 한 단계가 남았어요.",
        "That is the area of two of these shapes. One step is left.",
    ),
)
HALVED_NEEDLESSLY = Mistake(
    "area-halved-parallelogram",
    ("평행사변형의 넓이를 2로 나눔", "Halved a parallelogram's area"),
    (
        "평행사변형을 잘라 붙이면 남는 조각 없이 직사각형이 돼요. 나누어야 할까요?",
        "A parallelogram rearranges into a whole rectangle. Is there anything to halve?",
    ),
)
ONE_BASE_ONLY = Mistake(
    "area-one-base-only",
    ("사다리꼴에서 아랫변만 높이와 곱함", "Used only one of a trapezoid's parallel sides"),
    ("윗변과 아랫변의 길이가 달라요. 두 길이를 모두 썼나요?", "The top and bottom differ. Did you use both?"),
)
HALVED_TWICE = Mistake(
    "area-one-triangle-of-rhombus",
    ("마름모의 절반의 넓이만 구함", "Found only half of the rhombus"),
    (
        "지금 구한 것은 마름모의 절반이에요. 2로 몇 번 나누었나요?",
        "That is half of the rhombus. How many times did you halve?",
    ),
)

# How far a slanted side leans, its height and its length: whole numbers, so the figure is true to scale.
SLANTS = [(3, 4, 5), (6, 8, 10), (8, 6, 10), (5, 12, 13), (9, 12, 15)]


def _area_of(korean: str, english: str) -> tuple[str, str]:
    return f"그림을 보고 {korean}의 넓이는 몇 cm²인지 구해 보세요.", f"What is this {english}'s area, in cm²?"


def _draw_labelled(canvas: Canvas, corners: Sequence[Point], lengths: Sequence[int], height: int = 0) -> None:
    """A side of length 0 has no label. The height drops from the last corner."""
    corners = fitted(corners, 290, 200)
    canvas.polygon(*corners, role="shape")
    for side, length in zip(sides_of(corners), lengths, strict=True):
        if length:
            mark_length(canvas, *side, f"{length} cm")
    if height:
        top, foot = corners[-1], (corners[-1][0], 0)
        canvas.line(top, foot, colour=ACCENT, dashed=True, role="height")
        mark_angle(canvas, foot, top, corners[0])
        x, y = between(foot, top, 0.35)
        canvas.text((x + 6, y), f"{height} cm", colour=ACCENT, anchor="start")


def _rectangle(rng: Random) -> tuple[int, int, Figure]:
    a, b = rng.sample(range(3, 20), 2)
    figure = Figure(
        lambda canvas: _draw_labelled(canvas, [(0, 0), (a, 0), (a, b), (0, b)], [a, b, 0, 0]),
        (f"가로가 {a} cm, 세로가 {b} cm인 직사각형", f"A rectangle {a} cm by {b} cm"),
    )
    return a, b, figure


def _leaning(rng: Random, name: tuple[str, str], *, pointed: bool) -> tuple[int, int, int, Figure]:
    """A triangle or a parallelogram: its base, height, slanted side and figure."""
    lean, height, slant = rng.choice(SLANTS)
    base = rng.choice(
        [length for length in range(lean + height * 3 // 4, lean + height + 8) if length != slant]
    )
    top = [(lean, height)] if pointed else [(base + lean, height), (lean, height)]
    figure = Figure(
        lambda canvas: _draw_labelled(
            canvas, [(0, 0), (base, 0), *top], [base, *[0] * len(top), slant], height
        ),
        (
            f"밑변이 {base} cm, 비스듬한 변이 {slant} cm, 밑변에 수직인 점선이 {height} cm인 {name[0]}",
            f"A {name[1]} with a base of {base} cm, a slanted side of {slant} cm "
            f"and a dashed line of {height} cm at right angles to the base",
        ),
    )
    return base, height, slant, figure


def _height_hint(height: int) -> tuple[str, str]:
    return (
        f"높이는 밑변에 수직인 점선의 길이인 {height} cm예요.",
        f"The height is the dashed line at right angles to the base: {height} cm.",
    )


@generator
def rectangle_perimeter(rng: Random) -> Problem:
    a, b, figure = _rectangle(rng)
    return calculated(
        (
            "그림을 보고 직사각형의 둘레는 몇 cm인지 구해 보세요.",
            "What is this rectangle's perimeter, in cm?",
        ),
        figure,
        [
            ("둘레는 네 변의 길이를 모두 더한 것이에요.", "The perimeter is all four sides added together."),
            (
                f"{a} cm인 변과 {b} cm인 변이 2개씩 있어요.",
                f"There are two sides of {a} cm and two of {b} cm.",
            ),
        ],
        f"({a} + {b}) × 2",
        2 * (a + b),
        "cm",
        [TWO_SIDES_ONLY.giving(a + b), AREA_FOR_PERIMETER.giving(a * b)],
    )


@generator
def rectangle_area(rng: Random) -> Problem:
    a, b, figure = _rectangle(rng)
    steps = [
        (f"1 cm²가 한 줄에 {a}개씩 {b}줄 들어가요.", f"It holds {b} rows of {a} squares, each 1 cm²."),
        ("(직사각형의 넓이) = (가로) × (세로)예요.", "Area = length × width."),
    ]
    mistakes = [AREA_FOR_PERIMETER.giving(2 * (a + b)), ADDED_LENGTHS.giving(a + b)]
    return calculated(_area_of("직사각형", "rectangle"), figure, steps, f"{a} × {b}", a * b, "cm²", mistakes)


@generator
def parallelogram_area(rng: Random) -> Problem:
    name = "평행사변형", "parallelogram"
    base, height, slant, figure = _leaning(rng, name, pointed=False)
    rule = (
        "잘라 붙이면 직사각형이 되므로 넓이는 (밑변) × (높이)예요.",
        "It rearranges into a rectangle, so its area is base × height.",
    )
    area = base * height
    mistakes = [
        SLANT_AS_HEIGHT.giving(base * slant),
        HALVED_NEEDLESSLY.giving(area // 2),
        AREA_FOR_PERIMETER.giving(2 * (base + slant)),
    ]
    return calculated(
        _area_of(*name), figure, [rule, _height_hint(height)], f"{base} × {height}", area, "cm²", mistakes
    )


@generator
def triangle_area(rng: Random) -> Problem:
    name = "삼각형", "triangle"
    base, height, slant, figure = _leaning(rng, name, pointed=True)
    rule = (
        "똑같은 삼각형 2개로 평행사변형이 되므로 넓이는 (밑변) × (높이) ÷ 2예요.",
        "Two of these make a parallelogram, so its area is base × height ÷ 2.",
    )
    mistakes = [NOT_HALVED.giving(base * height), SLANT_AS_HEIGHT.giving(f"{base * slant / 2:g}")]
    work = f"{base} × {height} ÷ 2"
    return calculated(
        _area_of(*name), figure, [rule, _height_hint(height)], work, base * height // 2, "cm²", mistakes
    )


@generator
def trapezoid_area(rng: Random) -> Problem:
    lean, height, slant = rng.choice(SLANTS)
    top = height // 2 + rng.randint(1, 6)
    bottom = lean + top + rng.randint(1, 4)
    corners = [(0, 0), (bottom, 0), (lean + top, height), (lean, height)]
    both_bases = top + bottom
    return calculated(
        _area_of("사다리꼴", "trapezoid"),
        Figure(
            lambda canvas: _draw_labelled(canvas, corners, [bottom, 0, top, slant], height),
            (
                f"윗변이 {top} cm, 아랫변이 {bottom} cm, 비스듬한 변이 {slant} cm, "
                f"아랫변에 수직인 점선이 {height} cm인 사다리꼴",
                f"A trapezoid with parallel sides of {top} cm and {bottom} cm, a slanted side of {slant} cm "
                f"and a dashed line of {height} cm at right angles to the base",
            ),
        ),
        [
            (
                "똑같은 사다리꼴 2개로 평행사변형이 되므로 넓이는 (윗변 + 아랫변) × (높이) ÷ 2예요.",
                "Two of these make a parallelogram, so its area is (top + bottom) × height ÷ 2.",
            ),
            _height_hint(height),
        ],
        f"({top} + {bottom}) × {height} ÷ 2",
        both_bases * height // 2,
        "cm²",
        [
            NOT_HALVED.giving(both_bases * height),
            SLANT_AS_HEIGHT.giving(f"{both_bases * slant / 2:g}"),
            ONE_BASE_ONLY.giving(bottom * height),
        ],
    )


@generator
def rhombus_area(rng: Random) -> Problem:
    b = rng.randrange(4, 19, 2)
    a = rng.choice([length for length in range(b // 2 + 1, min(2 * b, 20) + 1) if length != b])

    def draw(canvas: Canvas) -> None:
        around = fitted([(0, 0), (a, 0), (a, b), (0, b)], 290, 200)
        bottom, right, top, left = (between(*side) for side in sides_of(around))
        canvas.line(*around, around[0], width=1, dashed=True)
        canvas.polygon(bottom, right, top, left, role="shape")
        for diagonal in (left, right), (bottom, top):
            canvas.line(*diagonal, colour=ACCENT, dashed=True)
        mark_angle(canvas, between(left, right), right, top)
        mark_length(canvas, around[0], around[1], f"{a} cm")
        mark_length(canvas, around[1], around[2], f"{b} cm")

    return calculated(
        _area_of("마름모", "rhombus"),
        Figure(
            draw,
            (f"두 대각선의 길이가 {a} cm, {b} cm인 마름모", f"A rhombus with diagonals of {a} cm and {b} cm"),
        ),
        [
            (
                f"두 대각선의 길이 {a} cm, {b} cm는 마름모를 둘러싼 직사각형의 가로, 세로와 같아요.",
                f"The diagonals, {a} cm and {b} cm, match the sides of the rectangle around it.",
            ),
            ("마름모의 넓이는 그 직사각형의 넓이의 반이에요.", "The rhombus covers half of that rectangle."),
        ],
        f"{a} × {b} ÷ 2",
        a * b // 2,
        "cm²",
        [NOT_HALVED.giving(a * b), HALVED_TWICE.giving(f"{a * b / 4:g}")],
    )

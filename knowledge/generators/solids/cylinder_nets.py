"""Nets of cylinders."""

from fractions import Fraction
from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, decimal, generator
from knowledge.generators.bilingual import Pair, lines
from knowledge.generators.drawing import ACCENT, Canvas, mark_length
from knowledge.generators.solids.round_solids import DIAMETER_FOR_RADIUS
from knowledge.generators.solids.sketches import (
    draw_span,
)

PI = Fraction("3.14")

HALF_WAY_ROUND = Mistake(
    "cylinder-radius-times-pi",
    ("옆면의 가로를 (반지름)×(원주율)로 구함", "Multiplied the radius by pi for a net's width"),
    (
        "원주는 지름에 원주율을 곱해요. 그림에 적힌 길이는 반지름이에요.",
        "Circumference is the diameter times pi. The figure gives the radius.",
    ),
)
BASE_AREA = Mistake(
    "cylinder-area-for-width",
    ("밑면의 둘레 대신 넓이를 구함", "Found the base's area for a net's width"),
    (
        "그것은 밑면의 넓이를 구하는 방법이에요. 옆면은 밑면의 둘레를 감싸요.",
        "That gives the base's area. The side wraps round the edge of the base.",
    ),
)
ONLY_ACROSS = Mistake(
    "cylinder-diameter-for-width",
    ("옆면의 가로를 밑면의 지름으로 봄", "Took the diameter as a net's width"),
    (
        "지름까지 잘 구했어요. 옆면은 밑면을 한 바퀴 감쌀 만큼 길어야 해요.",
        "That is the diameter. The side must be long enough to go right round the base.",
    ),
)
NO_PI = Mistake(
    "cylinder-halved-width",
    ("옆면의 가로를 원주율로 나누지 않음", "Did not divide a net's width by pi"),
    (
        "옆면의 가로는 지름이 아니라 원주예요. 원주로 지름을 먼저 구해 보세요.",
        "The width is the circumference, not the diameter. Use it to find the diameter first.",
    ),
)


@generator
def cylinder_nets(rng: Random) -> Problem:
    radius = rng.randint(2, 10)
    height = rng.randint(radius + 1, 2 * radius + 2)
    width = decimal(2 * radius * PI)
    fact = (
        "옆면의 가로는 밑면의 둘레와 길이가 같아요.",
        "The rectangle is as wide as the base's circumference.",
    )
    formula = "(원주) = (지름) × (원주율)", "circumference = diameter × pi"
    if rng.random() < 0.5:
        return Problem(
            _ask_of_net("옆면의 가로는", "width of the rectangle"),
            width,
            lines(fact, f"{radius} × 2 × 3.14 = {width} (cm)"),
            "cm",
            hints=[
                fact,
                formula,
                (
                    f"지름은 {radius} × 2 = {2 * radius} (cm)예요. 여기에 3.14를 곱해 보세요.",
                    f"The diameter is {radius} × 2 = {2 * radius} cm. Multiply it by 3.14.",
                ),
            ],
            mistakes=[
                HALF_WAY_ROUND.giving(decimal(radius * PI)),
                BASE_AREA.giving(decimal(radius**2 * PI)),
                ONLY_ACROSS.giving(2 * radius),
            ],
            figure=_cylinder_net(radius, height, f"{radius} cm", "□ cm"),
        )
    return Problem(
        _ask_of_net("밑면의 반지름은", "radius of the base"),
        radius,
        lines(fact, f"{width} ÷ 3.14 ÷ 2 = {2 * radius} ÷ 2 = {radius} (cm)"),
        "cm",
        hints=[
            fact,
            formula,
            (
                f"지름은 {width} ÷ 3.14 = {2 * radius} (cm)예요. 반지름은 그 반이에요.",
                f"The diameter is {width} ÷ 3.14 = {2 * radius} cm. The radius is half of that.",
            ),
        ],
        mistakes=[DIAMETER_FOR_RADIUS.giving(2 * radius), NO_PI.giving(decimal(radius * PI))],
        figure=_cylinder_net(radius, height, "□ cm", f"{width} cm"),
    )


def _ask_of_net(korean: str, english: str) -> Pair:
    return (
        f"원기둥의 전개도예요. {korean} 몇 cm인가요? (원주율: 3.14)",
        f"This is a cylinder's net. What is the {english}, in cm? Take pi as 3.14.",
    )


def _cylinder_net(radius: int, height: int, radius_label: str, width_label: str) -> Figure:
    scale = 280 / (4 * radius + height)
    r, w, h = radius * scale, float(2 * PI) * radius * scale, height * scale

    def draw(canvas: Canvas) -> None:
        x = 1.4 * r
        canvas.box((0, 0), w, h, role="side")
        for y in (h + r, -r):
            canvas.circle((x, y), r, role="base")
        canvas.line((x, h + r), (x + r, h + r), colour=ACCENT)
        canvas.dot((x, h + r))
        canvas.text((x + r + 8, h + r), (f"반지름 {radius_label}", f"radius {radius_label}"), anchor="start")
        draw_span(canvas, (0, h - 14), (w, h - 14), "span")
        mark_length(canvas, (0, h - 14), (w, h - 14), width_label)
        mark_length(canvas, (w, 0), (w, h), f"{height} cm")

    return Figure(
        draw,
        (
            f"반지름이 {radius_label}인 원 두 개와 가로가 {width_label}, 세로가 {height} cm인 직사각형",
            f"Two circles of radius {radius_label}, and a rectangle {width_label} wide and {height} cm high",
        ),
    )

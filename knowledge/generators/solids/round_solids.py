"""Cylinders, cones and spheres."""

from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, generator
from knowledge.generators.bilingual import lines
from knowledge.generators.drawing import ACCENT, GRID, WARM, Canvas, Point, arc, mark_length
from knowledge.generators.solids.sketches import (
    SQUASH,
    draw_cone,
    draw_cylinder,
    draw_span,
    draw_sphere,
    rectangle,
)

# Radius, height and slant height.
CONES = [(3, 4, 5), (4, 3, 5), (6, 8, 10), (8, 6, 10), (5, 12, 13), (9, 12, 15), (12, 9, 15), (8, 15, 17)]

RADIUS_FOR_DIAMETER = Mistake(
    "round-radius-for-diameter",
    ("입체도형에서 지름 대신 반지름을 답함", "Gave a solid's radius for its diameter"),
    (
        "그것은 반지름이에요. 한 바퀴 돌리면 막대의 반대쪽에도 도형이 생겨요.",
        "That is the radius. The shape sweeps round to the other side of the rod too.",
    ),
)
DIAMETER_FOR_RADIUS = Mistake(
    "round-diameter-for-radius",
    ("입체도형에서 반지름 대신 지름을 답함", "Gave a solid's diameter for its radius"),
    (
        "그것은 지름이에요. 반지름은 중심에서부터 잰 길이예요.",
        "That is the diameter. A radius is measured from the centre.",
    ),
)
DOUBLED_DIAMETER = Mistake(
    "round-doubled-diameter",
    ("반지름을 구할 때 지름을 2배 함", "Doubled the diameter to find a radius"),
    (
        "반지름은 지름보다 짧아요. 지름과 반지름의 관계를 다시 생각해 보세요.",
        "A radius is shorter than a diameter. Think again about how they are related.",
    ),
)
WRONG_AXIS = Mistake(
    "round-height-as-radius",
    ("높이를 밑면의 반지름으로 봄", "Took the height as the radius"),
    (
        "막대에 붙어 있는 변은 높이가 돼요. 밑면을 그리며 도는 변을 찾아보세요.",
        "The side on the rod becomes the height. Find the side that sweeps out the base.",
    ),
)
SLANT_OR_HEIGHT = Mistake(
    "round-slant-or-height",
    ("원뿔의 높이와 모선을 혼동함", "Mixed up a cone's height and slant height"),
    (
        "높이는 밑면에 수직으로 재고, 모선은 옆면을 따라 비스듬히 재요.",
        "Height is measured straight up, and slant height along the sloping surface.",
    ),
)
ACROSS_BASE = Mistake(
    "round-base-for-height",
    ("원뿔의 높이나 모선 대신 밑면의 지름을 답함", "Gave a cone's diameter for its height or slant"),
    (
        "그것은 밑면의 지름이에요. 원뿔의 꼭짓점에서부터 잰 길이를 찾아보세요.",
        "That is the base's diameter. Look for a length measured from the apex.",
    ),
)


@generator
def round_solids(rng: Random) -> Problem:
    return rng.choice([_parts_of_cone, _spun_polygon, _spun_polygon, _spun_semicircle])(rng)


def _parts_of_cone(rng: Random) -> Problem:
    radius, height, slant = rng.choice(CONES)
    scale = min(110 / radius, 170 / height)
    r, h = radius * scale, height * scale

    def draw(canvas: Canvas) -> None:
        below = -SQUASH * r - 14
        for guide in [
            ((-r - 18, h), (0, h)),
            ((-r - 18, 0), (-r, 0)),
            *(((x, 0), (x, below)) for x in (-r, r)),
        ]:
            canvas.line(*guide, colour=GRID, width=1)
        draw_cone(canvas, (0, 0), r, h)
        spans = [
            ((-r - 18, h), (-r - 18, 0), height),
            ((-r, below), (r, below), 2 * radius),
            ((r, 0), (0, h), slant),
        ]
        for start, end, length in spans:
            draw_span(canvas, start, end, "span")
            mark_length(canvas, start, end, f"{length} cm")

    meanings = {
        height: (
            "높이",
            "height",
            "꼭짓점에서 밑면에 수직으로 내린 선분의 길이",
            "from the apex straight down to the base",
        ),
        slant: (
            "모선의 길이",
            "slant height",
            "꼭짓점과 밑면인 원의 둘레의 한 점을 이은 선분의 길이",
            "from the apex to the edge of the base",
        ),
    }
    answer, other = rng.sample([height, slant], 2)
    korean, english, meaning_ko, meaning_en = meanings[answer]
    fact = f"원뿔의 {korean}는 {meaning_ko}예요.", f"A cone's {english} is measured {meaning_en}."
    return Problem(
        (f"그림을 보고 원뿔의 {korean}는 몇 cm인지 써 보세요.", f"What is this cone's {english}, in cm?"),
        answer,
        lines(fact, (f"그래서 {answer} cm예요.", f"So it is {answer} cm.")),
        "cm",
        hints=[
            (
                f"{2 * radius} cm는 밑면의 지름이에요. 나머지 두 길이를 살펴보세요.",
                f"{2 * radius} cm is the base's diameter. Look at the other two lengths.",
            ),
            fact,
        ],
        mistakes=[SLANT_OR_HEIGHT.giving(other), ACROSS_BASE.giving(2 * radius)],
        figure=Figure(
            draw,
            (
                f"원뿔. 꼭짓점에서 밑면까지 수직으로 {height} cm, "
                f"밑면을 가로질러 {2 * radius} cm, 옆면을 따라 {slant} cm예요.",
                f"A cone: {height} cm straight up, {2 * radius} cm across its base "
                f"and {slant} cm along its slope.",
            ),
        ),
    )


def _draw_spin(canvas: Canvas, shape: list[Point], height: float) -> None:
    """A flat shape on an upright rod at x = 0, and an arrow to the solid that it makes."""
    canvas.polygon(*shape, fill=WARM, role="flat")
    canvas.line((0, -14), (0, height + 36), width=3)
    *_, (x, y) = turn = arc((0, height + 24), 18, 120, 400, squash=0.4)
    canvas.line(*turn, colour=ACCENT, width=1.5)
    canvas.line((x + 3, y - 8), (x, y), (x + 9, y + 1), colour=ACCENT, width=1.5)
    canvas.text((max(x for x, _ in shape) + 30, height / 2), "→", size=24)


def _spun_polygon(rng: Random) -> Problem:
    radius, height = rng.sample(range(3, 10), 2)
    is_cone = rng.random() < 0.5
    flat = ("직각삼각형", "right triangle") if is_cone else ("직사각형", "rectangle")
    solid = ("원뿔", "cone") if is_cone else ("원기둥", "cylinder")
    scale = min(90 / radius, 150 / height)
    r, h = radius * scale, height * scale

    def draw(canvas: Canvas) -> None:
        _draw_spin(canvas, [(0, 0), (r, 0), (0, h)] if is_cone else list(rectangle(0, 0, r, h)), h)
        mark_length(canvas, (0, h), (0, 0), f"{height} cm")
        canvas.text((max(r / 2, 27), -15), f"{radius} cm")
        (draw_cone if is_cone else draw_cylinder)(canvas, (2 * r + 60, 0), r, h)

    step = (
        f"막대와 수직인 {radius} cm인 변이 밑면의 반지름이 돼요.",
        f"The side of {radius} cm, at right angles to the rod, becomes the base's radius.",
    )
    twice = "지름은 반지름의 2배예요.", "A diameter is twice the radius."
    return Problem(
        (
            f"{flat[0]} 모양의 종이를 막대에 붙여 한 바퀴 돌렸어요. "
            f"만들어진 {solid[0]}의 밑면의 지름은 몇 cm인가요?",
            f"A {flat[1]} is spun on a rod to make a {solid[1]}. What is the diameter of its base, in cm?",
        ),
        2 * radius,
        lines(step, twice, f"{radius} × 2 = {2 * radius} (cm)"),
        "cm",
        hints=[
            ("막대에 붙어 있는 변은 높이가 돼요.", "The side on the rod becomes the height."),
            step,
            twice,
        ],
        mistakes=[RADIUS_FOR_DIAMETER.giving(radius), WRONG_AXIS.giving(2 * height)],
        figure=Figure(
            draw,
            (
                f"막대에 붙은 변이 {height} cm, 막대와 수직인 변이 {radius} cm인 {flat[0]}",
                f"A {flat[1]} with a side of {height} cm on the rod and a side of {radius} cm out from it",
            ),
        ),
    )


def _spun_semicircle(rng: Random) -> Problem:
    radius = rng.randint(3, 15)

    def draw(canvas: Canvas) -> None:
        _draw_spin(canvas, arc((0, 70), 70, -90, 90), 140)
        draw_span(canvas, (-14, 140), (-14, 0), "span")
        mark_length(canvas, (-14, 140), (-14, 0), f"{2 * radius} cm")
        draw_sphere(canvas, (200, 70), 70)

    fact = "반원의 반지름이 구의 반지름이 돼요.", "The semicircle's radius becomes the sphere's radius."
    return Problem(
        (
            "반원 모양의 종이를 막대에 붙여 한 바퀴 돌렸어요. 만들어진 구의 반지름은 몇 cm인가요?",
            "A semicircle is spun on a rod to make a sphere. What is its radius, in cm?",
        ),
        radius,
        lines(fact, f"{2 * radius} ÷ 2 = {radius} (cm)"),
        "cm",
        hints=[
            fact,
            (
                f"{2 * radius} cm는 반원의 지름이에요. 반지름은 지름의 반이에요.",
                f"{2 * radius} cm is the semicircle's diameter. A radius is half of that.",
            ),
        ],
        mistakes=[DIAMETER_FOR_RADIUS.giving(2 * radius), DOUBLED_DIAMETER.giving(4 * radius)],
        figure=Figure(
            draw,
            (
                f"막대에 붙은 곧은 변이 {2 * radius} cm인 반원",
                f"A semicircle whose straight side, on the rod, is {2 * radius} cm",
            ),
        ),
    )

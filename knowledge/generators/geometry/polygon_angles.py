"""The angles of triangles and quadrilaterals."""

from collections.abc import Sequence
from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, generator
from knowledge.generators.drawing import Canvas, bearing, between, towards
from knowledge.generators.geometry.sketching import ORIGIN, draw_with_angles, polygon_with
from knowledge.generators.geometry.worked import calculated, reasoned

WRONG_TOTAL = Mistake(
    "polygon-wrong-angle-total",
    ("각의 크기의 합 180°와 360°를 혼동함", "Confused angle totals of 180° and 360°"),
    (
        "{shape}의 각을 모두 모으면 몇 도가 되는지 다시 떠올려 보세요.",
        "Think again: what do a {shape_en}'s angles add up to?",
    ),
)
ONLY_ADDED = Mistake(
    "polygon-only-added-angles",
    ("주어진 각을 더하기만 함", "Only added the known angles"),
    (
        "알고 있는 각을 잘 더했어요. 이제 전체에서 그만큼을 빼 보세요.",
        "You added the known angles. Now take that from the total.",
    ),
)
LEFT_ONE_OUT = Mistake(
    "polygon-left-an-angle-out",
    ("각 하나를 빼지 않음", "Did not subtract one of the angles"),
    (
        "아직 빼지 않은 각이 있어요. □ 말고 다른 각을 모두 뺐나요?",
        "One angle is left. Did you take away every angle but □?",
    ),
)
WRONG_EQUAL_PAIR = Mistake(
    "polygon-wrong-equal-angles",
    ("크기가 같은 두 각을 잘못 찾음", "Picked the wrong pair of equal angles"),
    (
        "□는 길이가 같은 두 변 사이의 각이에요. 크기가 같은 두 각은 어디일까요?",
        "□ lies between the equal sides. Where are the two equal angles?",
    ),
)
NEIGHBOUR_AS_OPPOSITE = Mistake(
    "polygon-neighbour-taken-as-equal",
    ("이웃한 두 각의 크기가 같다고 봄", "Took neighbouring angles as equal"),
    (
        "크기가 같은 것은 마주 보는 두 각이에요. □는 이웃한 각이에요.",
        "It is opposite angles that are equal. □ is a neighbour.",
    ),
)
NEIGHBOURS_MAKE_360 = Mistake(
    "polygon-neighbours-make-360",
    ("이웃한 두 각의 합을 360°로 봄", "Took two neighbouring angles to make 360°"),
    (
        "360°는 네 각을 모두 더한 크기예요. 이웃한 두 각만 더하면 얼마일까요?",
        "All four angles make 360°. What do two neighbours make?",
    ),
)
ONE_ACUTE_ANGLE = Mistake(
    "triangle-any-acute-angle",
    ("예각이 있으면 예각삼각형이라고 봄", "Called a triangle acute for having an acute angle"),
    (
        "어떤 삼각형에나 예각은 있어요. 가장 큰 각을 살펴보세요.",
        "Every triangle has acute angles. Look at the largest angle.",
    ),
)
LOOKED_RIGHT = Mistake(
    "triangle-looked-right-angled",
    ("직각이 없는데 직각삼각형이라고 봄", "Called a triangle right-angled with no right angle"),
    ("직각은 꼭 90°여야 해요. 90°인 각이 있나요?", "A right angle is exactly 90°. Is there one?"),
)
LARGEST_AS_OBTUSE = Mistake(
    "triangle-largest-taken-as-obtuse",
    ("가장 큰 각을 둔각이라고 봄", "Took the largest angle as obtuse"),
    ("둔각은 90°보다 커야 해요. 그런 각이 있나요?", "An obtuse angle is more than 90°. Is there one?"),
)

FIND_THE_BOX = "그림을 보고 □의 각도를 구해 보세요.", "How many degrees is the angle marked □?"
TRIANGLE, QUADRILATERAL = ("삼각형", "triangle"), ("사각형", "quadrilateral")


def _listed(angles: Sequence[int], joint: str = ", ") -> str:
    return joint.join(f"{angle}°" for angle in angles)


def _missing_angle(rng: Random, known: list[int], name: tuple[str, str]) -> Problem:
    total, given = 180 * (len(known) - 1), sum(known)
    marked = [(angle, f"{angle}°") for angle in known]
    marked.insert(rng.randint(0, len(known)), (total - given, "□"))
    angles, labels = zip(*marked, strict=True)
    listed, added = ", ".join(labels), f"{_listed(known, ' + ')} = {given}°"
    return calculated(
        FIND_THE_BOX,
        Figure(
            lambda canvas: draw_with_angles(canvas, polygon_with(angles), labels),
            (f"각의 크기가 {listed}인 {name[0]}", f"A {name[1]} with angles {listed}"),
        ),
        [
            (
                f"{name[0]}의 각의 크기를 모두 더하면 {total}°예요.",
                f"A {name[1]}'s angles add up to {total}°.",
            ),
            (f"알고 있는 각을 더하면 {added}예요.", f"The known angles make {added}."),
        ],
        f"{total}° - {given}°",
        total - given,
        "°",
        [
            ONLY_ADDED.giving(given),
            WRONG_TOTAL.giving((360 if total == 180 else 180) - given, shape=name[0], shape_en=name[1]),
            LEFT_ONE_OUT.giving(total - given + known[-1]),
        ],
    )


@generator
def triangle_angles(rng: Random) -> Problem:
    first = rng.randrange(35, 105, 5)
    second = rng.choice([angle for angle in range(35, 150 - first, 5) if first + angle != 90])
    return _missing_angle(rng, [first, second], TRIANGLE)


@generator
def quadrilateral_angles(rng: Random) -> Problem:
    known = [rng.randrange(65, 90, 5), rng.randrange(95, 120, 5), rng.randrange(75, 100, 5)]
    return _missing_angle(rng, rng.sample(known, 3), QUADRILATERAL)


@generator
def isosceles_triangles(rng: Random) -> Problem:
    base = rng.choice([angle for angle in range(28, 76) if angle != 60])
    apex = 180 - 2 * base

    def draw(canvas: Canvas) -> None:
        *feet, top = corners = polygon_with([base, base, apex])
        draw_with_angles(canvas, corners, [f"{base}°", "", "□"])
        for foot in feet:
            canvas.line(*(towards(between(foot, top), bearing(foot, top) + turn, 6) for turn in (90, -90)))

    return calculated(
        (f"이등변삼각형이에요. {FIND_THE_BOX[0]}", f"The triangle is isosceles. {FIND_THE_BOX[1]}"),
        Figure(
            draw,
            (
                f"길이가 같은 두 변 사이의 각이 □이고, 다른 한 각이 {base}°인 삼각형",
                f"A triangle with □ between its equal sides, and another angle of {base}°",
            ),
        ),
        [
            (
                f"이등변삼각형은 두 각의 크기가 같아서 오른쪽 아래 각도 {base}°예요.",
                f"The angles at the feet of the equal sides match, so both are {base}°.",
            ),
            ("삼각형의 세 각의 크기의 합은 180°예요.", "A triangle's angles add up to 180°."),
        ],
        f"180° - {base}° - {base}°",
        apex,
        "°",
        [LEFT_ONE_OUT.giving(180 - base), WRONG_EQUAL_PAIR.giving(base), ONLY_ADDED.giving(2 * base)],
    )


@generator
def parallelogram_angles(rng: Random) -> Problem:
    angle = rng.choice([*range(45, 85), *range(96, 136)])
    x, y = towards(ORIGIN, angle, 140)
    corners = [ORIGIN, (220, 0), (220 + x, y), (x, y)]
    return calculated(
        (f"평행사변형이에요. {FIND_THE_BOX[0]}", f"This is a parallelogram. {FIND_THE_BOX[1]}"),
        Figure(
            lambda canvas: draw_with_angles(canvas, corners, [f"{angle}°", "□", "", ""]),
            (
                f"한 각이 {angle}°이고 그 옆의 각이 □인 평행사변형",
                f"A parallelogram with □ next to an angle of {angle}°",
            ),
        ),
        [
            (f"□는 {angle}°인 각과 이웃한 각이에요.", f"□ is next to the angle of {angle}°."),
            (
                "평행사변형에서 이웃한 두 각의 크기의 합은 180°예요.",
                "Neighbouring angles of a parallelogram add up to 180°.",
            ),
        ],
        f"180° - {angle}°",
        180 - angle,
        "°",
        [NEIGHBOUR_AS_OPPOSITE.giving(angle), NEIGHBOURS_MAKE_360.giving(360 - angle)],
    )


@generator
def kinds_of_triangle(rng: Random) -> Problem:
    kind = rng.choices(range(3), [2, 1, 2])[0]
    largest = rng.choice([[65, 70, 75, 80, 85], [90], [95, 100, 105, 110, 115, 120]][kind])
    second = rng.choice(
        [angle for angle in range(30, largest + 1, 5) if 30 <= 180 - largest - angle <= largest]
    )
    angles = rng.sample([largest, second, 180 - largest - second], 3)
    choices = [("예각삼각형", "acute"), ("직각삼각형", "right-angled"), ("둔각삼각형", "obtuse")]
    return reasoned(
        ("그림을 보고 어떤 삼각형인지 골라 보세요.", "What kind of triangle is this?"),
        Figure(
            lambda canvas: draw_with_angles(canvas, polygon_with(angles), [f"{each}°" for each in angles]),
            (f"세 각이 {_listed(angles)}인 삼각형", f"A triangle with angles {_listed(angles)}"),
        ),
        [
            (
                "세 각이 모두 예각이면 예각삼각형, 한 각이 직각이면 직각삼각형, 둔각이면 둔각삼각형이에요.",
                "An acute triangle has three acute angles. One right or obtuse angle gives it that name.",
            ),
            (
                f"가장 큰 각은 {largest}°예요. 90°와 비교해 보세요.",
                f"The largest angle is {largest}°. Compare it with 90°.",
            ),
        ],
        (f"그래서 {choices[kind][0]}이에요.", f"So the triangle is {choices[kind][1]}."),
        kind + 1,
        [ONE_ACUTE_ANGLE.giving(1), LOOKED_RIGHT.giving(2), LARGEST_AS_OBTUSE.giving(3)],
        choices=choices,
    )

"""Telling shapes apart by their sides and angles."""

from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, generator
from knowledge.generators.drawing import Canvas, mark_length, towards
from knowledge.generators.geometry.sketching import ORIGIN
from knowledge.generators.geometry.squared_paper import NUMBERS, any_way_up, pick_from_plans, sheets
from knowledge.generators.geometry.worked import calculated, reasoned

ANGLES_UNCHECKED = Mistake(
    "shape-right-angles-unchecked",
    ("직각인지 확인하지 않고 고름", "Did not check for right angles"),
    (
        "모양이 비슷하지요? 각마다 삼각자의 직각을 대 보세요.",
        "It does look alike. Try a set square at each corner.",
    ),
)
SIDES_UNCOUNTED = Mistake(
    "shape-sides-uncounted",
    ("직각만 보고 변의 수를 세지 않음", "Saw a right angle but did not count the sides"),
    ("직각은 잘 찾았어요. 변이 몇 개인지도 세어 보세요.", "It does have a right angle. Count its sides too."),
)
SOME_RIGHT_ANGLES = Mistake(
    "shape-only-some-right-angles",
    ("일부 각만 직각인 사각형을 고름", "Chose a shape with only some right angles"),
    ("직각이 있기는 해요. 네 각이 모두 직각인가요?", "It has right angles, but are all four right angles?"),
)
LENGTHS_UNCHECKED = Mistake(
    "shape-side-lengths-unchecked",
    ("네 변의 길이가 같은지 확인하지 않음", "Did not check that the sides are equal"),
    (
        "네 각은 모두 직각이에요. 네 변의 길이도 모눈으로 세어 보세요.",
        "Its angles are all right angles. Now count the squares along each side.",
    ),
)
SPECIAL_LEFT_OUT = Mistake(
    "shape-special-cases-left-out",
    ("다른 이름도 있는 사각형을 빼고 셈", "Left out shapes that also have another name"),
    (
        "한 도형이 이름을 여러 개 가질 수 있어요. 조건에 맞으면 모두 세어요.",
        "A shape can have several names. Count every one that fits the rule.",
    ),
)
NEAR_MISS_COUNTED = Mistake(
    "shape-near-miss-counted",
    ("조건의 일부만 맞는 사각형까지 셈", "Counted shapes that fit only part of the rule"),
    (
        "닮아 보여도 조건에 맞지 않는 것이 있어요. 모눈을 세어 하나씩 확인해 보세요.",
        "Some only look alike. Check each one by counting squares.",
    ),
)
SIDE_MISSED = Mistake(
    "shape-missed-a-side",
    ("정다각형의 변을 하나 적게 셈", "Missed one side of a regular polygon"),
    ("변에 하나씩 표시하면서 몇 개인지 다시 세어 보세요.", "Count the sides again, ticking each one off."),
)
ADDED_SIDE_COUNT = Mistake(
    "shape-added-number-of-sides",
    ("한 변의 길이에 변의 수를 더함", "Added the number of sides to the length"),
    (
        "같은 길이가 여러 번 있어요. 여러 번 더할 때는 어떤 계산을 하나요?",
        "The same length comes many times. Which operation repeats it?",
    ),
)

RIGHT_TRIANGLES = ["00 40 03", "00 30 03", "00 40 02", "00 40 22"]
ACUTE_TRIANGLES = ["00 40 23", "00 40 14", "00 30 14"]
OBTUSE_TRIANGLES = ["00 30 43", "00 20 43"]
RIGHT_TRAPEZOIDS = ["00 40 33 03", "00 40 22 02"]
QUADRILATERALS = {
    "square": ["00 30 33 03", "00 40 44 04", "00 20 22 02", "20 42 24 02"],
    "rectangle": ["00 40 43 03", "00 40 42 02", "00 30 32 02"],
    "rhombus": ["20 41 22 01", "00 31 44 13"],
    "parallelogram": ["00 30 43 13", "00 30 42 12"],
    "trapezoid": ["00 40 33 13", *RIGHT_TRAPEZOIDS],
    "other": ["20 43 24 03", "00 40 34 12"],
}
# Each kind's Korean name, its rule, the kinds that fit the rule too, and the kind most like it that does not.
FAMILIES = {
    "trapezoid": (
        "사다리꼴",
        ("평행한 변이 한 쌍이라도 있는", "at least one pair of parallel sides"),
        {"parallelogram", "rhombus", "rectangle", "square"},
        "other",
    ),
    "parallelogram": (
        "평행사변형",
        ("마주 보는 두 쌍의 변이 서로 평행한", "two pairs of parallel sides"),
        {"rhombus", "rectangle", "square"},
        "trapezoid",
    ),
    "rhombus": ("마름모", ("네 변의 길이가 모두 같은", "four equal sides"), {"square"}, "parallelogram"),
    "rectangle": ("직사각형", ("네 각이 모두 직각인", "four right angles"), {"square"}, "parallelogram"),
}
POLYGONS = {
    5: ("정오각형", "regular pentagon"),
    6: ("정육각형", "regular hexagon"),
    7: ("정칠각형", "regular heptagon"),
    8: ("정팔각형", "regular octagon"),
    9: ("정구각형", "regular nonagon"),
    10: ("정십각형", "regular decagon"),
}


@generator
def right_angled_shapes(rng: Random) -> Problem:
    slanted, partly_right = QUADRILATERALS["parallelogram"], (SOME_RIGHT_ANGLES, RIGHT_TRAPEZOIDS)
    name, rule, right, wrong = rng.choice(
        [
            (
                ("직각삼각형", "right triangle"),
                ("한 각이 직각인 삼각형", "three sides and one right angle"),
                RIGHT_TRIANGLES,
                [
                    (ANGLES_UNCHECKED, ACUTE_TRIANGLES),
                    (ANGLES_UNCHECKED, OBTUSE_TRIANGLES),
                    (SIDES_UNCOUNTED, RIGHT_TRAPEZOIDS),
                ],
            ),
            (
                ("직사각형", "rectangle"),
                ("네 각이 모두 직각인 사각형", "four right angles"),
                QUADRILATERALS["rectangle"],
                [(ANGLES_UNCHECKED, slanted), partly_right, (SIDES_UNCOUNTED, RIGHT_TRIANGLES)],
            ),
            (
                ("정사각형", "square"),
                (
                    "네 각이 모두 직각이고 네 변의 길이가 모두 같은 사각형",
                    "four right angles and four equal sides",
                ),
                QUADRILATERALS["square"],
                [
                    (LENGTHS_UNCHECKED, QUADRILATERALS["rectangle"]),
                    (ANGLES_UNCHECKED, QUADRILATERALS["rhombus"]),
                    partly_right,
                ],
            ),
        ]
    )
    steps = [
        (f"{name[0]}은 {rule[0]}이에요.", f"A {name[1]} has {rule[1]}."),
        (
            "도형마다 변을 살펴보고, 각에 삼각자의 직각을 대 보세요.",
            "Look at each shape's sides, and try a set square at its corners.",
        ),
    ]
    question = f"그림을 보고 {name[0]}을 골라 보세요.", f"Which shape is a {name[1]}?"
    return pick_from_plans(rng, question, steps, right, wrong)


@generator
def kinds_of_quadrilateral(rng: Random) -> Problem:
    asked = rng.choice(list(FAMILIES))
    name, rule, special, near_miss = FAMILIES[asked]
    kinds = [asked, rng.choice(sorted(special)), near_miss, *rng.sample(list(QUADRILATERALS), 3)]
    rng.shuffle(kinds)
    plans = {kind: rng.sample(choices, 2) for kind, choices in QUADRILATERALS.items()}
    fitting = [NUMBERS[n] for n, kind in enumerate(kinds) if kind == asked or kind in special]
    count, listed = len(fitting), ", ".join(fitting)
    # In English a trapezoid is often taken to have exactly one such pair.
    meaning = f" (A trapezoid has {rule[1]}.)" if asked == "trapezoid" else ""
    return reasoned(
        (
            f"그림을 보고 {name}은(는) 모두 몇 개인지 써 보세요.",
            f"How many of these can be called a {asked}?{meaning}",
        ),
        sheets([any_way_up(rng, plans[kind].pop()) for kind in kinds]),
        [
            (f"{name}은(는) {rule[0]} 사각형이에요.", f"A {asked} has {rule[1]}."),
            (
                "모눈을 보며 하나씩 확인해요. 다른 이름이 있는 도형도 조건에 맞으면 세어요.",
                "Check each against the squares. If it fits it counts, even if it has another name.",
            ),
        ],
        (f"조건에 맞는 것은 {listed}번이므로 {count}개예요.", f"{listed} fit, which makes {count}."),
        count,
        [
            SPECIAL_LEFT_OUT.giving(kinds.count(asked)),
            NEAR_MISS_COUNTED.giving(count + kinds.count(near_miss)),
        ],
        unit=("개", ""),
    )


@generator
def regular_polygons(rng: Random) -> Problem:
    sides, length = rng.choice(list(POLYGONS)), rng.randint(2, 20)
    korean, english = POLYGONS[sides]

    def draw(canvas: Canvas) -> None:
        corners = [towards(ORIGIN, (360 * n - 180) / sides - 90, 100) for n in range(sides)]
        canvas.polygon(*corners, role="shape")
        mark_length(canvas, corners[0], corners[1], f"{length} cm")

    return calculated(
        (
            f"그림과 같은 {korean}의 모든 변의 길이의 합은 몇 cm인가요?",
            f"What is the perimeter of this {english}, in cm?",
        ),
        Figure(
            draw, (f"한 변의 길이가 {length} cm인 {korean}", f"A {english} with one side marked {length} cm")
        ),
        [
            ("정다각형은 변의 길이가 모두 같아요.", "All the sides of a regular polygon are equal."),
            (f"{length} cm인 변이 {sides}개 있어요.", f"There are {sides} sides of {length} cm."),
        ],
        f"{length} × {sides}",
        length * sides,
        "cm",
        [SIDE_MISSED.giving(length * (sides - 1)), ADDED_SIDE_COUNT.giving(length + sides)],
    )

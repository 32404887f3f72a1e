"""Segments, rays and lines, and how two lines lie."""

from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, generator
from knowledge.generators.drawing import Canvas, towards
from knowledge.generators.geometry.sketching import ORIGIN, POINT_NAMES
from knowledge.generators.geometry.squared_paper import pick_from_plans
from knowledge.generators.geometry.worked import reasoned

RAY_BACKWARDS = Mistake(
    "line-ray-named-backwards",
    ("반직선의 시작점을 나중에 읽음", "Named a ray from the wrong end"),
    (
        "반직선은 시작하는 점을 먼저 읽어요. 어느 점에서 시작하나요?",
        "A ray's starting point comes first. Where does it start?",
    ),
)
SEGMENT_FOR_LINE = Mistake(
    "line-segment-confused",
    ("선분과 직선을 혼동함", "Confused a segment with a line"),
    (
        "곧은 선도 끝이 있는지에 따라 이름이 달라요. 양쪽 끝을 살펴보세요.",
        "Its name depends on whether it has ends. Look at both sides.",
    ),
)
ONE_END_ONLY = Mistake(
    "line-checked-one-end",
    ("선의 한쪽 끝만 살펴봄", "Looked at only one end of the line"),
    (
        "한쪽은 잘 보았어요. 반대쪽은 점에서 멈추는지도 살펴보세요.",
        "That fits one side. Does the other side stop at its point?",
    ),
)
SWAPPED_TERMS = Mistake(
    "line-perpendicular-parallel-swapped",
    ("수직과 평행을 혼동함", "Confused perpendicular with parallel"),
    (
        "직각으로 만나면 수직, 아무리 늘여도 만나지 않으면 평행이에요.",
        "Perpendicular lines meet at a right angle. Parallel lines never meet.",
    ),
)
ANY_CROSSING = Mistake(
    "line-any-crossing-perpendicular",
    ("만나기만 하면 수직이라고 봄", "Took any crossing lines as perpendicular"),
    (
        "두 직선이 만나는 곳에 삼각자를 대 보세요. 직각인가요?",
        "Try a set square where they cross. Is it a right angle?",
    ),
)
NO_RIGHT_ANGLE = Mistake(
    "line-no-right-angle",
    ("직각이 없는 두 직선을 수직이라고 봄", "Took lines with no right angle as perpendicular"),
    (
        "두 직선을 늘여서 만나게 해 보세요. 직각이 생기나요?",
        "Extend them until they meet. Is that a right angle?",
    ),
)
NOT_EXTENDED = Mistake(
    "line-not-extended",
    ("늘이면 만나는 두 직선을 평행하다고 봄", "Took lines that meet when extended as parallel"),
    (
        "그림에서는 만나지 않지만, 두 직선을 길게 늘이면 어떻게 될까요?",
        "They do not meet in the picture. What if you extend them?",
    ),
)
CROSSING_AS_PARALLEL = Mistake(
    "line-crossing-as-parallel",
    ("만나는 두 직선을 평행하다고 봄", "Took crossing lines as parallel"),
    ("평행한 두 직선은 만나지 않아요. 고른 두 직선은 어떤가요?", "Parallel lines never meet. Do these?"),
)

PERPENDICULAR = ["02 42, 10 14", "00 44, 04 40", "01 43, 30 14", "01 41, 30 34"]
PARALLEL = ["01 41, 03 43", "00 42, 02 44", "01 34, 10 43", "00 41, 03 44"]
CROSSING = ["02 42, 10 34", "01 43, 03 41", "02 42, 00 44"]
CLOSING_IN = ["00 40, 03 42", "00 41, 04 43", "00 42, 03 44"]


@generator
def segments_rays_and_lines(rng: Random) -> Problem:
    first = rng.randrange(0, len(POINT_NAMES), 2)
    (ko_a, a), (ko_b, b) = names = POINT_NAMES[first : first + 2]
    kind, tilt = rng.randrange(4), rng.choice([-25, -12, 0, 12, 25])
    past_a, past_b = kind in (2, 3), kind in (1, 3)
    choices = [
        (f"선분 {ko_a}{ko_b}", f"segment {a}{b}"),
        (f"반직선 {ko_a}{ko_b}", f"ray {a}{b}"),
        (f"반직선 {ko_b}{ko_a}", f"ray {b}{a}"),
        (f"직선 {ko_a}{ko_b}", f"line {a}{b}"),
    ]
    ends = [
        (f"선이 점 {ko}을 지나 계속 이어져요.", f"It carries on past {en}.")
        if past
        else (f"선이 점 {ko}에서 멈춰요.", f"It stops at {en}.")
        for (ko, en), past in zip(names, (past_a, past_b), strict=True)
    ]

    def draw(canvas: Canvas) -> None:
        reach = -70 - 80 * past_a, 70 + 80 * past_b
        canvas.line(*(towards(ORIGIN, tilt, length) for length in reach), role="line")
        for length, name in zip((-70, 70), names, strict=True):
            canvas.dot(point := towards(ORIGIN, tilt, length), role="point")
            canvas.text(towards(point, tilt - 90, 20), name)

    seen = f"{ends[0][0]} {ends[1][0]}", f"{ends[0][1]} {ends[1][1]}"
    rule = (
        "두 점에서 모두 멈추면 선분, 한쪽으로만 늘이면 반직선, 양쪽으로 늘이면 직선이에요.",
        "A segment stops at both points, a ray goes on one way, and a line goes on both ways.",
    )
    if past_a == past_b:
        mistakes = [SEGMENT_FOR_LINE.giving(4 - kind), ONE_END_ONLY.giving(2)]
    else:
        mistakes = [RAY_BACKWARDS.giving(4 - kind), ONE_END_ONLY.giving(4)]
    return reasoned(
        ("그림을 보고 도형의 이름을 골라 보세요.", "Look at the picture. What is this figure called?"),
        Figure(draw, (f"두 점을 잇는 곧은 선. {seen[0]}", f"A straight path through two points. {seen[1]}")),
        [rule, seen],
        (f"그래서 {choices[kind][0]}이에요.", f"So it is {choices[kind][1]}."),
        kind + 1,
        mistakes,
        choices=choices,
    )


@generator
def perpendicular_and_parallel(rng: Random) -> Problem:
    if rng.randrange(2):
        question = "두 직선이 서로 수직인 것을 골라 보세요.", "Which two lines are perpendicular?"
        steps = [
            (
                "두 직선이 만나서 이루는 각이 직각이면 서로 수직이에요.",
                "Perpendicular lines meet at a right angle.",
            ),
            (
                "두 직선이 만나는 곳마다 삼각자의 직각을 돌려 가며 대 보세요.",
                "Turn a set square to fit each place where two lines cross.",
            ),
        ]
        wrong = [(ANY_CROSSING, CROSSING), (SWAPPED_TERMS, PARALLEL), (NO_RIGHT_ANGLE, CLOSING_IN)]
        return pick_from_plans(rng, question, steps, PERPENDICULAR, wrong)
    question = "두 직선이 서로 평행한 것을 골라 보세요.", "Which two lines are parallel?"
    steps = [
        (
            "아무리 늘여도 만나지 않는 두 직선은 서로 평행해요.",
            "Parallel lines never meet, however far they go.",
        ),
        (
            "모눈을 세어 두 직선 사이가 어디서나 같은 것을 찾아보세요.",
            "Count squares to find the pair that stay the same distance apart.",
        ),
    ]
    wrong = [(NOT_EXTENDED, CLOSING_IN), (SWAPPED_TERMS, PERPENDICULAR), (CROSSING_AS_PARALLEL, CROSSING)]
    return pick_from_plans(rng, question, steps, PARALLEL, wrong)

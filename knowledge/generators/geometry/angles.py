"""Finding, measuring, naming and adding angles."""

from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, generator
from knowledge.generators.drawing import ACCENT, FILL, GRID, Canvas, arc, bearing, mark_angle, towards
from knowledge.generators.geometry.sketching import ORIGIN, corners_of
from knowledge.generators.geometry.squared_paper import any_way_up, sheet
from knowledge.generators.geometry.worked import calculated, reasoned

EVERY_CORNER = Mistake(
    "angle-counted-every-corner",
    ("직각이 아닌 각까지 셈", "Counted every angle as a right angle"),
    (
        "각을 모두 세었네요. 삼각자의 직각과 꼭 맞는 각만 세어 보세요.",
        "That is every angle. Count only those that fit a set square.",
    ),
)
MISSED_TILTED = Mistake(
    "angle-missed-tilted-right-angle",
    ("기울어진 직각을 빠뜨림", "Missed a tilted right angle"),
    (
        "기울어져 있어도 직각일 수 있어요. 삼각자를 돌려서 대 보세요.",
        "A right angle can be tilted. Turn your set square and try again.",
    ),
)
OTHER_SCALE = Mistake(
    "angle-read-other-scale",
    ("각도기의 반대쪽 눈금을 읽음", "Read the protractor's other scale"),
    (
        "눈금이 두 줄이지요? 밑금에 맞춘 변에서 0으로 시작하는 줄을 읽어요.",
        "There are two scales. Use the one that has 0 on the flat arm.",
    ),
)
COUNTED_BACKWARDS = Mistake(
    "angle-counted-marks-backwards",
    ("작은 눈금을 반대 방향으로 셈", "Counted the small marks the wrong way"),
    (
        "수가 어느 쪽으로 커지는지 보고, 변이 어느 두 수 사이에 있는지 찾아보세요.",
        "See which way the numbers grow. Which two is the arm between?",
    ),
)
ACUTE_FOR_OBTUSE = Mistake(
    "angle-acute-obtuse-swapped",
    ("예각과 둔각을 혼동함", "Confused acute with obtuse"),
    (
        "직각보다 작은 각과 큰 각의 이름을 다시 떠올려 보세요.",
        "Think again: which name is for less than 90°, and which for more?",
    ),
)
JUDGED_BY_EYE = Mistake(
    "angle-right-judged-by-eye",
    ("직각인지 아닌지를 어림으로 판단함", "Judged a right angle by eye"),
    (
        "보이는 모양만으로는 헷갈려요. 적힌 각도를 90°와 비교해 보세요.",
        "Looks can mislead. Compare the degrees with 90°.",
    ),
)
OTHER_OPERATION = Mistake(
    "angle-sum-difference-swapped",
    ("각도의 합과 차를 바꾸어 구함", "Swapped the sum and difference of angles"),
    (
        "기호를 다시 보세요. 두 각을 합하나요, 한 각에서 덜어 내나요?",
        "Check the sign. Are the angles joined, or is one taken away?",
    ),
)
NO_REGROUPING = Mistake(
    "angle-did-not-regroup",
    ("각도 계산에서 받아올림이나 받아내림을 빠뜨림", "Did not carry or borrow with angles"),
    (
        "세로로 써서 계산해 보세요. 받아올림이나 받아내림이 있나요?",
        "Set it out in columns. Do you need to carry or borrow?",
    ),
)

WITH_RIGHT_ANGLES = [
    "00 40 03",
    "00 40 22",
    "00 40 23 03",
    "00 40 42 04",
    "00 40 42 24 02",
    "00 40 42 24 04",
    "00 30 42 34 04",
    "10 30 41 43 04 01",
    "10 41 34",
    "20 42 24 02 01",
]


@generator
def right_angles(rng: Random) -> Problem:
    shape = any_way_up(rng, rng.choice(WITH_RIGHT_ANGLES))
    arms = [(bearing(at, after), bearing(at, before)) for at, after, before in corners_of(shape[0])]
    right = [first for first, second in arms if round(second - first) % 360 == 90]
    upright = sum(round(first) % 90 == 0 for first in right)
    return reasoned(
        (
            "그림을 보고 도형에서 직각은 모두 몇 개인지 써 보세요.",
            "How many right angles does this shape have?",
        ),
        sheet(shape),
        [
            (
                "직각은 모눈 한 칸의 귀퉁이처럼 반듯한 각이에요.",
                "A right angle is like the corner of one small square.",
            ),
            (
                "꼭짓점마다 삼각자의 직각을 대 보세요. 기울어진 각에도 돌려서 대 보세요.",
                "Try a set square at every corner, turning it to fit the tilted ones.",
            ),
        ],
        (
            f"각 {len(arms)}개 중에서 꼭 맞는 각은 {len(right)}개예요.",
            f"It fits {len(right)} of the {len(arms)} angles.",
        ),
        len(right),
        [MISSED_TILTED.giving(upright), EVERY_CORNER.giving(len(arms))],
        unit=("개", ""),
    )


def _draw_protractor(canvas: Canvas, arms: tuple[int, int]) -> None:
    canvas.polygon(*arc(ORIGIN, 195, 0, 180), (-195, -14), (195, -14), fill=FILL, colour=GRID)
    for degrees in range(0, 181, 5):
        start = 189 if degrees % 10 else 184
        canvas.line(towards(ORIGIN, degrees, start), towards(ORIGIN, degrees, 195), width=1)
        if degrees % 10 == 0:
            canvas.text(towards(ORIGIN, degrees, 169), str(180 - degrees), size=13, role="outer")
            canvas.text(towards(ORIGIN, degrees, 140), str(degrees), size=12, role="inner")
    # The arms break at the numbers, which would otherwise be struck through.
    for degrees in arms:
        canvas.line(ORIGIN, towards(ORIGIN, degrees, 126), colour=ACCENT, width=3, role="arm")
        canvas.line(towards(ORIGIN, degrees, 184), towards(ORIGIN, degrees, 215), colour=ACCENT, width=3)
    canvas.line(*arc(ORIGIN, 30, *arms), colour=ACCENT, width=1.5)
    canvas.dot(ORIGIN)


@generator
def read_a_protractor(rng: Random) -> Problem:
    angle = rng.choice([degrees for degrees in range(15, 170, 5) if degrees != 90])
    from_right = rng.random() < 0.5
    inner = angle if from_right else 180 - angle
    side, scale = (
        (("오른쪽", "right"), ("안쪽", "inner")) if from_right else (("왼쪽", "left"), ("바깥쪽", "outer"))
    )
    korean, english = zip(_reading(inner), _reading(180 - inner), strict=True)
    alternative = (
        f"각도기 위의 각. 한 변은 {side[0]} 밑금에 있고 그곳의 {scale[0]} 눈금이 0이에요. "
        f"다른 변은 안쪽 눈금 {korean[0]}, 바깥쪽 눈금 {korean[1]}에 있어요.",
        f"An angle on a protractor. One arm lies to the {side[1]}, at 0 on the {scale[1]} scale. "
        f"The other is {english[0]} on the inner scale and {english[1]} on the outer.",
    )
    arms = (0 if from_right else 180), inner
    steps = [
        (
            f"각의 한 변이 각도기의 {side[0]} 밑금에 맞추어져 있어요.",
            f"One arm lies along the base line, to the {side[1]}.",
        ),
        (
            f"그 변에서 0으로 시작하는 {scale[0]} 눈금을 따라가 다른 변이 닿는 곳을 읽어요.",
            f"Follow the {scale[1]} scale from 0 on that arm round to the other arm.",
        ),
    ]
    mistakes = [OTHER_SCALE.giving(180 - angle)]
    if angle % 10:
        steps.append(
            (
                f"{angle - 5}에서 작은 눈금 한 칸을 더 가요. 한 칸은 5°예요.",
                f"It is one small mark past {angle - 5}. Each is 5°.",
            )
        )
        mistakes.append(COUNTED_BACKWARDS.giving(angle + 10))
    return reasoned(
        (
            "각도기를 보고 각의 크기는 몇 도인지 써 보세요.",
            "Read the protractor. How many degrees is the angle?",
        ),
        Figure(lambda canvas: _draw_protractor(canvas, arms), alternative),
        steps,
        (f"각의 크기는 {angle}°예요.", f"The angle is {angle}°."),
        angle,
        mistakes,
        unit="°",
    )


def _reading(degrees: int) -> tuple[str, str]:
    if degrees % 10:
        low, high = degrees - 5, degrees + 5
        return f"{low}과(와) {high}의 한가운데", f"halfway between {low} and {high}"
    return str(degrees), f"at {degrees}"


@generator
def kinds_of_angle(rng: Random) -> Problem:
    kind = rng.choices(range(3), [4, 1, 4])[0]
    angle, tilt = [rng.randint(20, 89), 90, rng.randint(91, 170)][kind], rng.choice([0, 20, 40])
    choices = [("예각", "acute"), ("직각", "right"), ("둔각", "obtuse")]

    def draw(canvas: Canvas) -> None:
        start, end = towards(ORIGIN, tilt, 150), towards(ORIGIN, tilt + angle, 150)
        canvas.line(start, ORIGIN, end, role="angle")
        mark_angle(canvas, ORIGIN, start, end, f"{angle}°")

    return reasoned(
        (f"크기가 {angle}°인 각은 어떤 각인가요?", f"What kind of angle is {angle}°?"),
        Figure(draw, (f"두 변이 {angle}°만큼 벌어진 각", f"Two arms opened to {angle}°")),
        [
            (
                f"직각은 90°예요. {angle}°를 90°와 비교해 보세요.",
                f"A right angle is 90°. Compare {angle}° with it.",
            ),
            (
                "0°보다 크고 직각보다 작으면 예각, 직각보다 크고 180°보다 작으면 둔각이에요.",
                "An acute angle is less than 90°. An obtuse one is between 90° and 180°.",
            ),
        ],
        (f"그래서 {angle}°는 {choices[kind][0]}이에요.", f"So the angle is {choices[kind][1]}."),
        kind + 1,
        [ACUTE_FOR_OBTUSE.giving(3 - kind), JUDGED_BY_EYE.giving(1 if kind == 1 else 2)],
        choices=choices,
    )


def _draw_joined(canvas: Canvas, first: int, second: int, labels: tuple[str, str, str]) -> None:
    """The labels are of the two parts and of the whole."""
    whole = first + second
    ends = [towards(ORIGIN, degrees, 145) for degrees in (0, first, whole)]
    for end in ends:
        canvas.line(ORIGIN, end, role="arm")
    mark_angle(canvas, ORIGIN, ends[0], ends[1], labels[0])
    mark_angle(canvas, ORIGIN, ends[1], ends[2], labels[1])
    canvas.line(*arc(ORIGIN, 105, 0, whole), width=1.5, dashed=True)
    # The wider part has room for the whole angle's label.
    canvas.text(towards(ORIGIN, first / 2 if first > second else whole - second / 2, 130), labels[2], size=15)


@generator
def add_angles(rng: Random) -> Problem:
    a, b = rng.randrange(95, 175, 5), rng.randrange(25, 75, 5)
    if rng.randrange(2):
        work, answer, other = f"{a}° + {b}°", a + b, a - b
        parts, labels = (a, b), (f"{a}°", f"{b}°", "□")
        seen = f"{a}°인 각과 {b}°인 각을 이어 붙인 전체가 □예요.", f"Angles of {a}° and {b}° together make □."
        lost_carry = 10 if a % 10 + b % 10 >= 10 else 100 if a > 100 and a % 100 + b >= 100 else 0
        ungrouped = answer - lost_carry
    else:
        work, answer, other = f"{a}° - {b}°", a - b, a + b
        parts, labels = (b, a - b), (f"{b}°", "□", f"{a}°")
        seen = (
            f"{a}°인 각에서 {b}°만큼 덜어 내고 남은 각이 □예요.",
            f"Taking {b}° from an angle of {a}° leaves □.",
        )
        ungrouped = sum(abs(a // place % 10 - b // place % 10) * place for place in (1, 10, 100))
    return calculated(
        (f"{work}는 몇 도인가요?", f"How many degrees is {work}?"),
        Figure(lambda canvas: _draw_joined(canvas, *parts, labels), seen),
        [
            seen,
            ("자연수와 같은 방법으로 계산하고 °를 붙여요.", "Calculate as with whole numbers, then write °."),
        ],
        work,
        answer,
        "°",
        [NO_REGROUPING.giving(ungrouped), OTHER_OPERATION.giving(other)],
    )

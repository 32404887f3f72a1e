"""Drawing and measuring circles."""

from fractions import Fraction
from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, decimal, generator
from knowledge.generators.drawing import WARM, Canvas, mark_length
from knowledge.generators.geometry.sketching import ORIGIN
from knowledge.generators.geometry.worked import calculated

RADIUS_FOR_DIAMETER = Mistake(
    "circle-radius-diameter-confused",
    ("반지름과 지름을 혼동함", "Confused the radius with the diameter"),
    (
        "중심에서 원 위의 한 점까지가 반지름이에요. 필요한 길이는 반지름인가요, 지름인가요?",
        "A radius runs from the centre to the edge. Do you need the radius or the diameter?",
    ),
)
WRONG_WAY = Mistake(
    "circle-doubled-for-halved",
    ("2배 할 것과 반으로 나눌 것을 바꿈", "Swapped doubling and halving"),
    (
        "지름과 반지름 중 어느 쪽이 더 긴지 그림에서 살펴보세요.",
        "Look at the picture. Which is longer, a radius or a diameter?",
    ),
)
READ_THE_END = Mistake(
    "circle-read-pencil-mark",
    ("컴퍼스의 연필 끝 눈금만 읽음", "Read only the mark under the pencil"),
    (
        "컴퍼스의 침이 눈금 0에 있지 않아요. 침에서 연필까지 몇 칸인가요?",
        "The needle is not at 0. How far is it from needle to pencil?",
    ),
)
AREA_FOR_CIRCUMFERENCE = Mistake(
    "circle-area-circumference-swapped",
    ("원주와 원의 넓이 구하는 방법을 혼동함", "Confused a circle's circumference with its area"),
    (
        "원주는 둘레의 길이, 넓이는 안쪽의 크기예요. 무엇을 구하는 식을 썼나요?",
        "Circumference is the way round; area is the space inside. Which did you find?",
    ),
)
PI_LEFT_OUT = Mistake(
    "circle-pi-left-out",
    ("원주율을 곱하지 않음", "Did not multiply by pi"),
    ("한 단계가 남았어요. 원주율도 곱했나요?", "One step is left. Did you multiply by π?"),
)
POINT_LEFT_OUT = Mistake(
    "circle-point-left-out",
    ("원주율을 곱한 뒤 소수점을 찍지 않음", "Left out the point after multiplying by pi"),
    (
        "3.14는 3보다 조금 큰 수예요. 어림해 보고 소수점을 찍어 보세요.",
        "3.14 is just over 3. Estimate, then place the decimal point.",
    ),
)

PI = Fraction("3.14")
RADIUS, DIAMETER = ("반지름", "radius"), ("지름", "diameter")
TWICE = "한 원에서 지름은 반지름의 2배예요.", "A diameter is twice the radius."


def _circle(radius: int, whole_way: bool) -> tuple[Figure, tuple[str, str]]:
    """With its diameter or its radius marked, and a hint that says which."""
    name, length = (DIAMETER, 2 * radius) if whole_way else (RADIUS, radius)

    def draw(canvas: Canvas) -> None:
        ends = (100, 0), (-100 if whole_way else 0, 0)
        canvas.circle(ORIGIN, 100, role="circle")
        canvas.line(*ends, role="length")
        canvas.dot(ORIGIN)
        mark_length(canvas, *ends, f"{length} cm")

    figure = Figure(draw, (f"{name[0]}이 {length} cm인 원", f"A circle of {name[1]} {length} cm"))
    return figure, (
        f"그림의 {length} cm는 원의 {name[0]}이에요.",
        f"The {length} cm in the picture is the {name[1]}.",
    )


@generator
def radius_and_diameter(rng: Random) -> Problem:
    radius, given_diameter = rng.randint(2, 40), rng.random() < 0.5
    figure, seen = _circle(radius, given_diameter)
    if given_diameter:
        asked, work, answer = RADIUS, f"{2 * radius} ÷ 2", radius
        mistakes = [RADIUS_FOR_DIAMETER.giving(2 * radius), WRONG_WAY.giving(4 * radius)]
    else:
        asked, work, answer = DIAMETER, f"{radius} × 2", 2 * radius
        mistakes = [RADIUS_FOR_DIAMETER.giving(radius)]
        if radius % 2 == 0:
            mistakes.append(WRONG_WAY.giving(radius // 2))
    question = (
        f"그림을 보고 원의 {asked[0]}은 몇 cm인지 구해 보세요.",
        f"What is this circle's {asked[1]}, in cm?",
    )
    return calculated(question, figure, [seen, TWICE], work, answer, "cm", mistakes)


def _draw_compasses(canvas: Canvas, start: int, end: int) -> None:
    centimetre = 32
    canvas.box((-16, -44), 10 * centimetre + 32, 44, fill=WARM)
    for mark in range(11):
        canvas.line((mark * centimetre, 0), (mark * centimetre, -10), width=1)
        canvas.text((mark * centimetre, -25), str(mark), size=15, role="mark")
    canvas.text((10 * centimetre + 22, -25), "cm", size=15, anchor="start")
    needle, pencil = start * centimetre, end * centimetre
    x, y = (needle + pencil) / 2, (160**2 - ((pencil - needle) / 2) ** 2) ** 0.5
    canvas.line((needle, 0), (needle, 24))
    canvas.line((needle, 24), (x, y + 24), (pencil, 40), width=5)
    canvas.polygon(
        (pencil, 0), (pencil + 6, 16), (pencil + 6, 50), (pencil - 6, 50), (pencil - 6, 16), fill=WARM
    )
    canvas.line((x, y + 24), (x, y + 48), width=5)
    canvas.circle((x, y + 24), 8)
    canvas.line((needle, 0), (pencil, 0), role="opening")


@generator
def draw_circles(rng: Random) -> Problem:
    radius = rng.randint(2, 7)
    start = rng.randint(0, min(5, 10 - radius))
    end = start + radius
    figure = Figure(
        lambda canvas: _draw_compasses(canvas, start, end),
        (
            f"cm 자 위의 컴퍼스. 침은 눈금 {start}에, 연필 끝은 눈금 {end}에 있어요.",
            f"Compasses on a cm ruler, with the needle at {start} and the pencil at {end}.",
        ),
    )
    asked = rng.choice([RADIUS, DIAMETER])
    question = (
        f"컴퍼스를 그림과 같이 벌려서 원을 그렸어요. 원의 {asked[0]}은 몇 cm인가요?",
        f"A circle is drawn with the compasses opened like this. What is its {asked[1]}, in cm?",
    )
    opening = (
        "컴퍼스의 침과 연필 끝 사이의 길이가 원의 반지름이 돼요.",
        "The distance from needle to pencil is the radius.",
    )
    if asked == RADIUS:
        marks = (
            f"침은 눈금 {start}에 있어요. 연필 끝까지 몇 칸인지 알아봐요.",
            f"The needle is at {start}. Find how far on the pencil is.",
        )
        mistakes = [READ_THE_END.giving(end), RADIUS_FOR_DIAMETER.giving(2 * radius)]
        return calculated(question, figure, [opening, marks], f"{end} - {start}", radius, "cm", mistakes)
    found = (
        f"반지름은 {end} - {start} = {radius} (cm)예요.",
        f"The radius is {end} - {start} = {radius} (cm).",
    )
    mistakes = [RADIUS_FOR_DIAMETER.giving(radius), READ_THE_END.giving(2 * end)]
    return calculated(question, figure, [opening, found, TWICE], f"{radius} × 2", 2 * radius, "cm", mistakes)


@generator
def circumference(rng: Random) -> Problem:
    radius, given_diameter = rng.randint(2, 25), rng.random() < 0.5
    figure, seen = _circle(radius, given_diameter)
    diameter = 2 * radius
    if not given_diameter:
        doubled = f"{radius} × 2 = {diameter} (cm)"
        seen = f"{seen[0]} 지름은 {doubled}예요.", f"{seen[1]} The diameter is {doubled}."
    return calculated(
        (
            "그림을 보고 원주는 몇 cm인지 구해 보세요. (원주율: 3.14)",
            "What is this circle's circumference, in cm? (π = 3.14)",
        ),
        figure,
        [("(원주) = (지름) × (원주율)이에요.", "Circumference = diameter × π."), seen],
        f"{diameter} × 3.14",
        diameter * PI,
        "cm",
        [
            RADIUS_FOR_DIAMETER.giving(decimal((2 * diameter if given_diameter else radius) * PI)),
            AREA_FOR_CIRCUMFERENCE.giving(decimal(radius**2 * PI)),
            POINT_LEFT_OUT.giving(diameter * 314),
        ],
    )


@generator
def circle_area(rng: Random) -> Problem:
    radius, given_diameter = rng.randint(3, 25), rng.random() < 0.5
    figure, seen = _circle(radius, given_diameter)
    mistakes = [
        AREA_FOR_CIRCUMFERENCE.giving(decimal(2 * radius * PI)),
        PI_LEFT_OUT.giving(radius**2),
        POINT_LEFT_OUT.giving(radius**2 * 314),
    ]
    if given_diameter:
        halved = f"{2 * radius} ÷ 2 = {radius} (cm)"
        seen = f"{seen[0]} 반지름은 {halved}예요.", f"{seen[1]} The radius is {halved}."
        mistakes.insert(0, RADIUS_FOR_DIAMETER.giving(decimal(4 * radius**2 * PI)))
    return calculated(
        (
            "그림을 보고 원의 넓이는 몇 cm²인지 구해 보세요. (원주율: 3.14)",
            "What is this circle's area, in cm²? (π = 3.14)",
        ),
        figure,
        [("(원의 넓이) = (반지름) × (반지름) × (원주율)이에요.", "Area = radius × radius × π."), seen],
        f"{radius} × {radius} × 3.14",
        radius**2 * PI,
        "cm²",
        mistakes,
    )

"""Angles, perimeters and areas."""

from fractions import Fraction
from random import Random

from knowledge.generators.base import Problem, decimal, generator

PI = Fraction("3.14")
POLYGONS = {
    5: ("오각", "pentagon"),
    6: ("육각", "hexagon"),
    7: ("칠각", "heptagon"),
    8: ("팔각", "octagon"),
    9: ("구각", "nonagon"),
    10: ("십각", "decagon"),
}
Pair = tuple[str, str]
AREA, PERIMETER = ("넓이는", "area"), ("둘레는", "perimeter")


def _measure(shape: Pair, asked: Pair, formula: Pair, work: str, value: Fraction | int, unit: str) -> Problem:
    result = f"{work} = {decimal(value)} ({unit})"
    return Problem(
        (f"{shape[0]}의 {asked[0]} 몇 {unit}인가요?", f"What is the {asked[1]}, in {unit}, of {shape[1]}?"),
        decimal(value),
        (f"{formula[0]}\n{result}", f"{formula[1]}\n{result}"),
        unit,
    )


def _angle(question: Pair, fact: Pair, work: str, answer: int) -> Problem:
    return Problem(
        question, answer, (f"{fact[0]}\n{work} = {answer}°", f"{fact[1]}\n{work} = {answer}°"), "°"
    )


def _rectangle(rng: Random) -> tuple[int, int, Pair]:
    a, b = rng.sample(range(3, 20), 2)
    return a, b, (f"가로가 {a} cm, 세로가 {b} cm인 직사각형", f"a rectangle {a} cm by {b} cm")


def _circle(rng: Random) -> tuple[int, Pair]:
    radius = rng.randint(2, 25)
    korean, english, length = rng.choice([("반지름", "radius", radius), ("지름", "diameter", 2 * radius)])
    return radius, (
        f"원주율을 3.14로 할 때, {korean}이 {length} cm인 원",
        f"a circle of {english} {length} cm (π = 3.14)",
    )


@generator
def radius_and_diameter(rng: Random) -> Problem:
    radius, fact = rng.randint(2, 40), ("지름은 반지름의 2배예요.", "A diameter is twice the radius.")
    if rng.randrange(2):
        shape = f"반지름이 {radius} cm인 원", f"a circle of radius {radius} cm"
        return _measure(shape, ("지름은", "diameter"), fact, f"{radius} × 2", radius * 2, "cm")
    shape = f"지름이 {radius * 2} cm인 원", f"a circle of diameter {radius * 2} cm"
    return _measure(shape, ("반지름은", "radius"), fact, f"{radius * 2} ÷ 2", radius, "cm")


@generator
def kinds_of_angle(rng: Random) -> Problem:
    kind = rng.choices(range(3), [4, 1, 4])[0]
    angle = [rng.randint(10, 89), 90, rng.randint(91, 175)][kind]
    reasons = [
        ("0°보다 크고 직각보다 작으므로 예각입니다.", "It is less than 90°, so it is acute."),
        ("90°인 각은 직각입니다.", "An angle of 90° is a right angle."),
        ("직각보다 크고 180°보다 작으므로 둔각입니다.", "It is between 90° and 180°, so it is obtuse."),
    ]
    return Problem(
        (f"크기가 {angle}°인 각은 어떤 각인가요?", f"What kind of angle is {angle}°?"),
        kind + 1,
        reasons[kind],
        choices=[("예각", "acute"), ("직각", "right"), ("둔각", "obtuse")],
    )


@generator
def add_angles(rng: Random) -> Problem:
    a, b = rng.randrange(75, 175, 5), rng.randrange(15, 75, 5)
    sign, answer = rng.choice([("+", a + b), ("-", a - b)])
    work = f"{a}° {sign} {b}°"
    fact = "자연수의 덧셈, 뺄셈과 같은 방법으로 계산해요.", "Angles add and subtract like whole numbers."
    return _angle((f"{work}는 몇 도인가요?", f"How many degrees is {work}?"), fact, work, answer)


@generator
def triangle_angles(rng: Random) -> Problem:
    a, b = rng.randrange(20, 100, 5), rng.randrange(20, 75, 5)
    question = (
        f"삼각형의 두 각의 크기가 {a}°, {b}°예요. 나머지 한 각은 몇 도인가요?",
        f"Two angles of a triangle are {a}° and {b}°. What is the third?",
    )
    fact = "삼각형의 세 각의 크기의 합은 180°예요.", "A triangle's angles add up to 180°."
    return _angle(question, fact, f"180° - {a}° - {b}°", 180 - a - b)


@generator
def quadrilateral_angles(rng: Random) -> Problem:
    a, b, c = (rng.randrange(65, 115, 5) for _ in range(3))
    question = (
        f"사각형의 세 각의 크기가 {a}°, {b}°, {c}°예요. 나머지 한 각은 몇 도인가요?",
        f"Three angles of a quadrilateral are {a}°, {b}° and {c}°. What is the fourth?",
    )
    fact = "사각형의 네 각의 크기의 합은 360°예요.", "A quadrilateral's angles add up to 360°."
    return _angle(question, fact, f"360° - {a}° - {b}° - {c}°", 360 - a - b - c)


@generator
def isosceles_triangles(rng: Random) -> Problem:
    base = rng.randint(15, 85)
    question = (
        f"이등변삼각형에서 크기가 같은 두 각이 각각 {base}°예요. 나머지 한 각은 몇 도인가요?",
        f"Each of the two equal angles of an isosceles triangle is {base}°. What is the third?",
    )
    fact = "180°에서 크기가 같은 두 각을 빼요.", "Take both equal angles from 180°."
    return _angle(question, fact, f"180° - {base}° - {base}°", 180 - 2 * base)


@generator
def parallelogram_angles(rng: Random) -> Problem:
    angle = rng.choice([*range(35, 90), *range(91, 146)])
    question = (
        f"평행사변형의 한 각의 크기가 {angle}°예요. 이 각과 이웃한 각은 몇 도인가요?",
        f"One angle of a parallelogram is {angle}°. What is the angle next to it?",
    )
    fact = "평행사변형에서 이웃한 두 각의 크기의 합은 180°예요.", "Neighbouring angles add up to 180°."
    return _angle(question, fact, f"180° - {angle}°", 180 - angle)


@generator
def regular_polygons(rng: Random) -> Problem:
    sides, length = rng.choice(list(POLYGONS)), rng.randint(2, 20)
    korean, english = POLYGONS[sides]
    shape = f"한 변의 길이가 {length} cm인 정{korean}형", f"a regular {english} with sides of {length} cm"
    fact = f"길이가 같은 변이 {sides}개 있어요.", f"It has {sides} equal sides."
    return _measure(
        shape, ("모든 변의 길이의 합은", "perimeter"), fact, f"{length} × {sides}", length * sides, "cm"
    )


@generator
def rectangle_perimeter(rng: Random) -> Problem:
    a, b, shape = _rectangle(rng)
    return _measure(
        shape, PERIMETER, ("(가로 + 세로) × 2", "(length + width) × 2"), f"({a} + {b}) × 2", 2 * (a + b), "cm"
    )


@generator
def rectangle_area(rng: Random) -> Problem:
    a, b, shape = _rectangle(rng)
    return _measure(shape, AREA, ("가로 × 세로", "length × width"), f"{a} × {b}", a * b, "cm²")


@generator
def parallelogram_area(rng: Random) -> Problem:
    a, b = rng.randint(3, 20), rng.randint(3, 15)
    shape = (
        f"밑변이 {a} cm, 높이가 {b} cm인 평행사변형",
        f"a parallelogram with base {a} cm and height {b} cm",
    )
    return _measure(shape, AREA, ("밑변 × 높이", "base × height"), f"{a} × {b}", a * b, "cm²")


@generator
def triangle_area(rng: Random) -> Problem:
    a, b = rng.randint(3, 20), rng.randrange(2, 17, 2)
    shape = f"밑변이 {a} cm, 높이가 {b} cm인 삼각형", f"a triangle with base {a} cm and height {b} cm"
    return _measure(
        shape, AREA, ("밑변 × 높이 ÷ 2", "base × height ÷ 2"), f"{a} × {b} ÷ 2", a * b // 2, "cm²"
    )


@generator
def rhombus_area(rng: Random) -> Problem:
    a, b = rng.randint(3, 20), rng.randrange(4, 19, 2)
    shape = f"두 대각선의 길이가 {a} cm, {b} cm인 마름모", f"a rhombus with diagonals of {a} cm and {b} cm"
    formula = "한 대각선 × 다른 대각선 ÷ 2", "one diagonal × the other ÷ 2"
    return _measure(shape, AREA, formula, f"{a} × {b} ÷ 2", a * b // 2, "cm²")


@generator
def trapezoid_area(rng: Random) -> Problem:
    (a, b), height = sorted(rng.sample(range(3, 16), 2)), rng.randrange(2, 13, 2)
    shape = (
        f"윗변이 {a} cm, 아랫변이 {b} cm, 높이가 {height} cm인 사다리꼴",
        f"a trapezoid with parallel sides of {a} cm and {b} cm and height {height} cm",
    )
    formula = "(윗변 + 아랫변) × 높이 ÷ 2", "(top + bottom) × height ÷ 2"
    return _measure(shape, AREA, formula, f"({a} + {b}) × {height} ÷ 2", (a + b) * height // 2, "cm²")


@generator
def circumference(rng: Random) -> Problem:
    radius, shape = _circle(rng)
    formula = "지름 × 원주율", "diameter × π"
    return _measure(
        shape, ("원주는", "circumference"), formula, f"{2 * radius} × 3.14", 2 * radius * PI, "cm"
    )


@generator
def circle_area(rng: Random) -> Problem:
    radius, shape = _circle(rng)
    formula = "반지름 × 반지름 × 원주율", "radius × radius × π"
    return _measure(shape, AREA, formula, f"{radius} × {radius} × 3.14", radius**2 * PI, "cm²")

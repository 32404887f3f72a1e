"""Each answer is worked out again from the question's words alone, mostly by search or with Decimal."""

import ast
import operator
import re
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import combinations, count
from statistics import mean

import pytest

from knowledge.generators import GENERATORS, draft_item
from knowledge.generators.korean import fix_particles
from knowledge.items.grading import grade
from knowledge.items.grading.keys import prepare_item

SEEDS = range(200)
OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
SIZES = {"mm": 1, "cm": 10, "m": 10**3, "km": 10**6, "s": 1, "min": 60, "mL": 1, "L": 1000}
SIZES |= {"g": 1, "kg": 10**3, "t": 10**6}
EXPRESSION = r"[-+×÷/(). 0-9]+"


def value_of(text):
    """Evaluates school notation exactly."""
    source = re.sub(r"((?:\d+ )?\d+/\d+)", lambda m: f"({m[1].replace(' ', '+')})", text.strip())
    source = source.translate(str.maketrans("×÷:", "*//"))

    def evaluate(node):
        if isinstance(node, ast.BinOp):
            return OPERATORS[type(node.op)](evaluate(node.left), evaluate(node.right))
        return Fraction(ast.get_source_segment(source, node))

    return evaluate(ast.parse(source, mode="eval").body)


def amount_of(text):
    """`3 km 20 m - 1 km 5 m`, in the smallest unit."""

    def size(unit):
        return SIZES[unit.rstrip("²³")] ** {"²": 2, "³": 3}.get(unit[-1], 1)

    def total(match):
        return str(sum(int(n) * size(unit) for n, unit in re.findall(r"(\d+) (\S+)", match[0])))

    return value_of(re.sub(r"\d+ [a-zL²³]+(?: \d+ [a-zL²³]+)*", total, text))


def first(condition):
    return next(filter(condition, count(1)))


def rounded(number, size, how):
    return Fraction((Decimal(int(number)) / int(size)).quantize(1, how)) * size


def lattice_area(*corners):
    """The shoelace formula, which none of the generators uses."""
    edges = zip(corners, [*corners[1:], corners[0]], strict=True)
    return abs(sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in edges)) / 2


def solid_parts(question, sides):
    tips = sides if "prism" in question else 1
    vertices, faces = sides + tips, sides + (2 if "prism" in question else 1)
    return vertices if "vertices" in question else faces if "faces" in question else vertices + faces - 2


def in_range(question, low, high):
    above = operator.ge if "at least" in question else operator.gt
    below = operator.le if "at most" in question else operator.lt
    return sum(above(n, low) and below(n, high) for n in range(100))


def radius(question, length):
    return length / 2 if "diameter" in question else length


ANGLES = {"triangle-angles": 180, "quadrilateral-angles": 360, "parallelogram-angles": 180}
NAMED_IN_WORDS = {"prisms-and-pyramids", "round-up-or-down", "round-to-nearest"}
POLYGONS = ["pentagon", "hexagon", "heptagon", "octagon", "nonagon", "decagon"]


def remainder_or_quotient(q, a, b):
    return divmod(a, b)["remainder" in q]


# Each takes the English question and the numbers in it.
ORACLES = {
    **{slug: lambda q, *angles, whole=whole: whole - sum(angles) for slug, whole in ANGLES.items()},
    "share-equally": lambda q, people, total: first(lambda n: n * people == total),
    "divide-with-remainder": remainder_or_quotient,
    "divide-by-2-digits": remainder_or_quotient,
    "five-digit-numbers": lambda q, *_: value_of(q.splitlines()[1].replace(",", " +")),
    "place-value": lambda q, digit, number: number - int(str(number).replace(str(digit), "0")),
    "number-ranges": in_range,
    "round-up-or-down": lambda q, n, size: rounded(n, size, ROUND_CEILING if " up " in q else ROUND_FLOOR),
    "round-to-nearest": lambda q, n, size: rounded(n, size, ROUND_HALF_UP),
    "parts-of-a-whole": lambda q, slices, eaten: eaten / slices,
    "fraction-of-a-set": lambda q, top, bottom, total: top / bottom * total,
    "count-factors": lambda q, n: sum((n / d).denominator == 1 for d in range(1, 200)),
    "find-multiples": lambda q, step, floor: first(lambda n: n > floor and n % step == 0),
    "greatest-common-factor": lambda q, a, b: max(n for n in range(1, 200) if a % n == b % n == 0),
    "least-common-multiple": lambda q, a, b: first(lambda n: n % a == n % b == 0),
    "common-denominators": lambda q, a, b, c, d: first(lambda n: n * a % b == n * c % d == 0),
    "tenths": lambda q, lots, step: lots * step,
    "hundredths-and-thousandths": lambda q, lots, step: lots * step,
    "round-quotients": lambda q, a, b: round(a / b, 1),
    "radius-and-diameter": lambda q, n: n * 2 if "the diameter" in q else n / 2,
    "kinds-of-angle": lambda q, angle: 1 + (angle >= 90) + (angle > 90),
    "add-angles": lambda q, a, b: a + b if "+" in q else a - b,
    "isosceles-triangles": lambda q, base: 2 * (90 - base),
    "regular-polygons": lambda q, side: side * next(n for n, name in enumerate(POLYGONS, 5) if name in q),
    "rectangle-perimeter": lambda q, a, b: a + b + a + b,
    "rectangle-area": lambda q, a, b: lattice_area((0, 0), (a, 0), (a, b), (0, b)),
    "parallelogram-area": lambda q, a, h: lattice_area((0, 0), (a, 0), (a + 1, h), (1, h)),
    "triangle-area": lambda q, a, h: lattice_area((0, 0), (a, 0), (1, h)),
    "rhombus-area": lambda q, a, b: lattice_area((-a / 2, 0), (0, b / 2), (a / 2, 0), (0, -b / 2)),
    "trapezoid-area": lambda q, a, b, h: lattice_area((0, 0), (b, 0), (a + 1, h), (1, h)),
    "cuboid-edges": lambda q, *sides: sum(sides * 4),
    "cuboid-volume": lambda q, a, b, c: sum(a for _ in range(int(b)) for _ in range(int(c))),
    "cuboid-surface-area": lambda q, *sides: sum(2 * a * b for a, b in combinations(sides, 2)),
    "prisms-and-pyramids": solid_parts,
    "circumference": lambda q, length, pi: 2 * pi * radius(q, length),
    "circle-area": lambda q, length, pi: pi * radius(q, length) ** 2,
    "number-patterns": lambda q, a, b, c, d: b + d - a if b - a == c - b == d - c else None,
    "correspondence": lambda q, _1, a, _2, b, _3, c, n: c + (n - 3) * (b - a),
    "ratio-as-number": lambda q, a, b: a / b,
    "percentages": lambda q, part, total: first(lambda n: n * total == 100 * part),
    "discounts": lambda q, price, rate: price * (1 - rate / 100),
    "share-in-a-ratio": lambda q, total, a, b: first(lambda n: n * b == (total - n) * a),
    "pictographs": lambda q, *_: sum({"■": 10, "●": 1}.get(mark, 0) for mark in q.splitlines()[1]),
    "bar-graphs": lambda q, scale, pupils: first(lambda n: n * scale == pupils),
    "averages": lambda q, *values: mean(values),
    "chance-as-number": lambda q, white, black: white / (white + black),
    "pie-charts": lambda q, total, share: first(lambda n: n / total == share / 100),
}


def numbers_in(text):
    return [Fraction(number) for number in re.findall(r"[0-9]+(?:\.[0-9]+)?", text)]


def is_right(item):
    question, answer = item.question_en, value_of(item.answer)
    last_line = question.splitlines()[-1]
    if item.generator in ORACLES:
        return ORACLES[item.generator](question, *numbers_in(question)) == answer
    if "□" in last_line:
        left, right = map(amount_of, last_line.replace("□", item.answer).split(" = "))
        return left == right
    if "○" in last_line:
        left, right = map(value_of, last_line.split("○"))
        return {">": left > right, "=": left == right, "<": left < right}[item.local_answer]
    return value_of(re.match(rf"(?:Write )?({EXPRESSION})", last_line)[1]) == answer


@pytest.mark.parametrize("slug", GENERATORS)
def test_a_generator_makes_many_questions_with_right_keys_and_true_solutions(slug):
    items = {}
    for seed in SEEDS:
        item = draft_item(slug, seed)
        assert items.setdefault(item.question, item).answer == item.answer
    assert len(items) >= 40
    for item in list(items.values())[:60]:
        assert is_right(item), item.question_en
        assert value_of(item.answer) >= 0
        prepare_item(item)
        assert grade(item, item.answer if item.choices else item.local_answer)
        wrong = int(item.answer) % 3 + 1 if item.choices else value_of(item.answer) + 1
        assert not grade(item, str(wrong))
        if slug not in NAMED_IN_WORDS:
            assert sorted(numbers_in(item.question)) == sorted(numbers_in(item.question_en))
        assert re.search("[가-힣]", item.question)
        assert not re.search("[가-힣]", item.question_en + item.solution_en + item.unit_en)
        assert not re.search(r"[가-힣]\([는가를와로]\)", item.question + item.solution)
        for line in item.solution.replace("°", "").splitlines():
            steps = re.sub(r" \((%|cm.?)\)$", "", line).split(" = ")
            if len(steps) > 1 and all(re.fullmatch(EXPRESSION, step) for step in steps):
                assert len(set(map(value_of, steps))) == 1, line


@pytest.mark.parametrize("slug", ["simplify-fractions", "mixed-and-improper", "fractions-and-decimals"])
def test_copying_the_question_is_not_right(slug):
    for seed in range(30):
        item = draft_item(slug, seed)
        assert not grade(item, re.match(r"Write (.*?) (as|in) ", item.question_en)[1])


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("3을(를) 2을(를) 10을(를)", "3을 2를 10을"),
        ("2/3은(는) 1 3/4은(는)", "2/3는 1 3/4은"),
        ("7으로(로) 6으로(로) 4으로(로)", "7로 6으로 4로"),
        ("0.25과(와) 18과(와) 90°이(가)", "0.25와 18과 90°가"),
    ],
)
def test_a_particle_follows_the_number_as_it_is_read_aloud(written, read):
    assert fix_particles(written) == read

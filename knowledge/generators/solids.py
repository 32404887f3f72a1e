"""Solids and their nets."""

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


def _cuboid(rng: Random) -> tuple[int, int, int, Pair]:
    a, b, c = rng.sample(range(2, 13), 3)
    return (
        a,
        b,
        c,
        (f"가로가 {a} cm, 세로가 {b} cm, 높이가 {c} cm인 직육면체", f"a cuboid {a} cm by {b} cm by {c} cm"),
    )


@generator
def cuboid_edges(rng: Random) -> Problem:
    a, b, c, shape = _cuboid(rng)
    fact = "길이가 같은 모서리가 4개씩 있어요.", "There are four edges of each length."
    asked = "모든 모서리의 길이의 합은", "total edge length"
    return _measure(shape, asked, fact, f"({a} + {b} + {c}) × 4", 4 * (a + b + c), "cm")


@generator
def prisms_and_pyramids(rng: Random) -> Problem:
    sides = rng.randint(3, 10)
    base = {3: "삼각", 4: "사각"}.get(sides) or POLYGONS[sides][0]
    solid_ko, solid_en, part_ko, part_en, work, count = rng.choice(
        [
            ("기둥", "prism", "면은", "faces", "+ 2", sides + 2),
            ("기둥", "prism", "모서리는", "edges", "× 3", sides * 3),
            ("기둥", "prism", "꼭짓점은", "vertices", "× 2", sides * 2),
            ("뿔", "pyramid", "면은", "faces", "+ 1", sides + 1),
            ("뿔", "pyramid", "모서리는", "edges", "× 2", sides * 2),
            ("뿔", "pyramid", "꼭짓점은", "vertices", "+ 1", sides + 1),
        ]
    )
    return Problem(
        (
            f"{base}{solid_ko}의 {part_ko} 모두 몇 개인가요?",
            f"A {solid_en}'s base has {sides} sides. How many {part_en} has it?",
        ),
        count,
        (
            f"(밑면의 변의 수) {work} = {sides} {work} = {count}",
            f"(sides of the base) {work} = {sides} {work} = {count}",
        ),
        ("개", part_en),
    )


@generator
def cuboid_volume(rng: Random) -> Problem:
    a, b, c, shape = _cuboid(rng)
    formula = "가로 × 세로 × 높이", "length × width × height"
    return _measure(shape, ("부피는", "volume"), formula, f"{a} × {b} × {c}", a * b * c, "cm³")


@generator
def cuboid_surface_area(rng: Random) -> Problem:
    a, b, c, shape = _cuboid(rng)
    fact = "합동인 면이 2개씩 3쌍 있어요.", "The faces come in three equal pairs."
    work = f"({a} × {b} + {b} × {c} + {a} × {c}) × 2"
    return _measure(shape, ("겉넓이는", "surface area"), fact, work, 2 * (a * b + b * c + a * c), "cm²")

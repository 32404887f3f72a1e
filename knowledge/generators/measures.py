"""Units of length, time, capacity, mass, area and volume."""

from random import Random

from knowledge.generators.base import Problem, Words, both, chain, fill_in, generator
from knowledge.models import AnswerForm

MINUTES, SECONDS = ("분", "min"), ("초", "s")


def _amounts(*parts: tuple[int, Words]) -> tuple[str, str]:
    """A Hangul unit is written against its number, and a symbol after a space."""
    named = [(count, *both(unit)) for count, unit in parts if count]
    return (
        " ".join(f"{count} {unit}" if unit[0].isascii() else f"{count}{unit}" for count, unit, _en in named),
        " ".join(f"{count} {unit}" for count, _ko, unit in named),
    )


def _rule(large: Words, size: int, small: Words, work: str) -> tuple[str, str]:
    one, many = _amounts((1, large)), _amounts((size, small))
    return f"{one[0]} = {many[0]}\n{work}", f"{one[1]} = {many[1]}\n{work}"


def _ask(given: Words, answer: int, solution: Words, unit: Words) -> Problem:
    (korean, english), (unit_ko, unit_en) = both(given), both(unit)
    statement = f"{korean} = □ {unit_ko}", f"{english} = □ {unit_en}"
    return fill_in(statement, answer, solution, unit, AnswerForm.DECIMAL)


def _convert(rng: Random, large: Words, size: int, small: Words) -> Problem:
    count, rest = rng.randint(1, 9), rng.randint(1, size - 1)
    total = count * size + rest
    solution = _rule(large, size, small, f"{count * size} + {rest} = {total}")
    return _ask(_amounts((count, large), (rest, small)), total, solution, small)


def _add_or_subtract(rng: Random, large: Words, size: int, small: Words) -> Problem:
    a, b = (
        count * size + rng.randint(1, 19) * size // 20 for count in (rng.randint(4, 7), rng.randint(1, 3))
    )
    sign, total = rng.choice([("+", a + b), ("-", a - b)])
    left, right = (_amounts((amount // size, large), (amount % size, small)) for amount in (a, b))
    given = f"{left[0]} {sign} {right[0]}", f"{left[1]} {sign} {right[1]}"
    return _ask(given, total, _rule(large, size, small, f"{a} {sign} {b} = {total}"), small)


def _rescale(rng: Random, large: str, size: int, small: str) -> Problem:
    count = rng.randint(2, 60)
    if rng.randrange(2):
        solution = _rule(large, size, small, chain(f"{count} × {size}", count * size))
        return _ask(f"{count} {large}", count * size, solution, small)
    solution = _rule(large, size, small, chain(f"{count * size} ÷ {size}", count))
    return _ask(f"{count * size} {small}", count, solution, large)


@generator
def millimetres(rng: Random) -> Problem:
    return _convert(rng, "cm", 10, "mm")


@generator
def kilometres(rng: Random) -> Problem:
    return _convert(rng, "km", 1000, "m")


@generator
def minutes_and_seconds(rng: Random) -> Problem:
    return _convert(rng, MINUTES, 60, SECONDS)


@generator
def add_times(rng: Random) -> Problem:
    return _add_or_subtract(rng, MINUTES, 60, SECONDS)


@generator
def litres(rng: Random) -> Problem:
    return _convert(rng, "L", 1000, "mL")


@generator
def add_capacities(rng: Random) -> Problem:
    return _add_or_subtract(rng, "L", 1000, "mL")


@generator
def kilograms(rng: Random) -> Problem:
    return _convert(rng, *rng.choice([("kg", 1000, "g"), ("t", 1000, "kg")]))


@generator
def add_masses(rng: Random) -> Problem:
    return _add_or_subtract(rng, "kg", 1000, "g")


@generator
def area_units(rng: Random) -> Problem:
    return _rescale(rng, *rng.choice([("m²", 10**4, "cm²"), ("km²", 10**6, "m²")]))


@generator
def volume_units(rng: Random) -> Problem:
    return _rescale(rng, "m³", 10**6, "cm³")

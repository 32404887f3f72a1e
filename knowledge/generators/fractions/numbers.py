"""Choosing and writing the fractions that several topics use."""

from fractions import Fraction
from math import lcm
from random import Random

from knowledge.generators.base import Words, proper_fraction


def unlike_pair(rng: Random) -> tuple[Fraction, Fraction]:
    """Two proper fractions with different denominators, the larger first."""
    a, b = (proper_fraction(rng, [bottom]) for bottom in rng.sample([2, 3, 4, 5, 6, 7, 8, 9, 10, 12], 2))
    return max(a, b), min(a, b)


def over(value: Fraction, bottom: int) -> str:
    return f"{value * bottom}/{bottom}"


def common_denominator_step(a: Fraction, b: Fraction) -> Words:
    x, y = a.denominator, b.denominator
    return (
        f"{x}과(와) {y}의 최소공배수 {lcm(x, y)}을(를) 공통분모로 하여 통분해요.",
        f"Use {lcm(x, y)}, the least common multiple of {x} and {y}, as the common denominator.",
    )

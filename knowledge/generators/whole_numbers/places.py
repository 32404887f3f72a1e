"""Numbers taken apart by place, and sums worked a place at a time."""

from collections.abc import Iterable, Sequence

from knowledge.generators.base import Problem, Words, both, calculate

PLACES = [
    ("일", "ones"),
    ("십", "tens"),
    ("백", "hundreds"),
    ("천", "thousands"),
    ("만", "ten thousands"),
    ("십만", "hundred thousands"),
    ("백만", "millions"),
    ("천만", "ten millions"),
]


def digits_of(number: int) -> list[int]:
    """Ones first, so that a digit's index is its place."""
    return [int(digit) for digit in reversed(str(number))]


def side_by_side(columns: Iterable[int]) -> int:
    """Reads columns, given ones first, as one number, even where a column holds two digits."""
    return int("".join(map(str, reversed(list(columns)))))


def place_values(number: int) -> list[int]:
    """305 is 300 and 5."""
    return [digit * 10**place for place, digit in enumerate(digits_of(number)) if digit][::-1]


def joined(*texts: Words, by: str = "\n") -> tuple[str, str]:
    korean, english = zip(*map(both, texts), strict=True)
    return by.join(korean), by.join(english)


def worked_in_steps(
    expression: str, answer: int, method: Words, steps: Sequence[Words], finish: Words
) -> Problem:
    """A sum in columns. Its hints do all but the last step, for which `finish` says what to do."""
    *early, latest, _last = steps
    solution = joined(method, *steps, f"{expression} = {answer}")
    hints = [method, *early, joined(latest, finish, by=" → ")]
    return calculate(expression, answer, solution).plus(hints=hints, column=expression)

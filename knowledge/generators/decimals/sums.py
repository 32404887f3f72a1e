"""Adding and subtracting decimals."""

from collections.abc import Callable
from fractions import Fraction
from random import Random

from knowledge.generators.base import (
    Mistake,
    Problem,
    calculate,
    decimal,
    generator,
    unround,
)
from knowledge.generators.solutions import worked

MISALIGNED = Mistake(
    "decimal-points-not-lined-up",
    ("소수점이 아닌 오른쪽 끝을 맞추어 계산함", "Lined up the last digits, not the points"),
    ("오른쪽 끝이 아니라 소수점끼리 맞추어 써 보세요.", "Line up the decimal points, not the last digits."),
)
NOT_CARRIED = Mistake(
    "decimal-carry-lost",
    ("소수의 덧셈에서 받아올림을 빠뜨림", "Did not carry when adding decimals"),
    (
        "같은 자리의 합이 10이거나 10보다 크면 윗자리로 받아올려요.",
        "When a column makes 10 or more, carry to the next place.",
    ),
)
SMALLER_FROM_LARGER = Mistake(
    "decimal-smaller-from-larger",
    (
        "소수의 각 자리에서 큰 수에서 작은 수를 뺌",
        "Took the smaller digit from the larger in each decimal place",
    ),
    (
        "위의 숫자가 작거나 비어 있으면 윗자리에서 받아내려요.",
        "Where the top digit is smaller or missing, regroup from the next place.",
    ),
)
NOT_REDUCED = Mistake(
    "decimal-borrow-not-taken",
    ("소수의 뺄셈에서 받아내린 자리를 줄이지 않음", "Regrouped a decimal without reducing the next place"),
    (
        "받아내려 준 자리는 1만큼 작아져요. 그 자리를 다시 보세요.",
        "The place that you regroup from goes down by 1. Check it again.",
    ),
)
POINT_DROPPED = Mistake(
    "decimal-point-left-out",
    ("답에 소수점을 찍지 않음", "Left the point out of the answer"),
    (
        "숫자는 잘 계산했어요. 어림해 보고 알맞은 곳에 소수점을 찍어요.",
        "The digits are right. Estimate the answer, and put the point in.",
    ),
)


def _hundredths(count: int) -> str:
    return decimal(Fraction(count, 100))


def _by_column(a: int, b: int, digit: Callable[[int, int], int]) -> str:
    """Hundredths worked a column at a time, with nothing passed between the columns."""
    ones, tenth, last = digit(a // 100, b // 100), digit(a // 10 % 10, b // 10 % 10), digit(a % 10, b % 10)
    return _hundredths(100 * ones + 10 * (tenth % 10) + last % 10)


def _sum(a: int, sign: str, b: int, *mistakes: tuple[Mistake, int | str]) -> Problem:
    """`a` and `b` are hundredths."""
    total = a + b if sign == "+" else a - b
    left, right, answer = map(_hundredths, (a, b, total))
    expression = f"{left} {sign} {right}"
    align = (
        "소수점끼리 맞추어 쓰고, 비어 있는 자리는 0으로 생각해요.",
        "Line up the points, and think of any empty place as 0.",
    )
    counted = (
        f"{left}은(는) 0.01이 {a}개, {right}은(는) 0.01이 {b}개예요.",
        f"{left} is {a} hundredths, and {right} is {b} hundredths.",
    )
    last = (
        f"{a} {sign} {b}처럼 계산하고 소수점을 그대로 내려 찍어요.",
        f"Work it like {a} {sign} {b}, and bring the point straight down.",
    )
    result = f"0.01이 {total}개이므로 {answer}입니다.", f"{total} hundredths is {answer}."
    return calculate(expression, answer, worked(align, counted, f"{a} {sign} {b} = {total}", result)).plus(
        hints=[align, counted, last],
        mistakes=[*mistakes, POINT_DROPPED.giving(total)],
        column=expression,
    )


@generator
def add_decimals(rng: Random) -> Problem:
    a, digits, shift = unround(rng, 11, 899), unround(rng, 11, 99), rng.choice([1, 10])
    b = digits * shift
    return _sum(
        a,
        "+",
        b,
        MISALIGNED.giving(_hundredths(a + digits)),
        NOT_CARRIED.giving(_by_column(a, b, lambda x, y: x + y)),
    )


@generator
def subtract_decimals(rng: Random) -> Problem:
    a, b = rng.choice([unround(rng, 501, 999), unround(rng, 51, 99) * 10]), unround(rng, 11, 499)
    mistakes = [
        SMALLER_FROM_LARGER.giving(_by_column(a, b, lambda x, y: abs(x - y))),
        NOT_REDUCED.giving(_by_column(a, b, lambda x, y: x - y)),
    ]
    if a % 10 == 0 and a // 10 > b:
        mistakes.append(MISALIGNED.giving(_hundredths(a // 10 - b)))
    return _sum(a, "-", b, *mistakes)

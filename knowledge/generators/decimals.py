"""Decimals. Values are Fractions throughout, and become digits only when they are written."""

from fractions import Fraction
from random import Random

from knowledge.generators.base import (
    Problem,
    calculate,
    chain,
    compare,
    decimal,
    generator,
    proper_fraction,
    unround,
)
from knowledge.models import AnswerForm


def _counted(count: int, bottom: int) -> Problem:
    step, answer = decimal(Fraction(1, bottom)), decimal(Fraction(count, bottom))
    return Problem(
        (f"{step}이 {count}개인 수를 소수로 나타내어 보세요.", f"Write {count} lots of {step} as a decimal."),
        answer,
        (
            f"{step}이 {bottom}개이면 1이에요. {step}이 {count}개이면 {answer}입니다.",
            f"{bottom} lots of {step} make 1, so {count} lots make {answer}.",
        ),
        form=AnswerForm.DECIMAL,
    )


def _sum(a: int, sign: str, b: int) -> Problem:
    """`a` and `b` are hundredths."""
    total = a + b if sign == "+" else a - b
    left, right, answer = (decimal(Fraction(count, 100)) for count in (a, b, total))
    solution = (
        f"0.01이 {a} {sign} {b} = {total}(개)이므로 {answer}입니다.",
        f"In hundredths, {a} {sign} {b} = {total}, which is {answer}.",
    )
    return calculate(f"{left} {sign} {right}", answer, solution)


def _product(a: int, a_scale: int, b: int, b_scale: int) -> Problem:
    scale = a_scale * b_scale
    left, right, answer = map(decimal, (Fraction(a, a_scale), Fraction(b, b_scale), Fraction(a * b, scale)))
    solution = (
        f"{a} × {b} = {a * b}의 1/{scale}배이므로 {answer}입니다.",
        f"It is 1/{scale} of {a} × {b} = {a * b}, which is {answer}.",
    )
    return calculate(f"{left} × {right}", answer, solution)


@generator
def tenths(rng: Random) -> Problem:
    return _counted(unround(rng, 2, 99), 10)


@generator
def hundredths_and_thousandths(rng: Random) -> Problem:
    return _counted(unround(rng, 2, 999), rng.choice([100, 1000]))


@generator
def compare_decimals(rng: Random) -> Problem:
    whole = rng.randint(0, 9)
    a, b = rng.sample([Fraction(rng.randint(1, 9), 10), Fraction(unround(rng, 1, 99), 100)], 2)
    reason = (
        "자연수 부분이 같으면 소수 첫째 자리부터 차례로 비교해요.",
        "Compare the tenths, then the hundredths.",
    )
    return compare(decimal(whole + a), decimal(whole + b), a - b, reason)


@generator
def scale_decimals(rng: Random) -> Problem:
    value, places = Fraction(unround(rng, 11, 999), rng.choice([10, 100, 1000])), rng.randint(1, 3)
    answer = decimal(value * 10**places)
    solution = (
        f"10배 할 때마다 소수점이 오른쪽으로 한 자리씩 옮겨지므로 {answer}입니다.",
        f"Each × 10 moves every digit one place to the left, which gives {answer}.",
    )
    return calculate(f"{decimal(value)} × {10**places}", answer, solution)


@generator
def add_decimals(rng: Random) -> Problem:
    return _sum(unround(rng, 11, 899), "+", unround(rng, 11, 99) * rng.choice([1, 10]))


@generator
def subtract_decimals(rng: Random) -> Problem:
    return _sum(rng.choice([unround(rng, 501, 999), unround(rng, 51, 99) * 10]), "-", unround(rng, 11, 499))


@generator
def fractions_and_decimals(rng: Random) -> Problem:
    value = proper_fraction(rng, [2, 4, 5, 8, 20, 25, 50])
    digits = decimal(value)
    bottom = 10 ** len(digits.partition(".")[2])
    steps = [str(value), f"{value * bottom}/{bottom}", digits]
    if rng.randrange(2):
        question = f"{value}을(를) 소수로 나타내어 보세요.", f"Write {value} as a decimal."
        return Problem(question, digits, chain(*steps), form=AnswerForm.DECIMAL)
    question = f"{digits}을(를) 기약분수로 나타내어 보세요.", f"Write {digits} as a fraction in lowest terms."
    return Problem(question, str(value), chain(*reversed(steps)), form=AnswerForm.SIMPLEST)


@generator
def multiply_decimal_by_whole(rng: Random) -> Problem:
    return _product(unround(rng, 2, 199), rng.choice([10, 100]), rng.randint(2, 9), 1)


@generator
def multiply_decimals(rng: Random) -> Problem:
    return _product(unround(rng, 2, 99), rng.choice([10, 100]), unround(rng, 2, 29), 10)


@generator
def divide_decimal_by_whole(rng: Random) -> Problem:
    divisor, scale = rng.randint(2, 9), rng.choice([10, 100])
    count = rng.choice([count for count in range(11, 200) if count * divisor % 10])
    answer = decimal(Fraction(count, scale))
    solution = (
        f"{count * divisor} ÷ {divisor} = {count}의 1/{scale}배이므로 {answer}입니다.",
        f"It is 1/{scale} of {count * divisor} ÷ {divisor} = {count}, which is {answer}.",
    )
    return calculate(f"{decimal(Fraction(count * divisor, scale))} ÷ {divisor}", answer, solution)


@generator
def quotient_as_decimal(rng: Random) -> Problem:
    value = proper_fraction(rng, [2, 4, 5, 20, 25]) + rng.randint(0, 6)
    a, b = value.as_integer_ratio()
    return Problem(
        (f"{a} ÷ {b}의 몫을 소수로 나타내어 보세요.", f"Write {a} ÷ {b} as a decimal."),
        decimal(value),
        chain(f"{a} ÷ {b}", value, f"{value * 100}/100", decimal(value)),
        form=AnswerForm.DECIMAL,
    )


@generator
def divide_decimals(rng: Random) -> Problem:
    divisor, quotient, scale = unround(rng, 2, 35), rng.randint(3, 24), rng.choice([10, 100])
    expression = f"{decimal(Fraction(divisor * quotient, scale))} ÷ {decimal(Fraction(divisor, scale))}"
    work = chain(expression, f"{divisor * quotient} ÷ {divisor}", quotient)
    solution = (
        f"두 수를 똑같이 {scale}배 해도 몫은 같아요.\n{work}",
        f"Multiply both numbers by {scale}.\n{work}",
    )
    return calculate(expression, quotient, solution, AnswerForm.DECIMAL)


@generator
def round_quotients(rng: Random) -> Problem:
    b = rng.choice([3, 7, 9, 11])
    a = b * rng.randint(1, 9) + rng.randint(1, b - 1)
    hundredths = a * 100 // b
    answer = decimal(Fraction((hundredths + 5) // 10, 10))
    work = f"{a} ÷ {b} = {hundredths // 100}.{hundredths % 100:02}…"
    return Problem(
        (
            f"{a} ÷ {b}의 몫을 반올림하여 소수 첫째 자리까지 나타내어 보세요.",
            f"Work out {a} ÷ {b} to one decimal place.",
        ),
        answer,
        (
            f"{work}\n소수 둘째 자리에서 반올림하면 {answer}입니다.",
            f"{work}\nThe hundredths digit rounds it to {answer}.",
        ),
        form=AnswerForm.DECIMAL,
    )

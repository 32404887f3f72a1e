"""Multiplying and dividing decimals."""

from fractions import Fraction
from random import Random

from knowledge.generators.base import (
    Mistake,
    Problem,
    calculate,
    chain,
    decimal,
    generator,
    proper_fraction,
    unround,
)
from knowledge.generators.decimals.place_value import PLACES
from knowledge.generators.decimals.sums import POINT_DROPPED
from knowledge.generators.solutions import worked
from knowledge.models import AnswerForm

POINT_TOO_FAR_RIGHT = Mistake(
    "decimal-point-too-far-right",
    ("소수점을 한 자리 오른쪽에 찍음", "Put the point one place too far right"),
    (
        "숫자는 맞는데 답이 너무 커요. 어림해 보고 소수점의 위치를 확인해요.",
        "The digits are right, but the answer is too large. Estimate it, and check the point.",
    ),
)
POINT_TOO_FAR_LEFT = Mistake(
    "decimal-point-too-far-left",
    ("소수점을 한 자리 왼쪽에 찍음", "Put the point one place too far left"),
    (
        "숫자는 맞는데 답이 너무 작아요. 어림해 보고 소수점의 위치를 확인해요.",
        "The digits are right, but the answer is too small. Estimate it, and check the point.",
    ),
)
POINT_BROUGHT_DOWN = Mistake(
    "decimal-product-point-brought-down",
    ("곱의 소수점을 덧셈처럼 내려 찍음", "Brought the point straight down in a product"),
    (
        "곱셈에서는 소수점을 그대로 내리지 않아요. 두 수의 소수 자릿수를 더해 보세요.",
        "In multiplying, the point does not come straight down. Count the decimal places of both numbers.",
    ),
)
PARTS_MULTIPLIED = Mistake(
    "decimal-parts-multiplied-separately",
    ("소수점 앞뒤를 따로 곱하여 이어 씀", "Multiplied the two sides of the point separately"),
    (
        "소수 부분의 곱이 1을 넘으면 일의 자리로 올려야 해요.",
        "When the decimal part comes to more than 1, carry it into the ones.",
    ),
)
ZERO_SKIPPED = Mistake(
    "decimal-quotient-zero-skipped",
    ("몫의 소수 첫째 자리에 0을 빠뜨림", "Left the 0 out of a quotient's tenths"),
    (
        "내린 수를 나눌 수 없는 자리에는 몫에 0을 쓰고 다음 수를 내려요.",
        "Where you cannot divide, write 0 in the quotient before bringing down the next digit.",
    ),
)
REMAINDER_AS_DECIMAL = Mistake(
    "decimal-remainder-after-point",
    ("나머지를 소수점 뒤에 그대로 씀", "Wrote the remainder after the point"),
    (
        "나머지는 소수 부분이 아니에요. 0을 내려 계속 나누어 보세요.",
        "The remainder is not the decimal part. Bring down a 0 and keep dividing.",
    ),
)
STOPPED_EARLY = Mistake(
    "decimal-division-stopped-early",
    ("나머지가 남았는데 나눗셈을 멈춤", "Stopped dividing with a remainder left"),
    (
        "아직 나머지가 있어요. 0을 내려 끝까지 나누어 보세요.",
        "There is still a remainder. Bring down a 0 and carry on.",
    ),
)
DIVISOR_SCALED = Mistake(
    "decimal-only-divisor-scaled",
    ("나누는 수의 소수점만 옮김", "Moved the point in the divisor only"),
    (
        "나누어지는 수의 소수점도 똑같이 옮겨야 몫이 같아요.",
        "Move the point just as far in the number being divided.",
    ),
)
DIVIDEND_SCALED = Mistake(
    "decimal-only-dividend-scaled",
    ("나누어지는 수의 소수점만 옮김", "Moved the point in the dividend only"),
    ("나누는 수의 소수점도 똑같이 옮겨야 몫이 같아요.", "Move the point just as far in the divisor."),
)
CUT_OFF = Mistake(
    "decimal-quotient-cut-off",
    ("몫을 반올림하지 않고 버림", "Cut the quotient off without rounding"),
    (
        "소수 둘째 자리 숫자까지 구해서 올릴지 버릴지 정해요.",
        "Find the hundredths digit, and let it decide whether to round up.",
    ),
)
ROUNDED_UP = Mistake(
    "decimal-quotient-rounded-up",
    ("몫을 버려야 하는데 올림", "Rounded a quotient up instead of down"),
    (
        "소수 둘째 자리 숫자가 5보다 작으면 올리지 않아요.",
        "If the hundredths digit is below 5, do not round up.",
    ),
)
WRONG_PLACE = Mistake(
    "decimal-quotient-rounded-elsewhere",
    ("몫을 다른 자리까지 반올림함", "Rounded a quotient to the wrong place"),
    (
        "소수 첫째 자리까지 나타내려면 소수 둘째 자리에서 반올림해요.",
        "One decimal place means one digit after the point.",
    ),
)


def _scaled_down(
    expression: str, whole_sum: str, count: int, scale: int, *likelier: tuple[Mistake, int | str]
) -> Problem:
    """A product or quotient that is 1/`scale` of `whole_sum`, which comes to `count`."""
    value = Fraction(count, scale)
    start = (
        f"소수점이 없다고 생각하고 {whole_sum}을(를) 먼저 계산해요.",
        f"Leave out the points, and work out {whole_sum} first.",
    )
    size = f"{expression}은(는) {whole_sum}의 1/{scale}배예요.", f"{expression} is 1/{scale} of {whole_sum}."
    places = len(str(scale)) - 1
    move = (
        f"{count}에서 소수점을 왼쪽으로 {PLACES[places]} 옮겨요.",
        f"Take {count}, and move the point left by {places}.",
    )
    solution = worked(start, chain(whole_sum, count), size, move, chain(expression, decimal(value)))
    mistakes = [
        *likelier,
        POINT_DROPPED.giving(count),
        POINT_TOO_FAR_RIGHT.giving(decimal(value * 10)),
        POINT_TOO_FAR_LEFT.giving(decimal(value / 10)),
    ]
    return calculate(expression, decimal(value), solution).plus(
        hints=[start, size, move], mistakes=mistakes, column=expression
    )


@generator
def multiply_decimal_by_whole(rng: Random) -> Problem:
    count, scale, times = unround(rng, 2, 199), rng.choice([10, 100]), rng.randint(2, 9)
    whole, rest = divmod(count, scale)
    apart = [PARTS_MULTIPLIED.giving(f"{whole * times}.{rest * times}")] if rest * times > scale else []
    expression = f"{decimal(Fraction(count, scale))} × {times}"
    return _scaled_down(expression, f"{count} × {times}", count * times, scale, *apart)


@generator
def multiply_decimals(rng: Random) -> Problem:
    a, scale, b = unround(rng, 2, 99), rng.choice([10, 100]), unround(rng, 2, 29)
    expression = f"{decimal(Fraction(a, scale))} × {decimal(Fraction(b, 10))}"
    brought_down = POINT_BROUGHT_DOWN.giving(decimal(Fraction(a * b, scale)))
    return _scaled_down(expression, f"{a} × {b}", a * b, scale * 10, brought_down)


@generator
def divide_decimal_by_whole(rng: Random) -> Problem:
    divisor, scale = rng.randint(2, 9), rng.choice([10, 100])
    count = rng.choice([count for count in range(11, 200) if count * divisor % 10])
    quotient, dividend = decimal(Fraction(count, scale)), count * divisor
    skipped = [ZERO_SKIPPED.giving(quotient.replace(".0", "."))] if ".0" in quotient else []
    expression = f"{decimal(Fraction(dividend, scale))} ÷ {divisor}"
    return _scaled_down(expression, f"{dividend} ÷ {divisor}", count, scale, *skipped)


@generator
def quotient_as_decimal(rng: Random) -> Problem:
    value = proper_fraction(rng, [2, 4, 5, 20, 25]) + rng.randint(0, 6)
    a, b = value.as_integer_ratio()
    scale = 10 if 10 % b == 0 else 100
    expression, scaled = f"{a} ÷ {b}", f"{a * scale} ÷ {b}"
    padded = f"{a}.{str(scale)[1:]}"
    hints = [
        (
            f"{a}을(를) {padded}으로 생각하면 0을 내려 계속 나눌 수 있어요.",
            f"Think of {a} as {padded}, so that you can keep dividing.",
        ),
        (f"{scaled}을(를) 계산해요.", f"Work out {scaled}."),
        (f"{expression}의 몫은 그 몫의 1/{scale}배예요.", f"{expression} is 1/{scale} of that."),
    ]
    return Problem(
        (f"{expression}의 몫을 소수로 나타내어 보세요.", f"Write {expression} as a decimal."),
        decimal(value),
        worked(hints[0], chain(scaled, value * scale), hints[2], chain(expression, decimal(value))),
        form=AnswerForm.DECIMAL,
        hints=hints,
        mistakes=[
            REMAINDER_AS_DECIMAL.giving(f"{a // b}.{a % b}"),
            POINT_TOO_FAR_RIGHT.giving(decimal(value * 10)),
            STOPPED_EARLY.giving(decimal(Fraction(a * scale // 10 // b, scale // 10))),
        ],
        column=expression,
    )


@generator
def divide_decimals(rng: Random) -> Problem:
    divisor, quotient, scale = unround(rng, 2, 35), rng.randint(3, 24), rng.choice([10, 100])
    left, right = (decimal(Fraction(count, scale)) for count in (divisor * quotient, divisor))
    expression, scaled = f"{left} ÷ {right}", f"{divisor * quotient} ÷ {divisor}"
    hints = [
        (
            f"나누는 수 {right}을(를) {scale}배 하면 자연수가 돼요.",
            f"Multiplying the divisor {right} by {scale} makes it a whole number.",
        ),
        (
            f"{left}도 똑같이 {scale}배 하면 몫은 그대로예요.",
            f"Multiply {left} by {scale} too, and the quotient stays the same.",
        ),
        (f"{scaled}을(를) 계산해요.", f"Work out {scaled}."),
    ]
    solution = worked(*hints[:2], chain(expression, scaled, quotient))
    return calculate(expression, quotient, solution, AnswerForm.DECIMAL).plus(
        hints=hints,
        mistakes=[
            DIVISOR_SCALED.giving(decimal(Fraction(quotient, scale))),
            DIVIDEND_SCALED.giving(quotient * scale),
        ],
        column=expression,
    )


@generator
def round_quotients(rng: Random) -> Problem:
    b = rng.choice([3, 7, 9, 11])
    a = b * rng.randint(1, 9) + rng.randint(1, b - 1)
    hundredths = a * 100 // b
    cut, answer = hundredths // 10, decimal(Fraction((hundredths + 5) // 10, 10))
    work = f"{a} ÷ {b} = {hundredths // 100}.{hundredths % 100:02}…"
    divide = f"{a} ÷ {b}의 몫을 소수 둘째 자리까지 구해요.", f"Work out {a} ÷ {b} as far as the hundredths."
    rule = (
        "소수 둘째 자리 숫자가 5보다 작으면 버리고, 5 이상이면 올려요.",
        "Round down if the hundredths digit is below 5, and otherwise up.",
    )
    return Problem(
        (
            f"{a} ÷ {b}의 몫을 반올림하여 소수 첫째 자리까지 나타내어 보세요.",
            f"Work out {a} ÷ {b} to one decimal place.",
        ),
        answer,
        worked(divide, work, rule, (f"반올림하면 {answer}입니다.", f"It rounds to {answer}.")),
        form=AnswerForm.DECIMAL,
        hints=[divide, (f"몫을 구하면 {work}입니다.", f"You get {work}"), rule],
        mistakes=[
            CUT_OFF.giving(decimal(Fraction(cut, 10))),
            WRONG_PLACE.giving(decimal(round(Fraction(a, b), 2))),
            REMAINDER_AS_DECIMAL.giving(f"{a // b}.{a % b}"),
            ROUNDED_UP.giving(decimal(Fraction(cut + 1, 10))),
        ],
        column=f"{a} ÷ {b}",
    )

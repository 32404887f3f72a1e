"""Multiplying and dividing fractions and mixed numbers."""

from fractions import Fraction
from math import lcm
from random import Random

from knowledge.generators.base import (
    Mistake,
    Problem,
    Words,
    calculate,
    chain,
    generator,
    mixed,
    proper_fraction,
)
from knowledge.generators.fractions.figures import area_model, circles
from knowledge.generators.fractions.meaning import WHOLE_ADDED_TO_NUMERATOR
from knowledge.generators.fractions.numbers import unlike_pair
from knowledge.generators.solutions import worked
from knowledge.models import AnswerForm

BOTH_MULTIPLIED = Mistake(
    "fraction-whole-times-both",
    ("자연수를 분모와 분자에 모두 곱함", "Multiplied numerator and denominator by the whole number"),
    (
        "분모에도 곱하면 처음과 크기가 같아요. 조각의 크기는 그대로이고 개수만 늘어나요.",
        "Multiplying both leaves the fraction as it was. Only the number of pieces grows.",
    ),
)
DENOMINATOR_MULTIPLIED = Mistake(
    "fraction-whole-times-denominator",
    ("자연수를 분모에 곱함", "Multiplied the denominator by the whole number"),
    (
        "분모에 곱하면 조각이 작아져요. 조각의 개수를 나타내는 수에 곱해요.",
        "That makes the pieces smaller. Multiply the number that counts them.",
    ),
)
ADDED_INSTEAD = Mistake(
    "fraction-added-for-multiplied",
    ("분수를 곱하지 않고 더함", "Added instead of multiplying fractions"),
    (
        "두 수를 더한 값이에요. 곱셈 기호를 다시 보세요.",
        "That is the sum. Look at the multiplication sign again.",
    ),
)
DENOMINATORS_NOT_MULTIPLIED = Mistake(
    "fraction-multiplied-numerators-only",
    ("분모를 같게 두고 분자끼리만 곱함", "Kept a common denominator and multiplied only the numerators"),
    ("덧셈과 달리 곱셈에서는 분모끼리도 곱해요.", "Unlike in adding, you multiply the denominators too."),
)
CROSS_MULTIPLIED = Mistake(
    "fraction-cross-multiplied",
    ("분자와 분모를 엇갈려 곱함", "Multiplied numerators by denominators"),
    (
        "엇갈려 곱했네요. 분자는 분자끼리, 분모는 분모끼리 곱해요.",
        "You multiplied crosswise. Multiply top by top and bottom by bottom.",
    ),
)
PARTS_MULTIPLIED = Mistake(
    "fraction-multiplied-parts-separately",
    ("자연수끼리, 분수끼리 따로 곱함", "Multiplied the wholes and the fractions separately"),
    (
        "따로 곱하면 빠지는 부분이 생겨요. 먼저 가분수로 바꾸어 보세요.",
        "That leaves some of the product out. Change to improper fractions first.",
    ),
)
NOT_INVERTED = Mistake(
    "fraction-divisor-not-inverted",
    ("나누는 수를 그대로 곱함", "Multiplied by the divisor as it was"),
    (
        "÷를 ×로 바꿀 때는 나누는 수도 바꾸어야 해요. 얼마를 곱해야 할까요?",
        "When ÷ becomes ×, the divisor changes too. What should you multiply by?",
    ),
)
WRONG_WAY_ROUND = Mistake(
    "fraction-divided-backwards",
    ("나누는 수와 나누어지는 수를 바꾸어 계산함", "Divided the wrong way round"),
    (
        "거꾸로 나눈 값이에요. ÷ 뒤에 있는 수가 나누는 수예요.",
        "That is the division the other way round. The divisor is the number after ÷.",
    ),
)
BOTH_INVERTED = Mistake(
    "fraction-both-inverted",
    ("두 분수의 분모와 분자를 모두 바꿈", "Turned both fractions over"),
    (
        "앞의 분수는 그대로 두고, 나누는 분수만 분모와 분자를 바꾸어요.",
        "Keep the first fraction, and turn over only the divisor.",
    ),
)
WHOLE_NOT_DIVIDED = Mistake(
    "fraction-whole-part-not-divided",
    ("대분수의 분수 부분만 나눔", "Divided only the fraction part of a mixed number"),
    (
        "자연수 부분도 나누어야 해요. 먼저 가분수로 바꾸어 보세요.",
        "The whole number must be divided too. Change to an improper fraction first.",
    ),
)
REMAINDER_OVER_DIVIDEND = Mistake(
    "fraction-remainder-over-dividend",
    ("나누어지는 수를 나머지의 분모로 씀", "Put the remainder over the dividend"),
    (
        "남은 것도 나누는 수만큼 똑같이 나누어요. 분모를 다시 보세요.",
        "What is left is shared by the divisor too. Look at your denominator.",
    ),
)


def _improper_steps(*values: Fraction) -> list[Words]:
    changes = ", ".join(
        chain(mixed(each), each) for each in dict.fromkeys(values) if mixed(each) != str(each)
    )
    if not changes:
        return []
    return [(f"대분수를 가분수로 바꾸어요. {changes}", f"Change to improper fractions: {changes}")]


def _product(a: Fraction, b: Fraction, first: list[Words]) -> Problem:
    expression, tops = f"{mixed(a)} × {mixed(b)}", f"{a.numerator} × {b.numerator}"
    bottoms = f"{a.denominator} × {b.denominator}"
    if b.denominator == 1:
        rule = (
            f"분모 {a.denominator}은(는) 그대로 두고 분자에 자연수를 곱해요. 분자는 {tops}입니다.",
            f"Keep the denominator {a.denominator}. The numerator is {tops}.",
        )
    else:
        rule = (
            f"분자끼리 {tops}, 분모끼리 {bottoms}을(를) 계산해요.",
            f"Multiply the numerators, {tops}, and the denominators, {bottoms}.",
        )
    unreduced = f"{a.numerator * b.numerator}/{a.denominator * b.denominator}"
    work = chain(expression, f"{a} × {b}", unreduced, a * b, mixed(a * b))
    return calculate(expression, mixed(a * b), worked(*first, rule, work)).plus(hints=[*first, rule])


def _quotient(a: Fraction, b: Fraction, *likelier: tuple[Mistake, int | str]) -> Problem:
    expression, inverse = f"{mixed(a)} ÷ {mixed(b)}", 1 / b
    hints = [
        *_improper_steps(a, b),
        (
            f"{b}으로(로) 나누는 것은 {inverse}을(를) 곱하는 것과 같아요.",
            f"Dividing by {b} is the same as multiplying by {inverse}.",
        ),
        (f"곱셈으로 나타낸 {a} × {inverse}을(를) 계산해요.", f"Now work out {a} × {inverse}."),
    ]
    top, bottom = a.numerator * b.denominator, a.denominator * b.numerator
    work = chain(
        expression, f"{a} × {inverse}", f"{top}/{bottom}" if bottom > 1 else top, a / b, mixed(a / b)
    )
    mistakes = [*likelier, NOT_INVERTED.giving(mixed(a * b)), WRONG_WAY_ROUND.giving(mixed(b / a))]
    if a.denominator > 1 and b.denominator > 1:
        mistakes.append(BOTH_INVERTED.giving(mixed(inverse / a)))
    return calculate(expression, mixed(a / b), worked(*hints[:-1], work)).plus(hints=hints, mistakes=mistakes)


@generator
def multiply_fraction_by_whole(rng: Random) -> Problem:
    part, times = proper_fraction(rng), rng.randint(2, 12)
    top, bottom = part.as_integer_ratio()
    meaning = (
        f"{part} × {times}은(는) {part}을(를) {times}번 더한 것과 같아요.",
        f"{part} × {times} is {times} lots of {part}.",
    )
    return _product(part, Fraction(times), [meaning]).plus(
        mistakes=[
            BOTH_MULTIPLIED.giving(f"{top * times}/{bottom * times}"),
            DENOMINATOR_MULTIPLIED.giving(f"{top}/{bottom * times}"),
            ADDED_INSTEAD.giving(mixed(part + times)),
        ],
        figure=circles(bottom, top, times),
    )


@generator
def multiply_fractions(rng: Random) -> Problem:
    a, b = proper_fraction(rng), proper_fraction(rng, range(2, 10))
    meaning = (
        f"정사각형의 가로를 {a.denominator}칸, 세로를 {b.denominator}칸으로 나누어요. "
        "곱은 색칠한 부분이 전체의 얼마인지와 같아요.",
        f"Cut the square into {a.denominator} columns and {b.denominator} rows. "
        "The product is the fraction of it that is shaded.",
    )
    bottom = lcm(a.denominator, b.denominator)
    return _product(a, b, [meaning]).plus(
        mistakes=[
            DENOMINATORS_NOT_MULTIPLIED.giving(f"{a * bottom * b * bottom}/{bottom}"),
            CROSS_MULTIPLIED.giving(mixed(a / b)),
            ADDED_INSTEAD.giving(mixed(a + b)),
        ],
        figure=area_model(a, b),
    )


@generator
def multiply_mixed_numbers(rng: Random) -> Problem:
    a, b = (rng.randint(1, 3) + proper_fraction(rng, range(2, 7)) for _ in range(2))
    x, y = (Fraction(int(each) + (each % 1).numerator, each.denominator) for each in (a, b))
    return _product(a, b, _improper_steps(a, b)).plus(
        mistakes=[
            PARTS_MULTIPLIED.giving(mixed(int(a) * int(b) + (a % 1) * (b % 1))),
            WHOLE_ADDED_TO_NUMERATOR.giving(mixed(x * y)),
            CROSS_MULTIPLIED.giving(mixed(a / b)),
        ]
    )


@generator
def quotient_as_fraction(rng: Random) -> Problem:
    value = proper_fraction(rng, range(3, 14)) + rng.randint(0, 2)
    a, b = value.as_integer_ratio()
    # With a dividend of 1, the first hint would be the answer.
    if a == 1:
        a, value = b + 1, value + 1
    hints = [
        (f"1을 똑같이 {b}으로(로) 나누면 1/{b}이에요.", f"1 shared equally by {b} is 1/{b}."),
        (f"{a} ÷ {b}은(는) 1/{b}이 {a}개인 수예요.", f"So {a} ÷ {b} is {a} lots of 1/{b}."),
    ]
    remainder = [REMAINDER_OVER_DIVIDEND.giving(f"{a // b} {a % b}/{a}")] if a > b else []
    return Problem(
        (f"{a} ÷ {b}의 몫을 분수로 나타내어 보세요.", f"Write {a} ÷ {b} as a fraction."),
        mixed(value),
        worked(*hints, chain(f"{a} ÷ {b}", value, mixed(value))),
        form=AnswerForm.FRACTION,
        hints=hints,
        mistakes=[WRONG_WAY_ROUND.giving(f"{b}/{a}"), *remainder],
    )


@generator
def divide_fraction_by_whole(rng: Random) -> Problem:
    return _quotient(proper_fraction(rng), Fraction(rng.randint(2, 9)))


@generator
def divide_whole_by_fraction(rng: Random) -> Problem:
    return _quotient(Fraction(rng.randint(2, 12)), proper_fraction(rng, range(2, 10)))


@generator
def divide_fractions(rng: Random) -> Problem:
    a, b = rng.sample(unlike_pair(rng), 2)
    return _quotient(a, b)


@generator
def divide_mixed_numbers(rng: Random) -> Problem:
    a, b = (whole + proper_fraction(rng, range(2, 7)) for whole in (rng.randint(1, 4), rng.randint(0, 1)))
    return _quotient(a, b, WHOLE_NOT_DIVIDED.giving(mixed(int(a) + a % 1 / b)))

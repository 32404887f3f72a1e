"""Factors, multiples and fractions."""

from fractions import Fraction
from math import gcd, lcm
from random import Random

from knowledge.generators.base import (
    Problem,
    calculate,
    chain,
    compare,
    fill_in,
    generator,
    mixed,
    mixed_over,
    proper_fraction,
)
from knowledge.models import AnswerForm


def _factors(number: int) -> list[int]:
    return [factor for factor in range(1, number + 1) if number % factor == 0]


def _listed(numbers: list[int] | range) -> str:
    return ", ".join(map(str, numbers))


def _over(value: Fraction, bottom: int) -> str:
    return f"{value * bottom}/{bottom}"


def _unlike_pair(rng: Random) -> tuple[Fraction, Fraction]:
    """Two proper fractions with different denominators, the larger first."""
    a, b = (proper_fraction(rng, [bottom]) for bottom in rng.sample([2, 3, 4, 5, 6, 7, 8, 9, 10, 12], 2))
    return max(a, b), min(a, b)


def _like_sum(a: int, sign: str, b: int, bottom: int) -> Problem:
    top = a + b if sign == "+" else a - b
    expression, answer = f"{mixed_over(a, bottom)} {sign} {mixed_over(b, bottom)}", mixed_over(top, bottom)
    work = chain(expression, f"{a}/{bottom} {sign} {b}/{bottom}", f"{top}/{bottom}", answer)
    solution = f"1/{bottom}이 몇 개인지 생각해요.\n{work}", f"Count in steps of 1/{bottom}.\n{work}"
    return calculate(expression, answer, solution)


def _unlike_sum(a: Fraction, sign: str, b: Fraction) -> Problem:
    bottom, result = lcm(a.denominator, b.denominator), a + b if sign == "+" else a - b
    expression = f"{mixed(a)} {sign} {mixed(b)}"
    work = chain(
        expression, f"{_over(a, bottom)} {sign} {_over(b, bottom)}", _over(result, bottom), mixed(result)
    )
    solution = f"분모를 {bottom}으로(로) 통분해요.\n{work}", f"Use the common denominator {bottom}.\n{work}"
    return calculate(expression, mixed(result), solution)


def _product(a: Fraction, b: Fraction) -> Problem:
    expression = f"{mixed(a)} × {mixed(b)}"
    unreduced = f"{a.numerator * b.numerator}/{a.denominator * b.denominator}"
    work = chain(expression, f"{a} × {b}", unreduced, mixed(a * b))
    if b.denominator == 1:
        how = "분모는 그대로 두고 분자에 자연수를 곱해요.", "Multiply the numerator by the whole number."
    else:
        how = "분자는 분자끼리, 분모는 분모끼리 곱해요.", "Multiply the numerators, and the denominators."
    return calculate(expression, mixed(a * b), (f"{how[0]}\n{work}", f"{how[1]}\n{work}"))


def _quotient(a: Fraction, b: Fraction) -> Problem:
    expression, inverse = f"{mixed(a)} ÷ {mixed(b)}", f"{b.denominator}/{b.numerator}"
    work = chain(expression, f"{a} × {inverse}", a / b, mixed(a / b))
    solution = (
        f"{mixed(b)}으로(로) 나누는 것은 {inverse}을(를) 곱하는 것과 같아요.\n{work}",
        f"Dividing by {mixed(b)} is multiplying by {inverse}.\n{work}",
    )
    return calculate(expression, mixed(a / b), solution)


@generator
def parts_of_a_whole(rng: Random) -> Problem:
    bottom = rng.randint(3, 12)
    top = rng.randint(1, bottom - 1)
    return Problem(
        (
            f"피자 한 판을 똑같이 {bottom}조각으로 나누어 {top}조각을 먹었어요. "
            "먹은 양은 전체의 몇 분의 몇인가요?",
            f"A pizza is cut into {bottom} equal slices and you eat {top}. What fraction of it do you eat?",
        ),
        f"{top}/{bottom}",
        (
            f"전체를 똑같이 {bottom}으로(로) 나눈 것 중의 {top}이므로 {top}/{bottom}입니다.",
            f"{top} of {bottom} equal parts is {top}/{bottom}.",
        ),
        form=AnswerForm.FRACTION,
    )


@generator
def compare_unit_fractions(rng: Random) -> Problem:
    a, b = rng.sample(range(2, 16), 2)
    reason = "단위분수는 분모가 작을수록 더 커요.", "The fewer the equal parts, the larger each one is."
    return compare(f"1/{a}", f"1/{b}", b - a, reason)


@generator
def compare_like_fractions(rng: Random) -> Problem:
    bottom = rng.randint(4, 15)
    a, b = rng.sample(range(1, bottom), 2)
    reason = "분모가 같으면 분자가 클수록 더 커요.", "With equal denominators, compare the numerators."
    return compare(f"{a}/{bottom}", f"{b}/{bottom}", a - b, reason)


@generator
def fraction_of_a_set(rng: Random) -> Problem:
    part, each = proper_fraction(rng, range(2, 10)), rng.randint(2, 9)
    top, bottom = part.as_integer_ratio()
    total = bottom * each
    work = f"{total} ÷ {bottom} = {each}, {each} × {top} = {each * top}"
    return Problem(
        (f"{total}의 {part}은(는) 얼마인가요?", f"What is {part} of {total}?"),
        each * top,
        (
            f"똑같이 {bottom}묶음으로 나눈 것 중의 {top}묶음이에요.\n{work}",
            f"Take {top} of {bottom} equal groups.\n{work}",
        ),
    )


@generator
def mixed_and_improper(rng: Random) -> Problem:
    whole, part = rng.randint(1, 6), proper_fraction(rng, range(2, 10))
    value, bottom = whole + part, part.denominator
    steps = [mixed(value), f"{whole * bottom}/{bottom} + {part}", str(value)]
    if rng.randrange(2):
        question = (
            f"{mixed(value)}을(를) 가분수로 나타내어 보세요.",
            f"Write {mixed(value)} as an improper fraction.",
        )
        return Problem(question, str(value), chain(*steps), form=AnswerForm.IMPROPER)
    question = f"{value}을(를) 대분수로 나타내어 보세요.", f"Write {value} as a mixed number."
    return Problem(question, mixed(value), chain(*reversed(steps)), form=AnswerForm.MIXED)


@generator
def add_like_fractions(rng: Random) -> Problem:
    bottom = rng.randint(4, 13)
    return _like_sum(rng.randint(1, bottom - 1), "+", rng.randint(1, bottom - 1), bottom)


@generator
def subtract_like_fractions(rng: Random) -> Problem:
    bottom = rng.randint(4, 13)
    b, a = sorted(rng.sample(range(1, bottom + 1), 2))
    return _like_sum(a, "-", b, bottom)


@generator
def like_mixed_numbers(rng: Random) -> Problem:
    bottom = rng.randint(3, 9)
    a, b = (whole * bottom + rng.randint(1, bottom - 1) for whole in (rng.randint(3, 6), rng.randint(1, 2)))
    return _like_sum(a, rng.choice("+-"), b, bottom)


@generator
def count_factors(rng: Random) -> Problem:
    number = rng.randint(2, 9) * rng.randint(2, 11)
    found = _factors(number)
    return Problem(
        (f"{number}의 약수는 모두 몇 개인가요?", f"How many factors does {number} have?"),
        len(found),
        (
            f"{_listed(found)}이므로 모두 {len(found)}개입니다.",
            f"They are {_listed(found)}: {len(found)} in all.",
        ),
        ("개", "factors"),
    )


@generator
def find_multiples(rng: Random) -> Problem:
    step, times = rng.randint(3, 15), rng.randint(4, 12)
    floor = step * times + rng.randint(1, step - 1)
    return Problem(
        (
            f"{floor}보다 큰 {step}의 배수 중에서 가장 작은 수는 얼마인가요?",
            f"What is the smallest multiple of {step} above {floor}?",
        ),
        step * (times + 1),
        f"{step} × {times} = {step * times} < {floor}\n{step} × {times + 1} = {step * (times + 1)} > {floor}",
    )


@generator
def greatest_common_factor(rng: Random) -> Problem:
    common = rng.randint(2, 12)
    a, b = (common * times for times in rng.sample(range(2, 9), 2))
    work = f"{a}: {_listed(_factors(a))}\n{b}: {_listed(_factors(b))}"
    return Problem(
        (f"{a}과(와) {b}의 최대공약수를 구해 보세요.", f"Find the greatest common factor of {a} and {b}."),
        gcd(a, b),
        (
            f"약수를 써 보아요.\n{work}\n공약수 중에서 가장 큰 수는 {gcd(a, b)}입니다.",
            f"List the factors.\n{work}\nThe greatest one in both lists is {gcd(a, b)}.",
        ),
    )


@generator
def least_common_multiple(rng: Random) -> Problem:
    common = rng.randint(1, 6)
    a, b = (common * times for times in rng.sample(range(2, 8), 2))
    least = lcm(a, b)
    work = "\n".join(f"{number}: {_listed(range(number, least + 1, number))}" for number in (a, b))
    return Problem(
        (f"{a}과(와) {b}의 최소공배수를 구해 보세요.", f"Find the least common multiple of {a} and {b}."),
        least,
        (
            f"배수를 써 보아요.\n{work}\n공배수 중에서 가장 작은 수는 {least}입니다.",
            f"List the multiples.\n{work}\nThe first one in both lists is {least}.",
        ),
    )


@generator
def equivalent_fractions(rng: Random) -> Problem:
    part, times = proper_fraction(rng), rng.randint(2, 8)
    top, bottom = part.as_integer_ratio()
    work = f"{top} × {times} = {top * times}"
    solution = (
        f"분모에 {times}을(를) 곱했으므로 분자에도 {times}을(를) 곱해요.\n{work}",
        f"The denominator was multiplied by {times}, so do the same to the numerator.\n{work}",
    )
    return fill_in(f"{part} = □/{bottom * times}", top * times, solution)


@generator
def simplify_fractions(rng: Random) -> Problem:
    part, times = proper_fraction(rng), rng.randint(2, 8)
    given = _over(part, part.denominator * times)
    return Problem(
        (f"{given}을(를) 기약분수로 나타내어 보세요.", f"Write {given} in lowest terms."),
        str(part),
        (
            f"분모와 분자를 최대공약수 {times}으로(로) 나누어요.\n{given} = {part}",
            f"Divide top and bottom by their greatest common factor, {times}.\n{given} = {part}",
        ),
        form=AnswerForm.SIMPLEST,
    )


@generator
def common_denominators(rng: Random) -> Problem:
    a, b = _unlike_pair(rng)
    bottom = lcm(a.denominator, b.denominator)
    work = "\n".join(chain(each, _over(each, bottom)) for each in (a, b) if each.denominator != bottom)
    return Problem(
        (
            f"{a}과(와) {b}을(를) 통분할 때 가장 작은 공통분모는 얼마인가요?",
            f"What is the least common denominator of {a} and {b}?",
        ),
        bottom,
        (
            f"두 분모의 최소공배수는 {bottom}입니다.\n{work}",
            f"The denominators' least common multiple is {bottom}.\n{work}",
        ),
    )


@generator
def compare_unlike_fractions(rng: Random) -> Problem:
    a, b = rng.sample(_unlike_pair(rng), 2)
    bottom = lcm(a.denominator, b.denominator)
    work = f"{_over(a, bottom)}, {_over(b, bottom)}"
    return compare(
        str(a), str(b), a - b, (f"통분하면 {work}입니다.", f"With one denominator they are {work}.")
    )


@generator
def add_unlike_fractions(rng: Random) -> Problem:
    a, b = rng.sample(_unlike_pair(rng), 2)
    return _unlike_sum(a, "+", b)


@generator
def subtract_unlike_fractions(rng: Random) -> Problem:
    a, b = _unlike_pair(rng)
    return _unlike_sum(a, "-", b)


@generator
def unlike_mixed_numbers(rng: Random) -> Problem:
    a, b = rng.sample(_unlike_pair(rng), 2)
    return _unlike_sum(a + rng.randint(3, 4), rng.choice("+-"), b + rng.randint(1, 2))


@generator
def multiply_fraction_by_whole(rng: Random) -> Problem:
    return _product(proper_fraction(rng), Fraction(rng.randint(2, 12)))


@generator
def multiply_fractions(rng: Random) -> Problem:
    return _product(proper_fraction(rng), proper_fraction(rng, range(2, 10)))


@generator
def multiply_mixed_numbers(rng: Random) -> Problem:
    a, b = (rng.randint(1, 3) + proper_fraction(rng, range(2, 7)) for _ in range(2))
    return _product(a, b)


@generator
def quotient_as_fraction(rng: Random) -> Problem:
    value = proper_fraction(rng, range(3, 14)) + rng.randint(0, 2)
    a, b = value.as_integer_ratio()
    work = chain(f"{a} ÷ {b}", value, mixed(value))
    return Problem(
        (f"{a} ÷ {b}의 몫을 분수로 나타내어 보세요.", f"Write {a} ÷ {b} as a fraction."),
        mixed(value),
        (
            f"나누어지는 수가 분자, 나누는 수가 분모가 돼요.\n{work}",
            f"The divisor is the denominator.\n{work}",
        ),
        form=AnswerForm.FRACTION,
    )


@generator
def divide_fraction_by_whole(rng: Random) -> Problem:
    return _quotient(proper_fraction(rng), Fraction(rng.randint(2, 9)))


@generator
def divide_whole_by_fraction(rng: Random) -> Problem:
    return _quotient(Fraction(rng.randint(2, 12)), proper_fraction(rng, range(2, 10)))


@generator
def divide_fractions(rng: Random) -> Problem:
    a, b = rng.sample(_unlike_pair(rng), 2)
    return _quotient(a, b)


@generator
def divide_mixed_numbers(rng: Random) -> Problem:
    a, b = (whole + proper_fraction(rng, range(2, 7)) for whole in (rng.randint(1, 4), rng.randint(0, 1)))
    return _quotient(a, b)

"""Multiplying, from the times tables to three digits by two."""

from random import Random

from knowledge.generators.base import Mistake, Problem, calculate, chain, generator, unround
from knowledge.generators.whole_numbers.pictures import groups_of_tens, rows_of_counters
from knowledge.generators.whole_numbers.places import (
    digits_of,
    joined,
    place_values,
    side_by_side,
    worked_in_steps,
)

NEIGHBOURING_FACT = Mistake(
    "multiplication-neighbouring-fact",
    ("곱셈구구에서 바로 앞이나 뒤의 곱을 씀", "Gave the next or previous fact in the table"),
    (
        "그 수는 {a} × {other}의 곱이에요. {a}단을 차례로 외우며 다시 찾아보세요.",
        "That is {a} × {other}. Go through the {a} times table in order.",
    ),
)
ADDED = Mistake(
    "multiplication-added",
    ("곱해야 하는데 더함", "Added instead of multiplying"),
    (
        "두 수를 더했네요. {a} × {b}은(는) {a}을(를) {b}번 더한 것과 같아요.",
        "You added the two numbers. {a} × {b} means {b} lots of {a}.",
    ),
)
DROPPED_ZERO = Mistake(
    "multiplication-dropped-zero",
    ("몇십을 곱하고 0을 빠뜨림", "Left off the zero of the tens"),
    (
        "십 모형의 개수를 잘 구했어요. 십 모형 하나는 10을 나타낸다는 것을 떠올려 보세요.",
        "That is how many tens blocks there are. Each one is worth 10.",
    ),
)
EXTRA_ZERO = Mistake(
    "multiplication-extra-zero",
    ("곱에 0을 하나 더 붙임", "Put an extra zero on the product"),
    (
        "0이 너무 많아요. 백 모형이 아니라 십 모형이 몇 개인지 생각해 보세요.",
        "There is a zero too many. You are counting tens, not hundreds.",
    ),
)
FORGOT_CARRY = Mistake(
    "multiplication-forgot-carry",
    ("곱셈에서 올림한 수를 더하지 않음", "Left out the carry when multiplying"),
    (
        "올림한 수를 작게 적어 두었다가 윗자리의 곱에 더해 보세요.",
        "Note each carry, and add it to the product in the next place.",
    ),
)
PRODUCTS_SIDE_BY_SIDE = Mistake(
    "multiplication-products-side-by-side",
    ("올림하지 않고 각 자리의 곱을 이어 씀", "Wrote each digit's product without carrying"),
    (
        "한 자리에는 숫자를 하나만 써요. 곱이 두 자리 수이면 윗자리로 올림해 보세요.",
        "Each place holds one digit. Carry when a product has two.",
    ),
)
CARRY_FIRST = Mistake(
    "multiplication-added-carry-first",
    ("올림한 수를 먼저 더하고 곱함", "Added the carry before multiplying"),
    (
        "순서를 살펴보세요. 먼저 {b}을(를) 곱하고, 올림한 수는 그다음에 더해요.",
        "Check the order: multiply by {b} first, and then add the carry.",
    ),
)
ONES_ONLY = Mistake(
    "multiplication-ones-only",
    ("일의 자리만 곱함", "Multiplied only the ones"),
    (
        "일의 자리는 잘 곱했어요. {rest}에도 {b}을(를) 곱해야 해요.",
        "The ones are right. {rest} must be multiplied by {b} too.",
    ),
)
UNSHIFTED = Mistake(
    "multiplication-unshifted-row",
    ("십의 자리를 곱한 값의 자리를 맞추지 않음", "Did not shift the tens row"),
    (
        "{b}에서 십의 자리 숫자는 {tens}을(를) 나타내요. {a} × {tens}을(를) 자리에 맞게 써 보세요.",
        "The tens digit of {b} is worth {tens}. Put {a} × {tens} in the right places.",
    ),
)
LIKE_PLACES_ONLY = Mistake(
    "multiplication-like-places-only",
    ("같은 자리끼리만 곱함", "Multiplied only tens by tens and ones by ones"),
    (
        "곱셈은 같은 자리끼리만 계산하지 않아요. {a} 전체에 {ones}과(와) {tens}을(를) 각각 곱해 보세요.",
        "Unlike adding, this is not place by place. Multiply all of {a} by {ones}, and by {tens}.",
    ),
)

FINISH = "이제 구한 곱을 모두 더해요.", "Now add the products."


def _without_carries(a: int, digit: int) -> int:
    *lower, highest = (each * digit for each in digits_of(a))
    return side_by_side([*(product % 10 for product in lower), highest])


def _adding_carries_first(a: int, digit: int) -> int:
    columns, carry = [], 0
    for each in digits_of(a):
        carry, written = divmod((each + carry) * digit, 10)
        columns.append(written)
    return side_by_side([*columns, carry])


def _product(a: int, b: int) -> Problem:
    split = a if b < 10 else b
    parts = place_values(split)
    pairs = [(part, b) if b < 10 else (a, part) for part in reversed(parts)]
    steps = [f"{x} × {y} = {x * y}" for x, y in pairs]
    steps.append(chain(" + ".join(str(x * y) for x, y in pairs), a * b))
    expanded = " + ".join(map(str, parts))
    method = (
        f"{split}을(를) {expanded}으로(로) 생각하고, 일의 자리부터 각각 곱해요.",
        f"Think of {split} as {expanded}. Multiply each part, starting with the ones.",
    )
    return worked_in_steps(f"{a} × {b}", a * b, method, steps, FINISH)


def _by_one_digit(a: int, b: int) -> Problem:
    mistakes = [
        FORGOT_CARRY.giving(_without_carries(a, b)),
        PRODUCTS_SIDE_BY_SIDE.giving(side_by_side(digit * b for digit in digits_of(a))),
        CARRY_FIRST.giving(_adding_carries_first(a, b), b=b),
        ONES_ONLY.giving(a - a % 10 + a % 10 * b, rest=a - a % 10, b=b),
    ]
    return _product(a, b).plus(mistakes=mistakes)


def _by_two_digits(a: int, b: int) -> Problem:
    tens, ones = divmod(b, 10)
    mistakes = [
        UNSHIFTED.giving(a * ones + a * tens, a=a, b=b, tens=tens * 10),
        FORGOT_CARRY.giving(_without_carries(a, ones) + _without_carries(a, tens) * 10),
    ]
    if a < 100:
        like_places = a // 10 * tens * 100 + a % 10 * ones
        mistakes.append(LIKE_PLACES_ONLY.giving(like_places, a=a, ones=ones, tens=tens * 10))
    return _product(a, b).plus(mistakes=mistakes)


@generator
def times_tables(rng: Random) -> Problem:
    a, b = rng.randint(2, 9), rng.randint(2, 9)
    meaning = f"{a} × {b}은(는) {a}을(를) {b}번 더한 것과 같아요.", f"{a} × {b} means {b} lots of {a}."
    before = f"{a} × {b - 1} = {a * (b - 1)}"
    hints = [meaning, (f"{before} → 여기에 {a}을(를) 한 번 더 더해요.", f"{before} → Add one more {a}.")]
    mistakes = [NEIGHBOURING_FACT.giving(a * other, a=a, other=other) for other in (b - 1, b + 1)]
    solution = joined(meaning, chain(f"{a} × {b}", " + ".join([str(a)] * b), a * b))
    return calculate(f"{a} × {b}", a * b, solution).plus(
        hints=hints, mistakes=[*mistakes, ADDED.giving(a + b, a=a, b=b)], figure=rows_of_counters(a, b)
    )


@generator
def multiply_tens(rng: Random) -> Problem:
    tens, b = rng.randint(2, 9), rng.randint(2, 9)
    a, rods = tens * 10, tens * b
    hints = [
        (
            f"{a}은(는) 십 모형 {tens}개와 같아요. 이것이 {b}묶음 있어요.",
            f"{a} is {tens} tens, and there are {b} such groups.",
        ),
        (
            f"{tens} × {b} = {rods}이므로 십 모형은 모두 {rods}개예요.",
            f"{tens} × {b} = {rods}, so there are {rods} tens.",
        ),
    ]
    mistakes = [DROPPED_ZERO.giving(rods), EXTRA_ZERO.giving(rods * 100), ADDED.giving(a + b, a=a, b=b)]
    return calculate(f"{a} × {b}", a * b, joined(*hints, f"{a} × {b} = {a * b}")).plus(
        hints=hints, mistakes=mistakes, figure=groups_of_tens(tens, b)
    )


@generator
def multiply_2_by_1(rng: Random) -> Problem:
    return _by_one_digit(unround(rng, 12, 99), rng.randint(2, 9))


@generator
def multiply_3_by_1(rng: Random) -> Problem:
    return _by_one_digit(unround(rng, 102, 999), rng.randint(2, 9))


@generator
def multiply_2_by_2(rng: Random) -> Problem:
    return _by_two_digits(unround(rng, 12, 99), unround(rng, 12, 99))


@generator
def multiply_3_by_2(rng: Random) -> Problem:
    return _by_two_digits(unround(rng, 102, 999), unround(rng, 12, 99))

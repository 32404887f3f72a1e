"""Equivalent ratios, proportions and sharing in a ratio."""

from fractions import Fraction
from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, decimal, fill_in, generator, proper_fraction
from knowledge.generators.bilingual import lines
from knowledge.generators.drawing import ACCENT, SHADE, WARM, Canvas

STRIP = 390

SAME_DIFFERENCE = Mistake(
    "proportion-kept-the-difference",
    ("두 항에 같은 수를 더하거나 뺌", "Added or subtracted the same number in both terms"),
    (
        "같은 수를 더하거나 빼면 비율이 달라져요. 곱셈이나 나눗셈으로 생각해 보세요.",
        "Adding or subtracting changes a ratio. Think of multiplying or dividing.",
    ),
)
GAVE_FACTOR = Mistake(
    "proportion-gave-the-factor",
    ("나눈 수를 답함", "Gave the number that the terms are divided by"),
    (
        "후항을 나눈 수는 잘 찾았어요. 전항도 그 수로 나누어 보세요.",
        "That is what the second term was divided by. Do the same to the first.",
    ),
)
ONE_TERM = Mistake(
    "proportion-changed-one-term",
    ("한 항만 나눔", "Divided only one term"),
    (
        "후항만 나누면 비율이 달라져요. 전항도 함께 나누어야 해요.",
        "Dividing only the second term changes the ratio. The first must change too.",
    ),
)
GAVE_PRODUCT = Mistake(
    "proportion-gave-the-product",
    ("내항의 곱을 그대로 답함", "Gave the product of the inner terms"),
    (
        "내항의 곱은 잘 구했어요. 그 수는 {first} × □의 값이에요.",
        "That is the product of the inner terms. It equals {first} × □.",
    ),
)
WRONG_PAIRS = Mistake(
    "proportion-wrong-pairs",
    ("외항과 내항을 잘못 짝 지음", "Paired the wrong terms"),
    (
        "바깥쪽에 있는 두 수가 외항, 안쪽에 있는 두 수가 내항이에요. 짝을 다시 지어 보세요.",
        "The outer terms are at the two ends and the inner ones in the middle. Pair them again.",
    ),
)
OTHER_SHARE = Mistake(
    "proportion-other-share",
    ("다른 사람의 몫을 구함", "Found the other person's share"),
    (
        "그것은 하준이의 몫이에요. 지우는 비의 전항만큼 가져요.",
        "That is Hajun's share. Jiwoo's is the first term of the ratio.",
    ),
)
ONE_PART = Mistake(
    "proportion-one-part",
    ("비례배분에서 한 부분의 크기만 구함", "Found only one part of a share"),
    (
        "한 칸의 크기는 잘 구했어요. 지우는 몇 칸을 가지나요?",
        "That is one part. How many parts does Jiwoo get?",
    ),
)
HALVED = Mistake(
    "proportion-shared-equally",
    ("비와 상관없이 반으로 나눔", "Shared equally, ignoring the ratio"),
    (
        "두 사람이 똑같이 나누는 것이 아니에요. 전체가 몇 칸인지 먼저 세어 보세요.",
        "They do not get the same. First count how many parts there are in all.",
    ),
)
BY_TERM = Mistake(
    "proportion-divided-by-a-term",
    ("전체를 두 항의 합이 아닌 한 항으로 나눔", "Divided the whole by one term"),
    ("전체는 전항과 후항의 합으로 나누어야 해요.", "Divide the whole by the sum of the two terms."),
)


@generator
def equal_ratios(rng: Random) -> Problem:
    (a, b), times = rng.sample(proper_fraction(rng).as_integer_ratio(), 2), rng.randint(2, 9)
    first, second = a * times, b * times
    rule = (
        "비의 전항과 후항을 0이 아닌 같은 수로 나누어도 비율은 같아요.",
        "Dividing both terms by the same number keeps a ratio the same.",
    )
    found = (
        f"후항 {second}을(를) {times}으로(로) 나누었어요.",
        f"The second term, {second}, was divided by {times}.",
    )
    solution = lines(rule, found, f"{first} ÷ {times} = {a}")
    return fill_in(f"{first} : {second} = □ : {b}", a, solution).plus(
        hints=[
            rule,
            found,
            (
                f"전항 {first}도 같은 수로 나누어 보세요.",
                f"Divide the first term, {first}, by the same number.",
            ),
        ],
        mistakes=[
            SAME_DIFFERENCE.giving(first - second + b),
            GAVE_FACTOR.giving(times),
            ONE_TERM.giving(first),
        ],
    )


@generator
def solve_proportions(rng: Random) -> Problem:
    (a, b), (left, right) = rng.sample(range(2, 8), 2), rng.sample(range(2, 7), 2)
    first, second, third, answer = a * left, b * left, a * right, b * right
    product, crossed = second * third, Fraction(first * third, second)
    rule = "비례식에서 외항의 곱과 내항의 곱은 같아요.", "The outer and inner terms have equal products."
    solution = lines(
        rule, f"{first} × □ = {second} × {third} = {product}", f"□ = {product} ÷ {first} = {answer}"
    )
    mispaired = [WRONG_PAIRS.giving(decimal(crossed))] if 100 % crossed.denominator == 0 else []
    return fill_in(f"{first} : {second} = {third} : □", answer, solution).plus(
        hints=[
            rule,
            (
                f"내항의 곱부터 구해요. {second} × {third} = {product}",
                f"The inner terms give {second} × {third} = {product}.",
            ),
            (
                f"{first} × □ = {product}에서 □를 나눗셈으로 구해 보세요.",
                f"So {first} × □ = {product}. Divide to find □.",
            ),
        ],
        mistakes=[
            SAME_DIFFERENCE.giving(third + second - first),
            *mispaired,
            GAVE_PRODUCT.giving(product, first=first),
        ],
    )


@generator
def share_in_a_ratio(rng: Random) -> Problem:
    a, b = rng.sample(proper_fraction(rng, range(2, 8)).as_integer_ratio(), 2)
    each, parts = rng.randint(2, 12), a + b
    total, cell = parts * each, STRIP / parts

    def draw(canvas: Canvas) -> None:
        for name, role, start, count, fill in [
            (("지우", "Jiwoo"), "first", 0, a, SHADE),
            (("하준", "Hajun"), "second", a, b, WARM),
        ]:
            for index in range(start, start + count):
                canvas.box((index * cell, 0), cell, 36, fill=fill, role=role)
            left, right = start * cell + 3, (start + count) * cell - 3
            canvas.line((left, -6), (left, -12), (right, -12), (right, -6), width=1.5)
            canvas.text(((left + right) / 2, -27), name)
        canvas.line((0, 42), (0, 50), (STRIP, 50), (STRIP, 42), colour=ACCENT, width=1.5)
        canvas.text((STRIP / 2, 65), (f"구슬 {total}개", f"{total} marbles"), colour=ACCENT)

    whole = (
        f"전체를 {a} + {b} = {parts}(칸)으로 똑같이 나누어요.",
        f"Split the whole into {a} + {b} = {parts} equal parts.",
    )
    share = f"지우는 전체의 {a}/{parts}을(를) 가져요.", f"Jiwoo gets {a}/{parts} of the whole."
    slips = [(ONE_PART, parts), (BY_TERM, a), (HALVED, 2)]
    return Problem(
        (
            f"구슬 {total}개를 지우와 하준이가 {a} : {b}으로(로) 나누어 가져요. "
            "지우는 몇 개를 가지게 되나요?",
            f"Jiwoo and Hajun share {total} marbles in the ratio {a} : {b}. How many does Jiwoo get?",
        ),
        a * each,
        lines(whole, share, f"{total} × {a}/{parts} = {a * each}"),
        ("개", "marbles"),
        hints=[
            whole,
            share,
            (f"{total} × {a}/{parts}을(를) 계산해 보세요.", f"Work out {total} × {a}/{parts}."),
        ],
        mistakes=[
            OTHER_SHARE.giving(b * each),
            *(slip.giving(total // by) for slip, by in slips if total % by == 0),
        ],
        figure=Figure(
            draw,
            (
                f"구슬 {total}개를 나타낸 띠. 지우가 {a}칸, 하준이가 {b}칸이에요.",
                f"A strip for {total} marbles in equal parts: {a} for Jiwoo and {b} for Hajun",
            ),
        ),
    )

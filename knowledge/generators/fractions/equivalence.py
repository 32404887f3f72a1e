"""Equal fractions, lowest terms and common denominators."""

from math import lcm
from random import Random

from knowledge.generators.base import Mistake, Problem, chain, compare, fill_in, generator, proper_fraction
from knowledge.generators.fractions.factors import LARGER_NUMBER, NOT_LEAST
from knowledge.generators.fractions.figures import Bar, bars
from knowledge.generators.fractions.meaning import (
    DENOMINATORS_ONLY,
    LARGER_DENOMINATOR,
    NUMERATORS_ONLY,
    sign_for,
)
from knowledge.generators.fractions.numbers import common_denominator_step, over, unlike_pair
from knowledge.generators.solutions import worked
from knowledge.models import AnswerForm

# A bar with more parts than this cannot be read on a phone.
MAX_PARTS = 36

SAME_ADDED = Mistake(
    "fraction-added-same-to-both",
    ("분모와 분자에 같은 수를 더함", "Added the same number to numerator and denominator"),
    (
        "같은 수를 더하면 크기가 달라져요. 분모가 몇 배가 되었는지 보세요.",
        "Adding the same number changes the size. What was the denominator multiplied by?",
    ),
)
NUMERATOR_KEPT = Mistake(
    "fraction-changed-denominator-only",
    ("분모만 바꾸고 분자는 그대로 둠", "Changed the denominator but not the numerator"),
    (
        "분모만 바꾸면 크기가 달라져요. 분자에도 똑같이 해 주세요.",
        "Changing only the denominator changes the size. Do the same to the numerator.",
    ),
)
MULTIPLIER_GIVEN = Mistake(
    "fraction-gave-the-multiplier",
    ("분모에 곱한 수를 분자로 씀", "Wrote the multiplier as the numerator"),
    (
        "분모에 곱한 수를 잘 찾았어요. 그 수를 분자에도 곱해요.",
        "You found what the denominator was multiplied by. Multiply the numerator by it too.",
    ),
)
DENOMINATOR_KEPT = Mistake(
    "fraction-simplified-numerator-only",
    ("약분할 때 분자만 나눔", "Divided only the numerator when simplifying"),
    (
        "분자는 잘 나누었어요. 분모도 같은 수로 나누어요.",
        "You divided the numerator. Divide the denominator by the same number.",
    ),
)
SUM_AS_COMMON = Mistake(
    "fraction-sum-as-common-denominator",
    ("두 분모의 합을 공통분모로 함", "Took the sum of the denominators as the common one"),
    (
        "공통분모는 두 분모의 합이 아니라 공배수예요.",
        "A common denominator is a common multiple of the two, not their sum.",
    ),
)


@generator
def equivalent_fractions(rng: Random) -> Problem:
    part = proper_fraction(rng)
    top, bottom = part.as_integer_ratio()
    times = rng.randint(2, min(8, MAX_PARTS // bottom))
    larger = bottom * times
    rule = (
        "분모와 분자에 0이 아닌 같은 수를 곱하면 크기가 같은 분수가 돼요.",
        "Multiplying top and bottom by the same number, not 0, keeps a fraction's size.",
    )
    found = (
        f"분모 {bottom}에 {times}을(를) 곱해서 {larger}이(가) 되었어요.",
        f"The denominator {bottom} was multiplied by {times} to make {larger}.",
    )
    solution = worked(rule, found, f"{top} × {times} = {top * times}", chain(part, over(part, larger)))
    return fill_in(f"{part} = □/{larger}", top * times, solution).plus(
        hints=[
            rule,
            (
                f"분모 {bottom}에 얼마를 곱하면 {larger}이(가) 되나요?",
                f"What do you multiply {bottom} by to make {larger}?",
            ),
            (f"분자 {top}에도 그 수를 곱해요.", f"Multiply the numerator, {top}, by that number too."),
        ],
        mistakes=[
            SAME_ADDED.giving(top + larger - bottom),
            NUMERATOR_KEPT.giving(top),
            MULTIPLIER_GIVEN.giving(times),
        ],
        figure=bars(Bar(bottom, top, str(part)), Bar(larger, 0, f"□/{larger}")),
    )


@generator
def simplify_fractions(rng: Random) -> Problem:
    part, times = proper_fraction(rng), rng.randint(2, 8)
    top, bottom = part.numerator * times, part.denominator * times
    given = f"{top}/{bottom}"
    common = (
        f"{bottom}과(와) {top}의 최대공약수는 {times}입니다.",
        f"The greatest common factor of {top} and {bottom} is {times}.",
    )
    divide = f"분모와 분자를 각각 {times}으로(로) 나누어요.", f"Divide both top and bottom by {times}."
    work = f"{bottom} ÷ {times} = {part.denominator}", f"{top} ÷ {times} = {part.numerator}"
    return Problem(
        (f"{given}을(를) 기약분수로 나타내어 보세요.", f"Write {given} in lowest terms."),
        str(part),
        worked(common, divide, *work, chain(given, part)),
        form=AnswerForm.SIMPLEST,
        hints=[
            (
                f"{bottom}과(와) {top}을(를) 모두 나누어떨어지게 하는 가장 큰 수를 찾아요.",
                f"Find the greatest number that divides both {top} and {bottom}.",
            ),
            common,
            divide,
        ],
        mistakes=[
            DENOMINATOR_KEPT.giving(f"{part.numerator}/{bottom}"),
            NUMERATOR_KEPT.giving(f"{top}/{part.denominator}"),
        ],
    )


@generator
def common_denominators(rng: Random) -> Problem:
    a, b = unlike_pair(rng)
    small, large = sorted((a.denominator, b.denominator))
    bottom = lcm(small, large)
    meaning = (
        f"가장 작은 공통분모는 두 분모 {small}과(와) {large}의 최소공배수예요.",
        f"It is the least common multiple of the denominators, {small} and {large}.",
    )
    work = [chain(each, over(each, bottom)) for each in (a, b) if each.denominator != bottom]
    return Problem(
        (
            f"{a}과(와) {b}을(를) 통분할 때 가장 작은 공통분모는 얼마인가요?",
            f"What is the least common denominator of {a} and {b}?",
        ),
        bottom,
        worked(meaning, common_denominator_step(a, b), *work),
        hints=[
            meaning,
            (
                f"{large}의 배수를 차례로 쓰면서 {small}의 배수도 되는 수를 찾아요.",
                f"Go through the multiples of {large} until one is a multiple of {small} too.",
            ),
        ],
        mistakes=[
            NOT_LEAST.giving(small * large),
            SUM_AS_COMMON.giving(small + large),
            LARGER_NUMBER.giving(large, other=small),
        ],
    )


@generator
def compare_unlike_fractions(rng: Random) -> Problem:
    a, b = rng.sample(unlike_pair(rng), 2)
    bottom, step = lcm(a.denominator, b.denominator), common_denominator_step(a, b)
    changed = [each for each in (a, b) if each.denominator != bottom]
    boxes = ", ".join(f"{each} = □/{bottom}" for each in changed)
    work = [chain(each, over(each, bottom)) for each in changed]
    rule = "분모가 같아졌으니 분자를 비교해요.", "Now the denominators are equal, compare the numerators."
    return compare(str(a), str(b), a - b, worked(step, *work, rule)).plus(
        hints=[
            step,
            (f"□를 채운 다음 분자를 비교해요. {boxes}", f"Fill in, then compare the numerators: {boxes}"),
        ],
        mistakes=[
            NUMERATORS_ONLY.giving(sign_for(a.numerator - b.numerator)),
            DENOMINATORS_ONLY.giving(sign_for(b.denominator - a.denominator)),
            LARGER_DENOMINATOR.giving(sign_for(a.denominator - b.denominator)),
        ],
    )

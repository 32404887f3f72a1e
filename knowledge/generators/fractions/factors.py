"""Factors and multiples."""

from collections.abc import Iterable
from math import gcd, lcm
from random import Random

from knowledge.generators.base import Mistake, Problem, generator
from knowledge.generators.solutions import worked

BOTH_ENDS_MISSED = Mistake(
    "factor-one-and-itself-missed",
    ("약수에서 1과 자기 자신을 빠뜨림", "Left 1 and the number itself out of its factors"),
    (
        "1과 {number}도 약수예요. 함께 세었는지 살펴보세요.",
        "1 and {number} are factors too. Did you count them?",
    ),
)
ONE_MISSED = Mistake(
    "factor-one-missed",
    ("약수를 하나 빠뜨림", "Missed one factor"),
    (
        "빠진 약수가 있어요. 곱해서 {number}이(가) 되는 짝을 지어 보세요.",
        "Something is missing. Pair up the factors that multiply to {number}.",
    ),
)
COUNTED_TWICE = Mistake(
    "factor-counted-twice",
    ("같은 약수를 두 번 셈", "Counted the same factor twice"),
    (
        "같은 수끼리 곱한 식에서는 그 수를 한 번만 세어요.",
        "When a number is multiplied by itself, count it only once.",
    ),
)
PAIRS_COUNTED = Mistake(
    "factor-pairs-counted",
    ("약수 대신 곱셈식의 수를 셈", "Counted the products, not the factors"),
    ("곱셈식에서 곱하는 두 수가 모두 약수예요.", "Both numbers in each product are factors."),
)
MULTIPLE_BELOW = Mistake(
    "multiple-below-the-number",
    ("주어진 수보다 작은 배수를 구함", "Gave the multiple below the number"),
    ("배수는 맞아요. 그런데 {floor}보다 큰가요?", "That is a multiple. But is it above {floor}?"),
)
STEP_ADDED = Mistake(
    "multiple-added-to-the-number",
    ("배수가 아닌 수에서 뛰어 셈", "Counted on from a number that is not a multiple"),
    (
        "{floor}은(는) {step}의 배수가 아니에요. 배수에서부터 뛰어 세어 보세요.",
        "{floor} is not a multiple of {step}. Count on from one that is.",
    ),
)
NOT_GREATEST = Mistake(
    "factor-common-but-not-greatest",
    ("가장 크지 않은 공약수를 구함", "Gave a common factor that is not the greatest"),
    (
        "공약수는 맞아요. 더 큰 공약수가 있는지 찾아보세요.",
        "That is a common factor. Look for a greater one.",
    ),
)
MULTIPLE_FOR_FACTOR = Mistake(
    "factor-gave-common-multiple",
    ("최대공약수 대신 최소공배수를 구함", "Gave the least common multiple for the greatest common factor"),
    (
        "공배수를 구했네요. 공약수는 두 수를 모두 나누어떨어지게 하는 수예요.",
        "That is a common multiple. A common factor divides both numbers.",
    ),
)
FACTOR_FOR_MULTIPLE = Mistake(
    "multiple-gave-common-factor",
    ("최소공배수 대신 최대공약수를 구함", "Gave the greatest common factor for the least common multiple"),
    (
        "공약수를 구했네요. 배수는 그 수를 1배, 2배, 3배, … 한 수예요.",
        "That is a common factor. Multiples are 1, 2, 3, … times a number.",
    ),
)
NOT_LEAST = Mistake(
    "multiple-common-but-not-least",
    ("두 수의 곱을 최소공배수로 생각함", "Took the product for the least common multiple"),
    (
        "두 수의 곱도 공배수예요. 더 작은 공배수가 있는지 찾아보세요.",
        "The product is a common multiple. Look for a smaller one.",
    ),
)
LARGER_NUMBER = Mistake(
    "multiple-of-one-number-only",
    ("두 수 중 큰 수를 최소공배수로 생각함", "Took the larger number for the least common multiple"),
    ("그 수가 {other}의 배수도 되는지 확인해 보세요.", "Check whether that is a multiple of {other} too."),
)


def _factors(number: int) -> list[int]:
    return [factor for factor in range(1, number + 1) if number % factor == 0]


def _listed(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, numbers))


@generator
def count_factors(rng: Random) -> Problem:
    number = rng.randint(2, 9) * rng.randint(2, 11)
    found = _factors(number)
    count = len(found)
    pairs = [f"{factor} × {number // factor}" for factor in found if factor * factor <= number]
    search = (
        f"곱해서 {number}이(가) 되는 두 수를 모두 찾아요.",
        f"Find every pair of numbers that multiply to {number}.",
    )
    return Problem(
        (f"{number}의 약수는 모두 몇 개인가요?", f"How many factors does {number} have?"),
        count,
        worked(
            search,
            " = ".join([str(number), *pairs]),
            (
                f"약수는 {_listed(found)}이므로 모두 {count}개입니다.",
                f"The factors are {_listed(found)}: {count} in all.",
            ),
        ),
        ("개", "factors"),
        hints=[
            search,
            (
                f"{pairs[0]}, {pairs[1]}처럼 작은 수부터 차례로 찾아요.",
                f"Go in order: {pairs[0]}, {pairs[1]}, and any more.",
            ),
            (
                "곱셈식에 나온 수를 모두 세어요. 같은 수는 한 번만 세어요.",
                "Count the numbers in your products, each only once.",
            ),
        ],
        mistakes=[
            BOTH_ENDS_MISSED.giving(count - 2, number=number),
            ONE_MISSED.giving(count - 1, number=number),
            COUNTED_TWICE.giving(2 * len(pairs)),
            PAIRS_COUNTED.giving(len(pairs)),
        ],
    )


@generator
def find_multiples(rng: Random) -> Problem:
    step, times = rng.randint(3, 15), rng.randint(4, 12)
    below = step * times
    floor, above = below + rng.randint(1, step - 1), below + step
    meaning = (
        f"{step}의 배수는 {step}을(를) 1배, 2배, 3배, … 한 수예요.",
        f"The multiples of {step} are 1, 2, 3, … times {step}.",
    )
    near = (
        f"{step} × {times} = {below}은(는) 아직 {floor}보다 작아요.",
        f"{step} × {times} = {below} is still below {floor}.",
    )
    return Problem(
        (
            f"{floor}보다 큰 {step}의 배수 중에서 가장 작은 수는 얼마인가요?",
            f"What is the smallest multiple of {step} above {floor}?",
        ),
        above,
        worked(
            meaning,
            near,
            ("바로 다음 배수를 구해요.", "Take the next multiple."),
            f"{step} × {times + 1} = {above}",
        ),
        hints=[
            meaning,
            near,
            (
                f"{below} 바로 다음에 오는 {step}의 배수는 얼마인가요?",
                f"Which multiple of {step} comes after {below}?",
            ),
        ],
        mistakes=[
            MULTIPLE_BELOW.giving(below, floor=floor),
            STEP_ADDED.giving(floor + step, floor=floor, step=step),
        ],
    )


@generator
def greatest_common_factor(rng: Random) -> Problem:
    common = rng.randint(2, 12)
    a, b = (common * times for times in rng.sample(range(2, 9), 2))
    shared, (small, large) = _factors(gcd(a, b)), sorted((a, b))
    return Problem(
        (f"{a}과(와) {b}의 최대공약수를 구해 보세요.", f"Find the greatest common factor of {a} and {b}."),
        shared[-1],
        worked(
            *(
                (f"{n}의 약수: {_listed(_factors(n))}", f"Factors of {n}: {_listed(_factors(n))}")
                for n in (a, b)
            ),
            (f"공약수: {_listed(shared)}", f"Common factors: {_listed(shared)}"),
            (f"이 중에서 가장 큰 수는 {shared[-1]}입니다.", f"The greatest is {shared[-1]}."),
        ),
        hints=[
            (
                f"공약수는 {a}의 약수도 되고 {b}의 약수도 되는 수예요.",
                f"A common factor is a factor of both {a} and {b}.",
            ),
            (f"{small}의 약수를 모두 써 보세요.", f"List all the factors of {small}."),
            (
                f"그중 큰 수부터 {large}을(를) 나누어떨어지게 하는지 확인해요.",
                f"From the greatest down, check which of them divides {large}.",
            ),
        ],
        mistakes=[NOT_GREATEST.giving(shared[-2]), MULTIPLE_FOR_FACTOR.giving(lcm(a, b))],
    )


@generator
def least_common_multiple(rng: Random) -> Problem:
    common = rng.randint(1, 6)
    a, b = (common * times for times in rng.sample(range(2, 8), 2))
    least, (small, large) = lcm(a, b), sorted((a, b))
    multiples = {number: _listed(range(number, least + 1, number)) for number in (a, b)}
    return Problem(
        (f"{a}과(와) {b}의 최소공배수를 구해 보세요.", f"Find the least common multiple of {a} and {b}."),
        least,
        worked(
            *((f"{n}의 배수: {row}, …", f"Multiples of {n}: {row}, …") for n, row in multiples.items()),
            (f"공배수 중에서 가장 작은 수는 {least}입니다.", f"The first one in both lists is {least}."),
        ),
        hints=[
            (
                f"공배수는 {a}의 배수도 되고 {b}의 배수도 되는 수예요.",
                f"A common multiple is a multiple of both {a} and {b}.",
            ),
            (f"{large}의 배수를 작은 수부터 차례로 써 보세요.", f"List the multiples of {large} in order."),
            (
                f"그중에서 처음으로 {small}의 배수도 되는 수를 찾아요.",
                f"Find the first that is also a multiple of {small}.",
            ),
        ],
        mistakes=[
            NOT_LEAST.giving(a * b),
            FACTOR_FOR_MULTIPLE.giving(gcd(a, b)),
            LARGER_NUMBER.giving(large, other=small),
        ],
    )

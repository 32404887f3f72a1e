"""Adding and subtracting amounts that are written in two units."""

from random import Random

from knowledge.generators.base import Mistake, Problem, generator
from knowledge.generators.measures.converting import HUNDRED_SECONDS
from knowledge.generators.measures.units import CAPACITY, MASS, TIME, Units, ask_in, lines, phrase, written

FORGOT_CARRY = Mistake(
    "units-forgot-carry",
    ("작은 단위에서 받아올림한 수를 더하지 않음", "Left out the carry from the small unit"),
    (
        "작은 단위끼리의 합이 {size}을(를) 넘어요. 받아올림한 1을 큰 단위에 더했는지 살펴보세요.",
        "The small units come to more than {size}. Check that the carried 1 is added to the large units.",
    ),
)
FORGOT_BORROW = Mistake(
    "units-forgot-borrow",
    ("받아내림한 큰 단위에서 1을 빼지 않음", "Did not take 1 from the large unit after borrowing"),
    (
        "받아내림은 잘했어요. 받아내림해 준 큰 단위의 수는 1만큼 작아져요.",
        "You borrowed well. That leaves 1 less of the large unit.",
    ),
)
SMALLER_FROM_LARGER = Mistake(
    "units-smaller-from-larger",
    ("작은 단위끼리 거꾸로 뺌", "Subtracted the small units the wrong way round"),
    (
        "{top}에서 {bottom}을(를) 뺄 수 없을 때에는 큰 단위에서 받아내림해요.",
        "{top} is too small to take {bottom} from, so borrow from the large unit.",
    ),
)
SMALL_UNITS_ONLY = Mistake(
    "units-small-only",
    ("작은 단위끼리만 계산함", "Worked out only the small units"),
    (
        "작은 단위끼리는 잘 계산했어요. 큰 단위끼리 계산한 것도 바꾸어 더해 보세요.",
        "The small units are right. Work out the large units too, convert them and add.",
    ),
)
WRONG_OPERATION = Mistake(
    "units-wrong-operation",
    ("덧셈과 뺄셈을 바꾸어 계산함", "Mixed up adding and subtracting amounts"),
    (
        "단위는 잘 바꾸었어요. 더하는 문제인지 빼는 문제인지 기호를 다시 보세요.",
        "You converted well. Look again at the sign: is it + or -?",
    ),
)


def _add_or_subtract(rng: Random, units: Units) -> Problem:
    size, large_a, large_b = units.size, rng.randint(5, 8), rng.randint(1, 3)
    small_a, small_b = (step * size // 20 for step in rng.sample(range(1, 20), 2))
    a, b = large_a * size + small_a, large_b * size + small_b
    sign, direction = rng.choice([("+", 1), ("-", -1)])
    total, mistakes = a + direction * b, []
    method = phrase(("같은 단위끼리 계산해요. {}입니다.", "Work with like units. {}."), units.rule)
    if direction < 0 and small_a < small_b:
        reversed_difference = (large_a - large_b) * size + small_b - small_a
        mistakes += [
            SMALLER_FROM_LARGER.giving(reversed_difference, top=small_a, bottom=small_b),
            FORGOT_BORROW.giving(total + size),
        ]
        large_a, small_a = large_a - 1, small_a + size
        method = phrase(
            ("{} 받아내림하면 {} = {} {}입니다.", "{} Borrow, and think of {} as {} {}."),
            method,
            units.amount(a),
            written(large_a, units.large),
            written(small_a, units.small),
        )
    large, small = large_a + direction * large_b, small_a + direction * small_b
    if direction > 0 and small > size:
        mistakes.append(FORGOT_CARRY.giving(total - size, size=size))
    if units == TIME:
        in_hundreds = a // size * 100 + a % size + direction * (large_b * 100 + small_b)
        mistakes.insert(0, HUNDRED_SECONDS.giving(in_hundreds))
    mistakes += [SMALL_UNITS_ONLY.giving(small), WRONG_OPERATION.giving(a - direction * b)]
    by_unit = phrase(
        ("{}끼리: {}, {}끼리: {}", "In {}: {}. In {}: {}."),
        units.small,
        f"{small_a} {sign} {small_b} = {small}",
        units.large,
        f"{large_a} {sign} {large_b} = {large}",
    )
    finish = phrase(
        ("{} = {}입니다. 여기에 {}만큼 더해요.", "{} = {}. Now add the other {}."),
        written(large, units.large),
        written(large * size, units.small),
        written(small, units.small),
    )
    hints = [method, by_unit, finish]
    solution = lines(*hints, f"{large * size} + {small} = {total}")
    given = phrase("{} {} {}", units.amount(a), sign, units.amount(b))
    return ask_in(units.small, given, total, solution).plus(hints=hints, mistakes=mistakes[:4])


@generator
def add_times(rng: Random) -> Problem:
    return _add_or_subtract(rng, TIME)


@generator
def add_capacities(rng: Random) -> Problem:
    return _add_or_subtract(rng, CAPACITY)


@generator
def add_masses(rng: Random) -> Problem:
    return _add_or_subtract(rng, MASS)

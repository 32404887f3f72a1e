"""Adding and subtracting fractions and mixed numbers."""

from fractions import Fraction
from math import lcm
from random import Random

from knowledge.generators.base import Mistake, Problem, Words, calculate, chain, generator, mixed, mixed_over
from knowledge.generators.fractions.figures import Bar, bars, shaded_bars
from knowledge.generators.fractions.numbers import common_denominator_step, over, unlike_pair
from knowledge.generators.solutions import worked

ADDED_DENOMINATORS = Mistake(
    "fraction-added-denominators",
    ("분모끼리 더함", "Added the denominators"),
    (
        "분모끼리도 더했네요. 분모는 조각의 크기라서 더하지 않아요. 분모가 같을 때 분자끼리만 더해요.",
        "You added the denominators. They give the size of the pieces: once they match, "
        "add only the numerators.",
    ),
)
SUBTRACTED_DENOMINATORS = Mistake(
    "fraction-subtracted-denominators",
    ("분모끼리 뺌", "Subtracted the denominators"),
    (
        "분모는 조각의 크기라서 빼지 않아요. 분모가 같을 때 분자끼리만 빼요.",
        "Denominators give the size of the pieces. Once they match, subtract only the numerators.",
    ),
)
NUMERATORS_NOT_SCALED = Mistake(
    "fraction-numerators-not-scaled",
    ("통분할 때 분자를 그대로 둠", "Kept the numerators when changing to a common denominator"),
    (
        "공통분모는 잘 찾았어요. 분모에 곱한 수를 분자에도 곱해요.",
        "Good common denominator. Multiply each numerator by what you multiplied its denominator by.",
    ),
)
WRONG_OPERATION = Mistake(
    "fraction-wrong-operation",
    ("분수의 덧셈과 뺄셈을 바꾸어 계산함", "Mixed up adding and subtracting fractions"),
    (
        "더하는 문제인지 빼는 문제인지 기호를 다시 보세요.",
        "Look at the sign again: is it adding or subtracting?",
    ),
)
CARRY_LOST = Mistake(
    "fraction-carried-whole-lost",
    ("분수의 합에서 생긴 1을 빠뜨림", "Lost the whole that the fractions made"),
    (
        "분수끼리 더해서 생긴 1을 자연수 부분에 더했는지 보세요.",
        "The fractions made a whole. Did you add it to the whole-number part?",
    ),
)
SMALLER_FROM_LARGER = Mistake(
    "fraction-parts-subtracted-backwards",
    ("받아내리지 않고 분수 부분을 거꾸로 뺌", "Subtracted the fraction parts backwards, without regrouping"),
    (
        "분수끼리 뺄 수 없을 때는 순서를 바꾸지 말고 자연수에서 1을 받아내려요.",
        "If the first fraction is too small, do not swap them. Regroup 1 from the whole number.",
    ),
)
WHOLE_NOT_REDUCED = Mistake(
    "fraction-whole-not-reduced",
    ("받아내린 뒤 자연수를 줄이지 않음", "Regrouped without reducing the whole number"),
    (
        "1을 분수로 바꾸었으면 자연수는 1만큼 작아져요.",
        "When 1 becomes a fraction, the whole number goes down by 1.",
    ),
)
ONE_AS_TEN = Mistake(
    "fraction-regrouped-ten",
    ("1을 분자 10으로 받아내림", "Regrouped 1 as ten pieces"),
    (
        "1이 언제나 10조각인 것은 아니에요. 분모를 보고 1을 분수로 바꾸어요.",
        "1 is not always ten pieces. The denominator says how many it is.",
    ),
)
WHOLES_IGNORED = Mistake(
    "fraction-wholes-not-worked",
    ("대분수의 분수 부분만 계산함", "Worked only the fraction parts of mixed numbers"),
    (
        "분수 부분은 잘 계산했어요. 자연수끼리도 계산해 주세요.",
        "The fraction part is right. Work out the whole numbers too.",
    ),
)

Mistakes = list[tuple[Mistake, int | str]]


def _apply(a: int, sign: str, b: int) -> int:
    return a + b if sign == "+" else a - b


def _numerators_step(a: int, sign: str, b: int, bottom: int) -> Words:
    return (
        f"분모 {bottom}은(는) 그대로 두고 분자끼리 {a} {sign} {b}을(를) 계산해요.",
        f"Keep the denominator {bottom}, and work out {a} {sign} {b} for the numerator.",
    )


def _like_sum(a: int, sign: str, b: int, bottom: int, mistakes: Mistakes) -> Problem:
    top, unit = _apply(a, sign, b), f"1/{bottom}"
    left, right, answer = (mixed_over(each, bottom) for each in (a, b, top))
    expression = f"{left} {sign} {right}"
    counted = (
        f"{left}은(는) {unit}이 {a}개, {right}은(는) {unit}이 {b}개예요.",
        f"Counting in {unit}s, {left} has {a} and {right} has {b}.",
    )
    steps = [counted, _numerators_step(a, sign, b, bottom)]
    work = chain(expression, f"{a}/{bottom} {sign} {right}", f"{top}/{bottom}", answer)
    figure = bars(Bar(bottom, a, left), Bar(bottom, b, right))
    return calculate(expression, answer, worked(*steps, work)).plus(
        hints=steps, mistakes=mistakes, figure=figure
    )


def _unlike_mistakes(a: Fraction, sign: str, b: Fraction, whole: int = 0) -> Mistakes:
    """`a` and `b` are proper fractions, and `whole` is what any whole-number parts come to."""
    top = abs(_apply(a.numerator, sign, b.numerator))
    if not top:
        return []
    before = f"{whole} " if whole else ""
    across = ADDED_DENOMINATORS if sign == "+" else SUBTRACTED_DENOMINATORS
    mistakes = [across.giving(f"{before}{top}/{abs(_apply(a.denominator, sign, b.denominator))}")]
    if sign == "+" or a.numerator > b.numerator:
        mistakes.append(NUMERATORS_NOT_SCALED.giving(f"{before}{top}/{lcm(a.denominator, b.denominator)}"))
    return mistakes


def _unlike_sum(a: Fraction, sign: str, b: Fraction) -> Problem:
    bottom = lcm(a.denominator, b.denominator)
    x, y = int(a * bottom), int(b * bottom)
    result, other = (a + b, abs(a - b)) if sign == "+" else (a - b, a + b)
    expression, alike = f"{a} {sign} {b}", f"{x}/{bottom} {sign} {y}/{bottom}"
    common, last = common_denominator_step(a, b), _numerators_step(x, sign, y, bottom)
    work = chain(expression, alike, over(result, bottom), result, mixed(result))
    lost = [CARRY_LOST.giving(mixed(result - 1))] if result > 1 else []
    return calculate(expression, mixed(result), worked(common, last, work)).plus(
        hints=[common, (f"통분하면 {alike}입니다.", f"With that denominator it is {alike}."), last],
        mistakes=[*_unlike_mistakes(a, sign, b), *lost, WRONG_OPERATION.giving(mixed(other))],
        figure=shaded_bars(a, b),
    )


def _mixed_steps(a: int, sign: str, b: int, bottom: int) -> tuple[list[Words], list[str], Mistakes]:
    """The hints, the working and the mistakes for two mixed numbers, given as counts of 1/`bottom`."""
    (first, x), (second, y) = divmod(a, bottom), divmod(b, bottom)
    total, left, right = _apply(a, sign, b), mixed_over(a, bottom), mixed_over(b, bottom)
    hints: list[Words] = []
    work = [f"{left} {sign} {right}"]
    mistakes: Mistakes = []
    if sign == "-" and x < y:
        mistakes += [
            SMALLER_FROM_LARGER.giving(f"{first - second} {y - x}/{bottom}"),
            WHOLE_NOT_REDUCED.giving(mixed_over(total + bottom, bottom)),
        ]
        if bottom < 10:
            mistakes.append(ONE_AS_TEN.giving(mixed_over(total - bottom + 10, bottom)))
        first, x = first - 1, x + bottom
        regrouped = f"{first} {x}/{bottom}"
        work.append(f"{regrouped} - {right}")
        hints.append(
            (
                f"분수끼리 뺄 수 없으니 1을 {bottom}/{bottom}으로(로) 바꾸어요. {left} = {regrouped}",
                f"The first fraction is too small, so regroup 1 as {bottom}/{bottom}: {left} = {regrouped}",
            )
        )
    elif sign == "+" and x + y >= bottom:
        mistakes.append(CARRY_LOST.giving(mixed_over(total - bottom, bottom)))
    else:
        mistakes.append(WHOLES_IGNORED.giving(f"{first} {_apply(x, sign, y)}/{bottom}"))
    wholes, parts = f"{first} {sign} {second}", f"{x}/{bottom} {sign} {y}/{bottom}"
    work += [f"({wholes}) + ({parts})", f"{_apply(first, sign, second)} + {_apply(x, sign, y)}/{bottom}"]
    hints += [
        (
            f"자연수끼리 {wholes}, 분수끼리 {parts}을(를) 계산해요.",
            f"Work out the wholes, {wholes}, and the fractions, {parts}.",
        ),
        (
            "분수끼리 더한 것에서 1을 만들어 자연수에 더해요.",
            "Make a whole from the fractions, and add it to the whole number.",
        )
        if sign == "+" and x + y >= bottom
        else ("두 결과를 합하여 대분수로 나타내요.", "Put the two results together as a mixed number."),
    ]
    return hints, [*work, mixed_over(total, bottom)], mistakes


def _whole_parts(rng: Random) -> tuple[int, int]:
    """Far enough apart that a difference is still a mixed number after regrouping."""
    second = rng.randint(1, 3)
    return second + rng.randint(2, 4), second


@generator
def add_like_fractions(rng: Random) -> Problem:
    bottom = rng.randint(4, 13)
    a, b = rng.randint(1, bottom - 1), rng.randint(1, bottom - 1)
    mistakes = [ADDED_DENOMINATORS.giving(f"{a + b}/{2 * bottom}")]
    if a + b > bottom:
        mistakes.append(CARRY_LOST.giving(f"{a + b - bottom}/{bottom}"))
    if a > b:
        mistakes.append(WRONG_OPERATION.giving(f"{a - b}/{bottom}"))
    return _like_sum(a, "+", b, bottom, mistakes)


@generator
def subtract_like_fractions(rng: Random) -> Problem:
    bottom = rng.randint(4, 13)
    b, a = sorted(rng.sample(range(1, bottom + 1), 2))
    # The denominators cancel out, and she writes what is left.
    mistakes = [SUBTRACTED_DENOMINATORS.giving(a - b), WRONG_OPERATION.giving(mixed_over(a + b, bottom))]
    if a == bottom and b < 10:
        mistakes.append(ONE_AS_TEN.giving(f"{10 - b}/{bottom}"))
    return _like_sum(a, "-", b, bottom, mistakes)


@generator
def like_mixed_numbers(rng: Random) -> Problem:
    bottom, sign, (first, second) = rng.randint(3, 9), rng.choice("+-"), _whole_parts(rng)
    x, y = rng.sample(range(1, bottom), 2)
    hints, work, mistakes = _mixed_steps(first * bottom + x, sign, second * bottom + y, bottom)
    if sign == "+":
        mistakes.insert(0, ADDED_DENOMINATORS.giving(f"{first + second} {x + y}/{2 * bottom}"))
    return calculate(work[0], work[-1], worked(*hints, chain(*work))).plus(hints=hints, mistakes=mistakes)


@generator
def add_unlike_fractions(rng: Random) -> Problem:
    a, b = rng.sample(unlike_pair(rng), 2)
    return _unlike_sum(a, "+", b)


@generator
def subtract_unlike_fractions(rng: Random) -> Problem:
    a, b = unlike_pair(rng)
    return _unlike_sum(a, "-", b)


@generator
def unlike_mixed_numbers(rng: Random) -> Problem:
    (x, y), sign, (first, second) = rng.sample(unlike_pair(rng), 2), rng.choice("+-"), _whole_parts(rng)
    a, b, bottom = first + x, second + y, lcm(x.denominator, y.denominator)
    expression, answer = f"{mixed(a)} {sign} {mixed(b)}", mixed(a + b if sign == "+" else a - b)
    steps, work, regrouping = _mixed_steps(int(a * bottom), sign, int(b * bottom), bottom)
    hints = [common_denominator_step(a, b), *steps]
    mistakes = [*_unlike_mistakes(x, sign, y, _apply(first, sign, second)), *regrouping][:4]
    solution = worked(*hints, chain(expression, *work, answer))
    return calculate(expression, answer, solution).plus(hints=hints, mistakes=mistakes)

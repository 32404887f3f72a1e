"""The order of operations, and what the equals sign means."""

from collections.abc import Sequence
from random import Random

from knowledge.generators.base import Mistake, Problem, Words, calculate, chain, fill_in, generator
from knowledge.generators.whole_numbers.places import joined

IGNORED_BRACKETS = Mistake(
    "order-ignored-brackets",
    ("괄호 안을 먼저 계산하지 않음", "Did not work out the brackets first"),
    (
        "( )가 있으면 순서가 달라져요. {first}부터 계산해 보세요.",
        "Brackets change the order. Start with {first}.",
    ),
)
ADDED_FIRST = Mistake(
    "order-added-first",
    ("앞의 뺄셈보다 뒤의 덧셈을 먼저 계산함", "Added before an earlier subtraction"),
    (
        "덧셈이 뺄셈보다 먼저인 것은 아니에요. 덧셈과 뺄셈은 앞에서부터 차례로 계산해요.",
        "Adding does not come before subtracting. Do them in order from the left.",
    ),
)
LEFT_TO_RIGHT = Mistake(
    "order-left-to-right",
    (
        "곱셈과 나눗셈을 먼저 하지 않고 앞에서부터 계산함",
        "Worked from the left instead of doing × and ÷ first",
    ),
    (
        "앞에서부터 계산했네요. 곱셈과 나눗셈이 먼저이니까 {first}부터 계산해 보세요.",
        "You worked from the left. × and ÷ come first, so start with {first}.",
    ),
)
MULTIPLIED_LAST = Mistake(
    "order-multiplied-last",
    ("덧셈과 뺄셈을 곱셈보다 먼저 계산함", "Added and subtracted before multiplying"),
    (
        "( ) 밖의 덧셈과 뺄셈은 곱셈을 한 다음에 계산해요.",
        "Outside brackets, multiply before you add or subtract.",
    ),
)
STOPPED_EARLY = Mistake(
    "order-stopped-early",
    ("마지막 계산을 빠뜨림", "Left out the last step"),
    (
        "거기까지는 맞아요. 아직 계산하지 않은 수가 있는지 식을 다시 살펴보세요.",
        "Right so far. Look for a number that you have not used yet.",
    ),
)
EQUALS_AS_RESULT = Mistake(
    "equals-as-result",
    ("등호 뒤에 왼쪽의 계산 결과를 그대로 씀", "Read = as 'write the result'"),
    (
        "그 수는 왼쪽의 합이에요. 오른쪽의 {known} + □ 전체가 그만큼이 되어야 해요.",
        "That is the left side's total. All of {known} + □ must come to that.",
    ),
)
SAME_DIRECTION = Mistake(
    "equals-changed-same-way",
    ("한 수가 커진 만큼 다른 수도 크게 함", "Raised both numbers instead of balancing them"),
    (
        "두 수가 모두 커지면 합도 커져요. 합이 그대로이려면 다른 수는 어떻게 되어야 할까요?",
        "If both numbers grow, so does the sum. What must the other do to keep it the same?",
    ),
)
ADDED_EVERYTHING = Mistake(
    "equals-added-everything",
    ("등호 양쪽의 수를 모두 더함", "Added the numbers on both sides"),
    (
        "세 수를 모두 더했네요. 등호(=)는 왼쪽과 오른쪽의 크기가 같다는 뜻이에요.",
        "You added all three. The = sign says that its two sides are worth the same.",
    ),
)

BRACKETS_FIRST = "( )가 있는 식은 ( ) 안을 먼저 계산해요.", "Work out the brackets first."
FROM_THE_LEFT = (
    "덧셈과 뺄셈이 섞여 있는 식은 앞에서부터 차례로 계산해요.",
    "With only + and -, work from the left.",
)
PRODUCTS_FIRST = "곱셈과 나눗셈을 덧셈과 뺄셈보다 먼저 계산해요.", "Do × and ÷ before + and -."


def _in_order(
    rule: Words, first: str, stages: Sequence[str], answer: int, *mistakes: tuple[Mistake, int | str]
) -> Problem:
    """`stages` are the expression, then what it becomes after each operation but the last."""
    hints = [joined(rule, (f"{first}부터 시작해요.", f"Start with {first}."), by=" ")]
    hints += [(f"이제 {stage}을(를) 계산해요.", f"Now work out {stage}.") for stage in stages[1:]]
    solution = joined(hints[0], chain(*stages, answer))
    return calculate(stages[0], answer, solution).plus(hints=hints, mistakes=mistakes)


@generator
def add_and_subtract_in_order(rng: Random) -> Problem:
    a, b, c = rng.randint(60, 99), rng.randint(11, 30), rng.randint(5, 29)
    if rng.randrange(2) and a != 2 * (b + c):
        first, stages = f"{b} + {c}", [f"{a} - ({b} + {c})", f"{a} - {b + c}"]
        mistakes = IGNORED_BRACKETS.giving(a - b + c, first=first), STOPPED_EARLY.giving(b + c)
        return _in_order(BRACKETS_FIRST, first, stages, a - b - c, *mistakes)
    stages = [f"{a} - {b} + {c}", f"{a - b} + {c}"]
    mistakes = ADDED_FIRST.giving(a - b - c), STOPPED_EARLY.giving(a - b)
    return _in_order(FROM_THE_LEFT, f"{a} - {b}", stages, a - b + c, *mistakes)


def _with_product(a: int, b: int, c: int, d: int) -> Problem:
    first, total = f"{b} × {c}", a + b * c
    stages = [f"{a} + {first} - {d}", f"{a} + {b * c} - {d}", f"{total} - {d}"]
    mistakes = LEFT_TO_RIGHT.giving((a + b) * c - d, first=first), STOPPED_EARLY.giving(total)
    return _in_order(PRODUCTS_FIRST, first, stages, total - d, *mistakes)


def _with_quotient(a: int, b: int, c: int, d: int) -> Problem:
    # A larger multiple of the divisor, so that working from the left comes out whole too.
    start = (b + a // c + 1) * c
    first = f"{b * c} ÷ {c}"
    stages = [f"{start} - {first} + {d}", f"{start} - {b} + {d}", f"{start - b} + {d}"]
    mistakes = LEFT_TO_RIGHT.giving(start // c - b + d, first=first), ADDED_FIRST.giving(start - b - d)
    return _in_order(PRODUCTS_FIRST, first, stages, start - b + d, *mistakes)


def _with_brackets(a: int, b: int, c: int, d: int) -> Problem:
    first, product = f"{a} - {b}", (a - b) * c
    stages = [f"({first}) × {c} + {d}", f"{a - b} × {c} + {d}", f"{product} + {d}"]
    mistakes = [MULTIPLIED_LAST.giving((a - b) * (c + d)), STOPPED_EARLY.giving(product)]
    if a >= b * c:
        mistakes.insert(0, IGNORED_BRACKETS.giving(a - b * c + d, first=first))
    return _in_order(BRACKETS_FIRST, first, stages, product + d, *mistakes)


@generator
def order_of_operations(rng: Random) -> Problem:
    shape = rng.choice([_with_product, _with_quotient, _with_brackets])
    return shape(rng.randint(12, 40), *rng.sample(range(2, 10), 3))


@generator
def balance_equations(rng: Random) -> Problem:
    a, b, step = rng.randint(15, 60), rng.randint(20, 40), rng.randint(1, 9)
    known = a + step
    hints = [
        (
            f"등호(=)의 양쪽은 크기가 같아요. 양쪽의 {a}과(와) {known}을(를) 비교해요.",
            f"Both sides of = are worth the same. Compare {a} with {known}.",
        ),
        (
            f"{known}은(는) {a}보다 {step}만큼 더 커요. 합이 같으려면 □는 {b}보다 그만큼 더 작아야 해요.",
            f"{known} is {step} more than {a}. To keep the sum the same, □ must be that much less than {b}.",
        ),
    ]
    mistakes = [
        EQUALS_AS_RESULT.giving(a + b, known=known),
        SAME_DIRECTION.giving(b + step),
        ADDED_EVERYTHING.giving(a + b + known),
    ]
    solution = joined(*hints, f"□ = {b} - {step} = {b - step}")
    return fill_in(f"{a} + {b} = {known} + □", b - step, solution).plus(hints=hints, mistakes=mistakes)

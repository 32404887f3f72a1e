"""Whole numbers: the four operations, place value and rounding."""

from random import Random

from knowledge.generators.base import Problem, calculate, chain, compare, fill_in, generator, unround
from knowledge.models import AnswerForm

PLACES = [
    ("일", "ones"),
    ("십", "tens"),
    ("백", "hundreds"),
    ("천", "thousands"),
    ("만", "ten thousands"),
    ("십만", "hundred thousands"),
    ("백만", "millions"),
    ("천만", "ten millions"),
]


def _parts(number: int) -> list[int]:
    """305 is 300 and 5."""
    digits = str(number)
    return [int(digit) * 10 ** (len(digits) - 1 - at) for at, digit in enumerate(digits) if digit != "0"]


def _in_steps(start: int, sign: str, other: int) -> Problem:
    steps, value = [], start
    for part in _parts(other):
        before, value = value, value + part if sign == "+" else value - part
        steps.append(f"{before} {sign} {part} = {value}")
    work = "\n".join(steps)
    solution = (
        f"{other}을(를) 자리별로 나누어 차례로 계산해요.\n{work}",
        f"Take {other} one place at a time.\n{work}",
    )
    return calculate(f"{start} {sign} {other}", value, solution)


def _product(a: int, b: int) -> Problem:
    pairs = [(part, b) for part in _parts(a)] if b < 10 else [(a, part) for part in _parts(b)]
    work = "\n".join(f"{x} × {y} = {x * y}" for x, y in pairs)
    total = chain(" + ".join(str(x * y) for x, y in pairs), a * b)
    solution = (
        f"자리별로 곱한 다음 더해요.\n{work}\n{total}",
        f"Multiply by place, then add.\n{work}\n{total}",
    )
    return calculate(f"{a} × {b}", a * b, solution)


def _quotient(divisor: int, quotient: int) -> Problem:
    parts = _parts(quotient)
    work = "\n".join(f"{part * divisor} ÷ {divisor} = {part}" for part in parts)
    total = chain(" + ".join(map(str, parts)), quotient)
    solution = (
        f"나누기 쉬운 수로 갈라서 나누어요.\n{work}\n{total}",
        f"Split it into parts that are easy to divide.\n{work}\n{total}",
    )
    return calculate(f"{divisor * quotient} ÷ {divisor}", quotient, solution, AnswerForm.DECIMAL)


def _with_remainder(rng: Random, divisor: int, quotient: int) -> Problem:
    rest = rng.randint(1, divisor - 1)
    number = divisor * quotient + rest
    work = f"{divisor} × {quotient} = {number - rest}, {number} - {number - rest} = {rest}"
    korean, english, answer = rng.choice(
        [("몫은", "whole-number quotient", quotient), ("나머지는", "remainder", rest)]
    )
    return Problem(
        (f"{number} ÷ {divisor}의 {korean} 얼마인가요?", f"What is the {english} of {number} ÷ {divisor}?"),
        answer,
        (
            f"{work}\n몫은 {quotient}, 나머지는 {rest}입니다.",
            f"{work}\nThe quotient is {quotient}, remainder {rest}.",
        ),
    )


@generator
def add_without_carrying(rng: Random) -> Problem:
    first = [rng.randint(1, 7) for _ in range(3)]
    second = [rng.randint(1, 9 - digit) for digit in first]
    return _in_steps(int("".join(map(str, first))), "+", int("".join(map(str, second))))


@generator
def add_with_carrying(rng: Random) -> Problem:
    ones = rng.randint(2, 9)
    return _in_steps(
        rng.randint(11, 89) * 10 + ones, "+", rng.randint(11, 79) * 10 + rng.randint(10 - ones, 9)
    )


@generator
def subtract_without_borrowing(rng: Random) -> Problem:
    first = [rng.randint(3, 9) for _ in range(3)]
    second = [rng.randint(1, digit - 1) for digit in first]
    return _in_steps(int("".join(map(str, first))), "-", int("".join(map(str, second))))


@generator
def subtract_with_borrowing(rng: Random) -> Problem:
    ones, tens = rng.randint(0, 7), rng.randint(30, 99)
    return _in_steps(tens * 10 + ones, "-", rng.randint(11, tens - 5) * 10 + rng.randint(ones + 1, 9))


@generator
def times_tables(rng: Random) -> Problem:
    a, b = rng.randint(2, 9), rng.randint(2, 9)
    work = chain(" + ".join([str(a)] * b), a * b)
    return calculate(
        f"{a} × {b}", a * b, (f"{a}을(를) {b}번 더한 것과 같아요.\n{work}", f"Add {b} lots of {a}.\n{work}")
    )


@generator
def share_equally(rng: Random) -> Problem:
    people, each = rng.randint(2, 9), rng.randint(2, 9)
    korean, english = rng.choice([("사탕", "sweets"), ("구슬", "marbles"), ("딸기", "strawberries")])
    total = people * each
    return Problem(
        (
            f"{korean} {total}개를 {people}명이 똑같이 나누어 가지려고 해요. 한 명이 몇 개씩 가지게 되나요?",
            f"{people} children share {total} {english} equally. How many does each child get?",
        ),
        each,
        f"{people} × {each} = {total}\n{total} ÷ {people} = {each}",
        ("개", english),
        AnswerForm.DECIMAL,
    )


@generator
def division_facts(rng: Random) -> Problem:
    a, b = rng.randint(2, 9), rng.randint(2, 9)
    solution = f"{a} × {b} = {a * b}이므로 몫은 {b}입니다.", f"{a} × {b} = {a * b}, so the answer is {b}."
    return calculate(f"{a * b} ÷ {a}", b, solution, AnswerForm.DECIMAL)


@generator
def multiply_tens(rng: Random) -> Problem:
    a, b = rng.randint(2, 9), rng.randint(2, 9)
    solution = (
        f"{a} × {b} = {a * b}의 10배이므로 {a * b * 10}입니다.",
        f"It is 10 times {a} × {b} = {a * b}, which is {a * b * 10}.",
    )
    return calculate(f"{a * 10} × {b}", a * b * 10, solution)


@generator
def multiply_2_by_1(rng: Random) -> Problem:
    return _product(unround(rng, 12, 99), rng.randint(2, 9))


@generator
def multiply_3_by_1(rng: Random) -> Problem:
    return _product(unround(rng, 102, 999), rng.randint(2, 9))


@generator
def multiply_2_by_2(rng: Random) -> Problem:
    return _product(unround(rng, 12, 99), unround(rng, 12, 99))


@generator
def multiply_3_by_2(rng: Random) -> Problem:
    return _product(unround(rng, 102, 999), unround(rng, 12, 99))


@generator
def divide_2_by_1(rng: Random) -> Problem:
    divisor = rng.randint(2, 7)
    return _quotient(divisor, unround(rng, 11, 99 // divisor))


@generator
def divide_with_remainder(rng: Random) -> Problem:
    divisor = rng.randint(3, 9)
    return _with_remainder(rng, divisor, rng.randint(4, 100 // divisor - 1))


@generator
def divide_3_by_1(rng: Random) -> Problem:
    divisor = rng.randint(2, 9)
    return _quotient(divisor, unround(rng, 100 // divisor + 1, 999 // divisor))


@generator
def divide_by_2_digits(rng: Random) -> Problem:
    divisor = rng.randint(12, 48)
    return _with_remainder(rng, divisor, rng.randint(9, 1000 // divisor - 1))


@generator
def five_digit_numbers(rng: Random) -> Problem:
    counts = [(10**place, rng.randint(1, 9)) for place in [4, *sorted(rng.sample(range(4), 3), reverse=True)]]
    korean = ", ".join(f"{size}이(가) {count}개" for size, count in counts)
    english = ", ".join(f"{count} × {size}" for size, count in counts)
    total = sum(size * count for size, count in counts)
    return Problem(
        (f"{korean}인 수는 얼마인가요?", f"What number is made of these parts?\n{english}"),
        total,
        chain(" + ".join(map(str, _parts(total))), total),
    )


@generator
def place_value(rng: Random) -> Problem:
    digits, place = rng.sample(range(1, 10), rng.randint(6, 8)), rng.randint(2, 5)
    number, digit = "".join(map(str, digits)), digits[-1 - place]
    korean, english = PLACES[place]
    value = digit * 10**place
    return Problem(
        (
            f"{number}에서 숫자 {digit}이(가) 나타내는 값은 얼마인가요?",
            f"What is the digit {digit} worth in {number}?",
        ),
        value,
        (
            f"{digit}은(는) {korean}의 자리 숫자이므로 {value}을(를) 나타내요.",
            f"The {digit} is in the {english} place, so it is worth {value}.",
        ),
    )


@generator
def compare_large_numbers(rng: Random) -> Problem:
    start = rng.randint(10, 999) * 10**4
    a, b = (start + rest for rest in rng.sample(range(10**4), 2))
    reason = (
        "자리 수가 같으면 높은 자리부터 차례로 비교해요.",
        "They are equally long, so compare digits from the left.",
    )
    return compare(str(a), str(b), a - b, reason)


@generator
def add_and_subtract_in_order(rng: Random) -> Problem:
    a, b, c = rng.randint(60, 99), rng.randint(11, 30), rng.randint(5, 29)
    if rng.randrange(2):
        work = chain(expression := f"{a} - ({b} + {c})", f"{a} - {b + c}", a - b - c)
        return calculate(
            expression, a - b - c, (f"( ) 안을 먼저 계산해요.\n{work}", f"Brackets first.\n{work}")
        )
    work = chain(expression := f"{a} - {b} + {c}", f"{a - b} + {c}", a - b + c)
    return calculate(
        expression, a - b + c, (f"앞에서부터 차례로 계산해요.\n{work}", f"Work from the left.\n{work}")
    )


@generator
def order_of_operations(rng: Random) -> Problem:
    a, b, c, d = rng.randint(10, 40), rng.randint(2, 9), rng.randint(2, 9), rng.randint(2, 9)
    steps = rng.choice(
        [
            (f"{a} + {b} × {c} - {d}", f"{a} + {b * c} - {d}", a + b * c - d),
            (f"{a} - {b * c} ÷ {c} + {d}", f"{a} - {b} + {d}", a - b + d),
            (f"({a} - {b}) × {c} + {d}", f"{a - b} × {c} + {d}", (a - b) * c + d),
        ]
    )
    solution = (
        f"( ) 안, 곱셈과 나눗셈, 덧셈과 뺄셈의 순서로 계산해요.\n{chain(*steps)}",
        f"Brackets first, then × and ÷, then + and -.\n{chain(*steps)}",
    )
    return calculate(steps[0], steps[2], solution)


@generator
def number_ranges(rng: Random) -> Problem:
    low = rng.randint(10, 80)
    high = low + rng.randint(4, 9)
    from_ko, from_en, first = rng.choice([("이상", "at least", low), ("초과", "more than", low + 1)])
    to_ko, to_en, last = rng.choice([("이하", "at most", high), ("미만", "less than", high - 1)])
    listed, count = ", ".join(map(str, range(first, last + 1))), last - first + 1
    return Problem(
        (
            f"{low} {from_ko} {high} {to_ko}인 자연수는 모두 몇 개인가요?",
            f"How many whole numbers are {from_en} {low} and {to_en} {high}?",
        ),
        count,
        (f"{listed}이므로 모두 {count}개입니다.", f"They are {listed}: {count} in all."),
        ("개", "numbers"),
    )


@generator
def round_up_or_down(rng: Random) -> Problem:
    number, place = unround(rng, 1001, 9999), rng.randint(1, 3)
    size, name = 10**place, PLACES[place][0]
    below = number // size * size
    korean, english, answer = rng.choice([("올림", "up", below + size), ("버림", "down", below)])
    return Problem(
        (
            f"{number}을(를) {korean}하여 {name}의 자리까지 나타내어 보세요.",
            f"Round {number} {english} to a multiple of {size}.",
        ),
        answer,
        (
            f"{number}은(는) {below}과(와) {below + size} 사이에 있으므로 {korean}하면 {answer}입니다.",
            f"{number} lies between {below} and {below + size}, so rounding {english} gives {answer}.",
        ),
    )


@generator
def round_to_nearest(rng: Random) -> Problem:
    number, place = unround(rng, 1001, 9999), rng.randint(1, 3)
    size = 10**place
    answer, digit = (number + size // 2) // size * size, number * 10 // size % 10
    korean, english = ("올려서", "up") if digit >= 5 else ("버려서", "down")
    return Problem(
        (
            f"{number}을(를) 반올림하여 {PLACES[place][0]}의 자리까지 나타내어 보세요.",
            f"Round {number} to the nearest {size}.",
        ),
        answer,
        (
            f"{PLACES[place - 1][0]}의 자리 숫자가 {digit}이므로 {korean} {answer}입니다.",
            f"The {PLACES[place - 1][1]} digit is {digit}, so round {english} to {answer}.",
        ),
    )


@generator
def balance_equations(rng: Random) -> Problem:
    a, b, step = rng.randint(15, 60), rng.randint(15, 40), rng.randint(1, 9)
    work = f"{a} + {b} = {a + b}\n□ = {a + b} - {a + step} = {b - step}"
    solution = f"등호(=)의 양쪽은 크기가 같아요.\n{work}", f"Both sides of = are worth the same.\n{work}"
    return fill_in(f"{a} + {b} = {a + step} + □", b - step, solution)

"""Building, reading and comparing numbers of five digits and more."""

from random import Random

from knowledge.generators.base import Mistake, Problem, chain, compare, generator
from knowledge.generators.whole_numbers.places import PLACES, digits_of, joined, place_values, side_by_side

SKIPPED_ZERO = Mistake(
    "place-value-skipped-zero",
    ("빈 자리에 0을 쓰지 않음", "Wrote no zero in an empty place"),
    (
        "{korean}의 자리가 비어 있어요. 빈 자리에도 0을 써야 다섯 자리 수가 돼요.",
        "There are no {english}. An empty place still needs a 0.",
    ),
)
MISPLACED_ZERO = Mistake(
    "place-value-zero-at-end",
    ("빈 자리의 0을 맨 끝에 씀", "Put an empty place's zero at the end"),
    (
        "0을 쓴 자리를 살펴보세요. 비어 있는 자리는 {korean}의 자리예요.",
        "Look at where your 0 is. The empty place is the {english}.",
    ),
)
GAVE_DIGIT = Mistake(
    "place-value-gave-digit",
    ("나타내는 값 대신 숫자만 씀", "Gave the digit instead of its value"),
    (
        "같은 숫자라도 자리에 따라 나타내는 값이 달라요. {digit}이(가) 어느 자리에 있는지 찾아보세요.",
        "A digit's value depends on its place. Which place is the {digit} in?",
    ),
)
MISCOUNTED_PLACES = Mistake(
    "place-value-miscounted",
    ("자리를 한 칸 잘못 셈", "Miscounted the places by one"),
    (
        "자리가 한 칸 어긋났어요. {digit}의 오른쪽에 숫자가 몇 개 있는지 세어 보세요.",
        "You are one place out. Count the digits to the right of the {digit}.",
    ),
)
GAVE_PLACE = Mistake(
    "place-value-gave-place",
    ("자리만 찾고 그 자리의 숫자를 생각하지 않음", "Gave the place without its digit"),
    (
        "자리는 잘 찾았어요. 그 수가 {digit}개 있으면 얼마일까요?",
        "That is the right place. What are {digit} of those worth?",
    ),
)
IGNORED_LENGTH = Mistake(
    "comparing-ignored-length",
    ("자리 수를 세지 않고 맨 앞 숫자만 비교함", "Compared first digits without counting the places"),
    (
        "맨 앞 숫자를 비교하기 전에 두 수가 각각 몇 자리 수인지 세어 보세요.",
        "Before you compare first digits, count how many digits each number has.",
    ),
)
FROM_THE_ONES = Mistake(
    "comparing-from-the-ones",
    ("낮은 자리부터 비교함", "Compared from the lowest place"),
    (
        "일의 자리가 크다고 더 큰 수는 아니에요. 가장 높은 자리부터 비교해 보세요.",
        "Larger ones do not make a larger number. Compare from the highest place.",
    ),
)
REVERSED_SIGN = Mistake(
    "comparing-reversed-sign",
    ("부등호의 방향을 반대로 씀", "Turned the sign the wrong way"),
    (
        "기호의 방향을 살펴보세요. 벌어진 쪽이 더 큰 수를 향해요.",
        "Check the sign's direction. It opens towards the larger number.",
    ),
)
FIRST_DIGITS_ONLY = Mistake(
    "comparing-first-digits-only",
    ("앞자리만 보고 두 수가 같다고 함", "Called numbers equal from their first digits"),
    (
        "앞자리가 같아도 끝까지 살펴봐야 해요. 숫자가 달라지는 자리를 찾아보세요.",
        "They start alike, but keep going. Find the place where they differ.",
    ),
)


@generator
def five_digit_numbers(rng: Random) -> Problem:
    empty = rng.randrange(4)
    digits = [0 if place == empty else rng.randint(1, 9) for place in range(5)]
    counts = [(10**place, digit) for place, digit in enumerate(digits) if digit][::-1]
    total, squeezed = side_by_side(digits), side_by_side(filter(None, digits))
    korean = ", ".join(f"{size}이(가) {count}개" for size, count in counts)
    english = ", ".join(f"{count} × {size}" for size, count in counts)
    expanded, (gap, gap_en) = " + ".join(map(str, place_values(total))), PLACES[empty]
    hints = [
        (
            f"10000이 {digits[4]}개이면 {digits[4] * 10**4}입니다. 다른 자리의 값도 구해요.",
            f"{digits[4]} × 10000 = {digits[4] * 10**4}. Find the value of each other part too.",
        ),
        (
            f"{expanded}을(를) 하나의 수로 써요. 비어 있는 {gap}의 자리에는 0을 써요.",
            f"Write {expanded} as one number, with a 0 in the empty {gap_en} place.",
        ),
    ]
    return Problem(
        (f"{korean}인 수는 얼마인가요?", f"What number is made of these parts?\n{english}"),
        total,
        joined(*hints, chain(expanded, total)),
        hints=hints,
        mistakes=[
            SKIPPED_ZERO.giving(squeezed, korean=gap, english=gap_en),
            MISPLACED_ZERO.giving(squeezed * 10, korean=gap, english=gap_en),
        ],
    )


@generator
def place_value(rng: Random) -> Problem:
    digits, place = rng.sample(range(1, 10), rng.randint(6, 8)), rng.randint(2, 5)
    number, digit, (korean, english) = side_by_side(digits), digits[place], PLACES[place]
    value, fours = digit * 10**place, f"{number // 10**4} | {number % 10**4}"
    hints = [
        (
            f"일의 자리부터 네 자리씩 끊어 {fours}처럼 보고, 일, 십, 백, 천, 만의 차례로 자리를 세어요.",
            f"Count the places of {number} from the right: ones, tens, hundreds and so on.",
        ),
        (f"{digit}은(는) {korean}의 자리 숫자예요.", f"The {digit} is in the {english} place."),
    ]
    return Problem(
        (
            f"{number}에서 숫자 {digit}이(가) 나타내는 값은 얼마인가요?",
            f"What is the digit {digit} worth in {number}?",
        ),
        value,
        joined(
            *hints,
            (
                f"{10**place}이(가) {digit}개이므로 {value}을(를) 나타내요.",
                f"{digit} × {10**place} = {value}",
            ),
        ),
        hints=hints,
        mistakes=[
            MISCOUNTED_PLACES.giving(value // 10, digit=digit),
            MISCOUNTED_PLACES.giving(value * 10, digit=digit),
            GAVE_DIGIT.giving(digit, digit=digit),
            GAVE_PLACE.giving(10**place, digit=digit),
        ],
    )


@generator
def compare_large_numbers(rng: Random) -> Problem:
    if rng.randrange(3):
        start = rng.randint(10, 999) * 10**4
        a, b = (start + rest for rest in rng.sample(range(10**4), 2))
    else:
        # The shorter number begins with the larger digit.
        size = 10 ** rng.randint(4, 6)
        a, b = rng.sample([rng.randrange(5 * size, 10 * size), rng.randrange(10 * size, 50 * size)], 2)
    left, right = digits_of(a), digits_of(b)
    opposite = 3 if a > b else 1
    if len(left) != len(right):
        clue = (
            f"{a}은(는) {len(left)}자리 수, {b}은(는) {len(right)}자리 수예요. 자리 수가 많은 쪽이 더 커요.",
            f"{a} has {len(left)} digits and {b} has {len(right)}. The one with more digits is larger.",
        )
        mistakes = [IGNORED_LENGTH.giving(opposite)]
    else:
        place = max(at for at in range(len(left)) if left[at] != right[at])
        korean, english = PLACES[place]
        clue = (
            f"자리 수가 같으니 높은 자리부터 봐요. "
            f"처음으로 달라지는 {korean}의 자리에서 {left[place]}과(와) {right[place]}을(를) 비교해요.",
            f"They are equally long, so go from the left. "
            f"They first differ in the {english}: compare {left[place]} and {right[place]}.",
        )
        ones_mislead = (left[0] - right[0]) * (a - b) < 0
        mistakes = [
            (FROM_THE_ONES if ones_mislead else REVERSED_SIGN).giving(opposite),
            FIRST_DIGITS_ONLY.giving(2),
        ]
    hints = [
        (
            f"먼저 {a}과(와) {b}이(가) 각각 몇 자리 수인지 세어요.",
            f"First count the digits of {a} and of {b}.",
        ),
        clue,
    ]
    return compare(str(a), str(b), a - b, joined(*hints)).plus(hints=hints, mistakes=mistakes)

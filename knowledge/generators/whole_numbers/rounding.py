"""Ranges of numbers, rounding and estimating."""

import operator
from random import Random

from knowledge.generators.base import Mistake, Problem, Words, generator, unround
from knowledge.generators.whole_numbers.pictures import range_line, rounding_line
from knowledge.generators.whole_numbers.places import PLACES, joined

COUNTED_EXCLUDED_END = Mistake(
    "range-counted-excluded-end",
    ("초과나 미만에서 경계의 수까지 셈", "Counted an end that is outside the range"),
    (
        "초과와 미만은 그 수를 포함하지 않고, ○로 나타내요. 양 끝의 수를 다시 살펴보세요.",
        "'More than' and 'less than', drawn as ○, leave the number itself out. Check both ends.",
    ),
)
MISSED_INCLUDED_END = Mistake(
    "range-missed-included-end",
    ("이상이나 이하에서 경계의 수를 빠뜨림", "Missed an end that is inside the range"),
    (
        "이상과 이하는 그 수도 포함하고, ●로 나타내요. 양 끝의 수를 다시 살펴보세요.",
        "'At least' and 'at most', drawn as ●, take in the number itself. Check both ends.",
    ),
)
WRONG_DIRECTION = Mistake(
    "rounding-wrong-direction",
    ("올림과 버림을 바꾸어 함", "Mixed up rounding up and rounding down"),
    (
        "올림하면 {number}보다 커지고, 버림하면 작아져요. 어느 것을 하라고 했나요?",
        "Rounding up makes {number} larger, and rounding down smaller. Which is asked for?",
    ),
)
ROUNDED_TO_NEAREST = Mistake(
    "rounding-nearest-instead",
    ("올림이나 버림 대신 반올림함", "Rounded to the nearest instead of up or down"),
    (
        "더 가까운 수를 찾았네요. 올림과 버림은 어느 쪽이 더 가까운지와 상관없어요.",
        "You chose the nearer number. In rounding up or down, nearness does not matter.",
    ),
)
WRONG_PLACE = Mistake(
    "rounding-wrong-place",
    ("다른 자리까지 어림함", "Rounded to the wrong place"),
    (
        "어림한 자리를 살펴보세요. {korean}의 자리까지 남기고 그 아래만 모두 0이 되어야 해요.",
        "Check the place. Keep the {english}, and make every lower place 0.",
    ),
)
KEPT_LOWER_DIGITS = Mistake(
    "rounding-kept-lower-digits",
    ("올린 뒤 아래 자리를 0으로 바꾸지 않음", "Rounded up but kept the lower digits"),
    (
        "올리는 것은 잘했어요. {korean}의 자리 아래 숫자는 모두 0으로 바꾸어요.",
        "You were right to go up. Now make every place below the {english} 0.",
    ),
)
WRONG_HALF = Mistake(
    "rounding-wrong-half",
    ("반올림에서 올릴지 버릴지 잘못 정함", "Went the wrong way when rounding to the nearest"),
    (
        "바로 아래 자리 숫자 {digit}을(를) 보세요. 0, 1, 2, 3, 4이면 버리고 5, 6, 7, 8, 9이면 올려요.",
        "Look at the next digit, {digit}. From 0 to 4 round down, and from 5 to 9 round up.",
    ),
)
ROUNDED_TWICE = Mistake(
    "rounding-digit-by-digit",
    ("일의 자리부터 잇달아 반올림함", "Rounded again and again from the ones"),
    (
        "반올림은 한 번만 해요. 처음 수 {number}에서 바로 아래 자리 숫자만 보세요.",
        "Round only once. Look at just the next digit of {number} itself.",
    ),
)
CALCULATED_EXACTLY = Mistake(
    "estimate-calculated-exactly",
    ("어림하지 않고 정확히 계산함", "Calculated exactly instead of estimating"),
    (
        "정확하게 잘 계산했어요. 이번에는 두 수를 먼저 어림한 다음 계산해 보세요.",
        "That is the exact value. This time, round both numbers first.",
    ),
)
FIRST_DIGITS_ONLY = Mistake(
    "estimate-first-digits-only",
    ("가까운 수 대신 맨 앞 숫자만 보고 어림함", "Kept the first digit instead of finding the nearest"),
    (
        "맨 앞 숫자만 보면 차이가 커져요. {number}이(가) 어느 몇백에 더 가까운지 생각해 보세요.",
        "The first digit alone can mislead. Which hundred is {number} closest to?",
    ),
)
MISCOUNTED_ZEROS = Mistake(
    "estimate-miscounted-zeros",
    ("어림셈에서 0의 개수를 틀림", "Miscounted the zeros in an estimate"),
    ("{rounded}에서 0이 몇 개가 되는지 다시 살펴보세요.", "Check how many zeros {rounded} gives."),
)


def _end_of_range(number: int, included: bool, word: tuple[str, str]) -> Words:
    mark, korean, english = ("●", "포함해요", "is in") if included else ("○", "포함하지 않아요", "is not in")
    return (
        f"{number} {word[0]}({mark})이므로 {number}은(는) {korean}.",
        f"The range is {word[1]} {number} ({mark}), so {number} {english} it.",
    )


@generator
def number_ranges(rng: Random) -> Problem:
    low = rng.randint(11, 80)
    high = low + rng.randint(4, 9)
    has_low, has_high = ends = rng.random() < 0.5, rng.random() < 0.5
    start = ("이상", "at least") if has_low else ("초과", "more than")
    end = ("이하", "at most") if has_high else ("미만", "less than")
    between = high - low - 1
    count, listed = between + sum(ends), ", ".join(map(str, range(low + 1 - has_low, high + has_high)))
    if rng.randrange(3):
        question = (
            f"{low} {start[0]} {high} {end[0]}인 자연수는 모두 몇 개인가요?",
            f"How many whole numbers are {start[1]} {low} and {end[1]} {high}?",
        )
        bare = f"{low - 1}부터 {high + 1}까지의 수직선", f"A number line from {low - 1} to {high + 1}"
        figure = range_line(low, high, None, bare)
    else:
        question = (
            "그림을 보고 수직선에 나타낸 범위에 있는 자연수는 모두 몇 개인지 써 보세요.",
            "How many whole numbers are in the range on the number line?",
        )
        left, right = (
            ("속이 찬 점", "a filled dot") if each else ("속이 빈 점", "an open dot") for each in ends
        )
        drawn = (
            f"수직선에서 {low}의 {left[0]}과 {high}의 {right[0]}을 이은 선",
            f"A number line, marked from {left[1]} at {low} to {right[1]} at {high}",
        )
        figure = range_line(low, high, ends, drawn)
    steps = [_end_of_range(low, has_low, start), _end_of_range(high, has_high, end)]
    counting = (
        f"{low + 1 - has_low}부터 {high - 1 + has_high}까지의 수를 하나씩 세어요.",
        f"Count the numbers from {low + 1 - has_low} to {high - 1 + has_high}, one by one.",
    )
    mistakes = [
        (COUNTED_EXCLUDED_END if given > count else MISSED_INCLUDED_END).giving(given)
        for given in (between + 1, between + 2, between)
    ]
    result = f"{listed}이므로 모두 {count}개입니다.", f"They are {listed}: {count} in all."
    return Problem(
        question,
        count,
        joined(*steps, result),
        ("개", "numbers"),
        hints=[*steps, counting],
        mistakes=mistakes,
        figure=figure,
    )


def _down(number: int, size: int) -> int:
    return number // size * size


def _up(number: int, size: int) -> int:
    return _down(number + size - 1, size)


def _nearest(number: int, size: int) -> int:
    return _down(number + size // 2, size)


def _other_sizes(size: int) -> list[int]:
    return [other for other in (size * 10, size // 10) if 10 <= other <= 1000]


@generator
def round_up_or_down(rng: Random) -> Problem:
    number, place, upwards = unround(rng, 1001, 9999), rng.randint(1, 3), rng.random() < 0.5
    size, (korean, english) = 10**place, PLACES[place]
    rest, (rounded, opposite) = number % size, (_up, _down) if upwards else (_down, _up)
    answer, wrong = rounded(number, size), opposite(number, size)
    if upwards:
        verb, way = "올림", "up"
        rule = (
            f"올림은 이 {rest}을(를) {size}으로(로) 보고 올리는 거예요.",
            f"Rounding up counts that {rest} as a whole {size}.",
        )
    else:
        verb, way = "버림", "down"
        rule = f"버림은 이 {rest}을(를) 0으로 보고 버리는 거예요.", f"Rounding down counts that {rest} as 0."
    hints = [
        (
            f"{number}에서 {korean}의 자리 아래 수는 {rest}입니다.",
            f"The part of {number} below the {english} is {rest}.",
        ),
        rule,
    ]
    mistakes = [
        (ROUNDED_TO_NEAREST if wrong == _nearest(number, size) else WRONG_DIRECTION).giving(
            wrong, number=number
        ),
        *(
            WRONG_PLACE.giving(rounded(number, other), korean=korean, english=english)
            for other in _other_sizes(size)
        ),
    ]
    if upwards:
        mistakes.append(KEPT_LOWER_DIGITS.giving(number + size, korean=korean, english=english))
    return Problem(
        (
            f"{number}을(를) {verb}하여 {korean}의 자리까지 나타내어 보세요.",
            f"Round {number} {way} to a multiple of {size}.",
        ),
        answer,
        joined(*hints, f"{number} → {answer}"),
        hints=hints,
        mistakes=mistakes,
        figure=rounding_line(number, size),
    )


@generator
def round_to_nearest(rng: Random) -> Problem:
    number, place = unround(rng, 1001, 9999), rng.randint(1, 3)
    size, (korean, english), (lower, lower_en) = 10**place, PLACES[place], PLACES[place - 1]
    answer, digit = _nearest(number, size), number * 10 // size % 10
    verb, way, wrong = (
        ("올려요", "up", _down(number, size)) if digit >= 5 else ("버려요", "down", _up(number, size))
    )
    hints = [
        (
            f"{number}에서 {korean}의 자리 바로 아래인 {lower}의 자리 숫자를 봐요.",
            f"In {number}, look at the place just below the {english}: the {lower_en}.",
        ),
        (
            f"{lower}의 자리 숫자가 {digit}이므로 {verb}. {korean}의 자리 아래는 모두 0이 돼요.",
            f"The {lower_en} digit is {digit}, so round {way}. Every place below the {english} becomes 0.",
        ),
    ]
    in_stages = number
    for stage in range(1, place + 1):
        in_stages = _nearest(in_stages, 10**stage)
    mistakes = [
        (ROUNDED_TWICE if in_stages == wrong else WRONG_HALF).giving(wrong, number=number, digit=digit),
        *(
            WRONG_PLACE.giving(_nearest(number, other), korean=korean, english=english)
            for other in _other_sizes(size)
        ),
    ]
    if digit >= 5:
        mistakes.append(KEPT_LOWER_DIGITS.giving(number + size, korean=korean, english=english))
    return Problem(
        (
            f"{number}을(를) 반올림하여 {korean}의 자리까지 나타내어 보세요.",
            f"Round {number} to the nearest {size}.",
        ),
        answer,
        joined(*hints, f"{number} → {answer}"),
        hints=hints,
        mistakes=mistakes,
        figure=rounding_line(number, size),
    )


OPERATIONS = {"+": operator.add, "-": operator.sub, "×": operator.mul, "÷": operator.floordiv}


@generator
def estimate_calculations(rng: Random) -> Problem:
    """Fourth-graders have not met the rules of rounding, so each number is plainly close to a round one."""
    sign, operate = rng.choice(list(OPERATIONS.items()))
    size = 100 if sign in "+-" else 10
    round_a, round_b = rng.choice(
        [
            (x, y)
            for x in range(300, 1000, 100)
            for y in range(2 * size, min(x, 10 * size), size)
            if operate(x, y) != y and (sign != "÷" or x % y == 0)
        ]
    )
    # The first falls just short, which shows up an estimate made from first digits.
    b = round_b + rng.choice([-1, 1]) * rng.randint(1, 6 if size == 100 else 2)
    a = round_a - rng.choice([gap for gap in range(1, 15) if gap != abs(b - round_b)])
    answer, rounded = operate(round_a, round_b), f"{round_a} {sign} {round_b}"
    korean, english = ("몇백", "hundred") if size == 100 else ("몇십", "ten")
    hints = [
        (
            f"{a}은(는) {round_a}에 가까워요. {b}은(는) 어느 {korean}에 가까울까요?",
            f"{a} is close to {round_a}. Which {english} is {b} close to?",
        ),
        (
            f"{b}은(는) {round_b}에 가까우니 {rounded}을(를) 계산해요.",
            f"{b} is close to {round_b}, so work out {rounded}.",
        ),
    ]
    mistakes = [
        mistake.giving(operate(x, y), number=a)
        for mistake, x, y in [(FIRST_DIGITS_ONLY, _down(a, 100), _down(b, size)), (CALCULATED_EXACTLY, a, b)]
        if sign != "÷" or x % y == 0
    ]
    if size == 10:
        mistakes.append(
            MISCOUNTED_ZEROS.giving(answer * 10 if sign == "÷" else answer // 10, rounded=rounded)
        )
    near = (
        f"{a}은(는) 약 {round_a}, {b}은(는) 약 {round_b}입니다.",
        f"{a} is about {round_a}, and {b} is about {round_b}.",
    )
    which = f"{a}과(와) {b}을(를) 각각" if size == 100 else f"{a}은(는) 가장 가까운 몇백으로, {b}은(는)"
    question = (
        f"{which} 가장 가까운 {korean}으로 어림하여 계산해 보세요.",
        f"Estimate, taking {a} to the nearest hundred and {b} to the nearest {english}.",
    )
    return Problem(
        joined(question, f"{a} {sign} {b}"),
        answer,
        joined(near, f"{rounded} = {answer}"),
        hints=hints,
        mistakes=mistakes,
    )

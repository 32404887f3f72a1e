"""Reading, comparing and scaling decimals, and changing them to and from fractions."""

from fractions import Fraction
from random import Random

from knowledge.generators.base import (
    Mistake,
    Problem,
    calculate,
    chain,
    compare,
    decimal,
    generator,
    proper_fraction,
    unround,
)
from knowledge.generators.decimals.figures import hundred_squares, number_line, tenth_strips
from knowledge.generators.solutions import worked
from knowledge.models import AnswerForm

PLACES = {1: "한 자리", 2: "두 자리", 3: "세 자리"}

ALL_AFTER_POINT = Mistake(
    "decimal-count-after-point",
    ("개수를 소수점 뒤에 그대로 씀", "Wrote the count straight after the point"),
    (
        "{step}이 {bottom}개 모여야 1이에요. 각 숫자가 어느 자리에 가는지 살펴보세요.",
        "It takes {bottom} lots of {step} to make 1. Check which place each digit belongs in.",
    ),
)
WRONG_UNIT = Mistake(
    "decimal-wrong-place",
    ("한 칸의 크기를 다른 자리로 읽음", "Read one part as a different decimal place"),
    (
        "한 칸은 {step}이에요. 소수점 오른쪽에 숫자를 몇 개 써야 할까요?",
        "One part is {step}. How many decimal places does that need?",
    ),
)
COUNT_ONLY = Mistake(
    "decimal-count-as-whole",
    ("칸 수를 자연수로 씀", "Wrote the count as a whole number"),
    (
        "칸 수는 맞아요. 한 칸은 1이 아니라 {step}이에요.",
        "That is the number of parts. Each is {step}, not 1.",
    ),
)
TICKS_COUNTED = Mistake(
    "decimal-counted-ticks",
    ("수직선에서 칸이 아닌 눈금을 셈", "Counted the marks on a number line, not the steps"),
    (
        "출발하는 눈금은 세지 않아요. 몇 칸을 갔는지 세어 보세요.",
        "Do not count the mark you start on. Count the steps.",
    ),
)
LONGER_LARGER = Mistake(
    "decimal-longer-is-larger",
    ("자릿수가 많은 소수가 더 크다고 생각함", "Took the longer decimal for the larger"),
    (
        "숫자가 많다고 큰 수는 아니에요. 소수 첫째 자리부터 비교해 보세요.",
        "More digits need not mean more. Compare the tenths first.",
    ),
)
SHORTER_LARGER = Mistake(
    "decimal-shorter-is-larger",
    ("자릿수가 적은 소수가 더 크다고 생각함", "Took the shorter decimal for the larger"),
    (
        "숫자가 적다고 큰 수는 아니에요. 같은 자리끼리 비교해 보세요.",
        "Fewer digits need not mean more. Compare place by place.",
    ),
)
TENTHS_ONLY = Mistake(
    "decimal-compared-tenths-only",
    ("소수 첫째 자리까지만 비교함", "Compared only as far as the tenths"),
    (
        "소수 첫째 자리가 같으면 둘째 자리도 비교해요.",
        "When the tenths are equal, compare the hundredths too.",
    ),
)
ZEROS_APPENDED = Mistake(
    "decimal-appended-zeros",
    ("소수 끝에 0만 붙임", "Only added zeros to the end of a decimal"),
    (
        "소수 끝에 0을 붙여도 크기는 그대로예요. 소수점의 위치를 생각해 보세요.",
        "Zeros on the end of a decimal do not change it. Think about where the point goes.",
    ),
)
WRONG_DIRECTION = Mistake(
    "decimal-point-moved-wrong-way",
    ("소수점을 반대쪽으로 옮김", "Moved the point the wrong way"),
    (
        "{times}배 하면 처음보다 커져야 해요. 옮긴 방향을 다시 보세요.",
        "{times} times as much must be larger. Check the direction.",
    ),
)
WRONG_DISTANCE = Mistake(
    "decimal-point-moved-wrong-distance",
    ("소수점을 옮기는 자리 수를 틀림", "Moved the point the wrong number of places"),
    (
        "방향은 맞아요. {times}에 0이 몇 개인지 세어 보세요.",
        "The direction is right. Count the zeros in {times}.",
    ),
)
BAR_AS_POINT = Mistake(
    "decimal-fraction-bar-as-point",
    ("분수의 가로선을 소수점으로 바꿈", "Turned the fraction bar into a point"),
    (
        "가로선은 소수점이 아니에요. 먼저 분모를 {bottom}으로(로) 만들어요.",
        "The fraction bar is not a point. First make the denominator {bottom}.",
    ),
)
NUMERATOR_COPIED = Mistake(
    "decimal-numerator-after-point",
    ("분자를 소수점 뒤에 그대로 씀", "Copied the numerator after the point"),
    (
        "분자를 옮겨 쓰기 전에 분모를 {bottom}으로(로) 만들어요.",
        "Make the denominator {bottom} before you use the numerator.",
    ),
)
WRONG_POWER = Mistake(
    "decimal-wrong-denominator",
    ("소수의 자릿수에 맞지 않는 분모를 씀", "Used the wrong power of ten as the denominator"),
    (
        "소수 몇 자리 수인지 세어 보고 분모를 다시 정해요.",
        "Count the decimal places, and choose the denominator again.",
    ),
)
DIGITS_AS_DENOMINATOR = Mistake(
    "decimal-digits-as-denominator",
    ("소수점 뒤의 수를 분모로 씀", "Used the digits after the point as the denominator"),
    (
        "소수점 뒤의 수는 분자가 돼요. 분모는 자릿수를 보고 정해요.",
        "The digits after the point give the numerator. Their places give the denominator.",
    ),
)


def _counted(count: int, bottom: int) -> Problem:
    step, answer = decimal(Fraction(1, bottom)), decimal(Fraction(count, bottom))
    whole, rest = divmod(count, bottom)
    one = f"{step}이 {bottom}개이면 1이에요.", f"{bottom} lots of {step} make 1."
    if whole:
        split = (
            f"{whole * bottom}개는 {whole}이(가) 되고, {step}이 {rest}개 남아요.",
            f"{whole * bottom} of them make {whole}, with {rest} left over.",
        )
    else:
        split = (
            f"{count}개로는 1이 안 되니까 일의 자리는 0이에요.",
            f"{count} of them make less than 1, so the ones digit is 0.",
        )
    if bottom == 10:
        place = (
            "1이 안 되는 칸의 수는 소수점 오른쪽에 써요.",
            "The parts that make less than 1 go after the point.",
        )
    else:
        place = (
            f"{rest}이(가) 소수 둘째 자리에서 끝나도록 써요.",
            f"Write the {rest} so that it ends in the hundredths place.",
        )
    return Problem(
        (f"{step}이 {count}개인 수를 소수로 나타내어 보세요.", f"Write {count} lots of {step} as a decimal."),
        answer,
        worked(
            one,
            split,
            place,
            (f"{step}이 {count}개이면 {answer}입니다.", f"So {count} lots of {step} make {answer}."),
        ),
        form=AnswerForm.DECIMAL,
        hints=[one, split, place],
        mistakes=[
            ALL_AFTER_POINT.giving(f"0.{count}", step=step, bottom=bottom),
            WRONG_UNIT.giving(decimal(Fraction(count, 100 if bottom == 10 else 10)), step=step),
            COUNT_ONLY.giving(count, step=step),
        ],
        figure=tenth_strips(count) if bottom == 10 else hundred_squares(count),
    )


def _thousandths(count: int) -> Problem:
    steps = count % 10
    start, end = Fraction(count - steps, 1000), Fraction(count - steps + 10, 1000)
    low, high, answer = decimal(start), decimal(end), decimal(Fraction(count, 1000))
    hints = [
        (f"{low}부터 {high}까지는 0.01이에요.", f"From {low} to {high} is 0.01."),
        (
            "0.01을 똑같이 10칸으로 나누었으니 한 칸은 0.001이에요.",
            "That is cut into 10 steps, so each is 0.001.",
        ),
        (
            f"화살표는 {low}에서 0.001씩 {steps}칸 간 곳이에요.",
            f"From {low}, count on in 0.001s to step {steps}.",
        ),
    ]
    return Problem(
        (
            "그림을 보고 화살표가 가리키는 수를 소수로 써 보세요.",
            "Look at the number line. Which decimal does the arrow point to?",
        ),
        answer,
        worked(*hints, (f"화살표가 가리키는 수는 {answer}입니다.", f"The arrow points to {answer}.")),
        form=AnswerForm.DECIMAL,
        hints=hints,
        mistakes=[
            WRONG_UNIT.giving(decimal(start + Fraction(steps, 100)), step="0.001"),
            TICKS_COUNTED.giving(decimal(Fraction(count + 1, 1000))),
        ],
        figure=number_line(start, end, steps),
    )


@generator
def tenths(rng: Random) -> Problem:
    return _counted(unround(rng, 2, 79), 10)


@generator
def hundredths_and_thousandths(rng: Random) -> Problem:
    return _counted(unround(rng, 2, 299), 100) if rng.randrange(2) else _thousandths(unround(rng, 11, 2999))


@generator
def compare_decimals(rng: Random) -> Problem:
    whole, short, long = rng.randint(0, 9), 10 * rng.randint(1, 9), unround(rng, 1, 99)
    a, b = rng.sample([short, long], 2)
    left, right, brief = (decimal(whole + Fraction(each, 100)) for each in (a, b, short))
    hints = [
        (
            f"자연수 부분은 둘 다 {whole}입니다. 소수 첫째 자리부터 차례로 비교해요.",
            f"Both have the whole number {whole}. Compare the tenths, then the hundredths.",
        ),
        (
            f"{brief}은(는) {brief}0과 같아요. 두 수의 같은 자리끼리 비교해요.",
            f"{brief} is the same as {brief}0. Compare the two place by place.",
        ),
    ]
    parts = f"소수 부분은 0.01이 각각 {a}개, {b}개예요.", f"After the point they have {a} and {b} hundredths."
    mistakes = [(LONGER_LARGER if long < short else SHORTER_LARGER).giving(3 if a > b else 1)]
    if a // 10 == b // 10:
        mistakes.append(TENTHS_ONLY.giving(2))
    return compare(left, right, a - b, worked(*hints, parts)).plus(hints=hints, mistakes=mistakes)


@generator
def scale_decimals(rng: Random) -> Problem:
    value, places = Fraction(unround(rng, 11, 999), rng.choice([10, 100, 1000])), rng.randint(1, 3)
    given, times = decimal(value), 10**places
    answer = decimal(value * times)
    hints = [
        (
            "10배 할 때마다 소수점을 기준으로 수가 왼쪽으로 한 자리씩 이동해요.",
            "Each × 10 moves every digit one place to the left of where it was.",
        ),
        (
            f"{times}배이니까 {given}의 숫자를 {PLACES[places]}씩 옮겨요. 빈자리에는 0을 써요.",
            f"For × {times}, move each digit of {given} by {places}. Fill any empty place with 0.",
        ),
    ]
    work = [
        f"{decimal(value * 10**step)} × 10 = {decimal(value * 10 ** (step + 1))}" for step in range(places)
    ]
    return calculate(f"{given} × {times}", answer, worked(*hints, *work)).plus(
        hints=hints,
        mistakes=[
            ZEROS_APPENDED.giving(given + "0" * places),
            WRONG_DIRECTION.giving(decimal(value / times), times=times),
            WRONG_DISTANCE.giving(decimal(value * (times // 10 if places > 1 else 100)), times=times),
        ],
    )


@generator
def fractions_and_decimals(rng: Random) -> Problem:
    value = proper_fraction(rng, [2, 4, 5, 8, 20, 25, 50])
    digits = decimal(value)
    places = len(digits.partition(".")[2])
    bottom = 10**places
    top, times = int(value * bottom), bottom // value.denominator
    steps = [str(value), f"{top}/{bottom}", digits]
    link = (
        f"분모가 {bottom}인 분수는 소수 {PLACES[places]} 수로 나타낼 수 있어요.",
        f"A denominator of {bottom} goes with a {places}-place decimal.",
    )
    if rng.randrange(2):
        scale = (
            f"분모가 {bottom}이 되도록 분모와 분자에 {times}을(를) 곱해요.",
            f"Multiply top and bottom by {times}, to make the denominator {bottom}.",
        )
        return Problem(
            (f"{value}을(를) 소수로 나타내어 보세요.", f"Write {value} as a decimal."),
            digits,
            worked(scale, link, chain(*steps)),
            form=AnswerForm.DECIMAL,
            hints=[scale, link],
            mistakes=[
                BAR_AS_POINT.giving(f"{value.numerator}.{value.denominator}", bottom=bottom),
                NUMERATOR_COPIED.giving(f"0.{value.numerator}", bottom=bottom),
            ],
        )
    hints = [
        link,
        (f"□에 알맞은 수를 찾아요. {digits} = □/{bottom}", f"Fill in the box: {digits} = □/{bottom}"),
        (
            f"분모 {bottom}과 분자 {top}을(를) 최대공약수로 나누어요.",
            f"Divide {top} and {bottom} by their greatest common factor.",
        ),
    ]
    return Problem(
        (f"{digits}을(를) 기약분수로 나타내어 보세요.", f"Write {digits} as a fraction in lowest terms."),
        str(value),
        worked(link, hints[-1], chain(*reversed(steps))),
        form=AnswerForm.SIMPLEST,
        hints=hints,
        mistakes=[
            WRONG_POWER.giving(str(Fraction(top, 10 if bottom == 100 else 100))),
            DIGITS_AS_DENOMINATOR.giving(f"1/{top}"),
        ],
    )

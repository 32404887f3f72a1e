"""Adding and subtracting three-digit numbers in columns."""

from random import Random

from knowledge.generators.base import Mistake, Problem, Words, generator
from knowledge.generators.whole_numbers.pictures import blocks
from knowledge.generators.whole_numbers.places import PLACES, digits_of, joined, side_by_side, worked_in_steps

FORGOT_CARRY = Mistake(
    "addition-forgot-carry",
    ("받아올림한 수를 더하지 않음", "Left out the carry"),
    (
        "일의 자리의 합이 {ones}이니까 받아올림이 있어요. 받아올림한 1을 윗자리에 더했는지 살펴보세요.",
        "The ones make {ones}, so there is a carry. Check that each carried 1 is added in the next place.",
    ),
)
WROTE_WHOLE_SUMS = Mistake(
    "addition-sums-side-by-side",
    ("받아올림하지 않고 각 자리의 합을 이어 씀", "Wrote each column's sum without carrying"),
    (
        "한 자리에는 숫자를 하나만 써요. {ones}에서 10은 십의 자리로 받아올림해 보세요.",
        "Each place holds one digit. Carry the ten in {ones} to the tens.",
    ),
)
CARRIED_TOO_FAR = Mistake(
    "addition-carried-to-wrong-place",
    ("받아올림한 수를 다른 자리에 더함", "Carried to the wrong place"),
    (
        "일의 자리에서 받아올림한 수는 바로 윗자리인 십의 자리에 더해요.",
        "A carry from the ones goes to the very next place, the tens.",
    ),
)
CARRIED_NEEDLESSLY = Mistake(
    "addition-needless-carry",
    ("받아올림이 없는데 받아올림함", "Carried when there was nothing to carry"),
    (
        "일의 자리의 합 {ones}은(는) 10보다 작아요. 받아올림이 필요한지 다시 생각해 보세요.",
        "The ones make {ones}, which is less than 10. Is there anything to carry?",
    ),
)
SUBTRACTED = Mistake(
    "addition-subtracted",
    ("더해야 하는데 뺌", "Subtracted instead of adding"),
    (
        "두 수의 차를 구했네요. 기호가 +이니까 두 수를 더해 보세요.",
        "You found the difference. The sign is +, so add.",
    ),
)
ADDED = Mistake(
    "subtraction-added",
    ("빼야 하는데 더함", "Added instead of subtracting"),
    (
        "두 수의 합을 구했네요. 뺄셈이니까 답은 {start}보다 작아야 해요.",
        "You found the sum. Taking away leaves less than {start}.",
    ),
)
SMALLER_FROM_LARGER = Mistake(
    "subtraction-smaller-from-larger",
    ("받아내림하지 않고 큰 숫자에서 작은 숫자를 뺌", "Took the smaller digit from the larger"),
    (
        "{top}에서 {bottom}을(를) 뺄 수 없다고 거꾸로 빼면 안 돼요. 윗자리에서 받아내림해 보세요.",
        "{top} is too small to take {bottom} from, but do not swap them. Borrow from the next place.",
    ),
)
FORGOT_BORROW = Mistake(
    "subtraction-forgot-borrow",
    ("받아내림한 자리에서 1을 빼지 않음", "Did not take 1 from the place borrowed from"),
    (
        "받아내림은 잘했어요. 받아내림해 준 자리의 숫자는 1만큼 작아져요.",
        "You borrowed well. The place that you borrowed from now has 1 less.",
    ),
)
BORROWED_NEEDLESSLY = Mistake(
    "subtraction-needless-borrow",
    ("받아내림이 없는데 받아내림함", "Borrowed when there was no need"),
    (
        "{top}에서 {bottom}을(를) 바로 뺄 수 있어요. 십의 자리 숫자는 그대로 두고 계산해 보세요.",
        "You can take {bottom} from {top} as it is, so the tens have nothing to lend.",
    ),
)

FINISH = "이제 백의 자리를 계산해요.", "Now work out the hundreds."


def _columns(a: int, b: int) -> list[tuple[int, int]]:
    return list(zip(digits_of(a), digits_of(b), strict=True))


def _in_place(place: int, *work: Words) -> Words:
    korean, english = PLACES[place]
    return joined((f"{korean}의 자리:", f"{english.capitalize()}:"), *work, by=" ")


def _sum(a: int, b: int) -> Problem:
    steps, carry = [], 0
    for place, (top, bottom) in enumerate(_columns(a, b)):
        total = carry + top + bottom
        work: list[Words] = [f"{'1 + ' * carry}{top} + {bottom} = {total}"]
        if carry := total // 10:
            work.append((f"({total % 10}을(를) 쓰고 받아올림해요)", f"(write {total % 10} and carry 1)"))
        steps.append(_in_place(place, *work))
    method = (
        f"같은 자리끼리 더해요. 일의 자리 {a % 10} + {b % 10}부터 시작해요.",
        f"Add place by place. Start with the ones, {a % 10} + {b % 10}.",
    )
    return worked_in_steps(f"{a} + {b}", a + b, method, steps, FINISH)


def _difference(a: int, b: int) -> Problem:
    steps, lent = [], False
    for place, (digit, bottom) in enumerate(_columns(a, b)):
        work: list[Words] = []
        top = (digit - lent) % 10
        if lent:
            work.append((f"받아내림하고 {top}이(가) 남았어요.", f"After borrowing, {top} is left here."))
        if top < bottom:
            source = 2 if digits_of(a)[1] == 0 else place + 1
            korean, english = PLACES[source]
            work.append(
                (
                    f"{top}에서 {bottom}을(를) 뺄 수 없으니 {korean}의 자리에서 받아내림해요.",
                    f"{top} is less than {bottom}, so borrow from the {english}.",
                )
            )
            top += 10
        lent = digit - lent < bottom
        steps.append(_in_place(place, *work, f"{top} - {bottom} = {top - bottom}"))
    method = (
        f"같은 자리끼리 빼요. 먼저 일의 자리 {a % 10}에서 {b % 10}을(를) 뺄 수 있는지 살펴봐요.",
        f"Subtract place by place. Start with the ones: can you take {b % 10} from {a % 10}?",
    )
    return worked_in_steps(f"{a} - {b}", a - b, method, steps, FINISH)


@generator
def add_without_carrying(rng: Random) -> Problem:
    first = [rng.randint(1, 7) for _ in range(3)]
    a, b = side_by_side(first), side_by_side(rng.randint(1, 9 - digit) for digit in first)
    mistakes = [CARRIED_NEEDLESSLY.giving(a + b + 10, ones=(a + b) % 10), SUBTRACTED.giving(abs(a - b))]
    return _sum(a, b).plus(mistakes=mistakes, figure=blocks(a, b))


@generator
def add_with_carrying(rng: Random) -> Problem:
    ones = rng.randint(2, 9)
    a, b = rng.randint(11, 89) * 10 + ones, rng.randint(11, 79) * 10 + rng.randint(10 - ones, 9)
    sums = [top + bottom for top, bottom in _columns(a, b)]
    mistakes = [
        FORGOT_CARRY.giving(side_by_side([sums[0] % 10, sums[1] % 10, sums[2]]), ones=sums[0]),
        FORGOT_CARRY.giving(a + b - 10, ones=sums[0]),
        WROTE_WHOLE_SUMS.giving(side_by_side(sums), ones=sums[0]),
        CARRIED_TOO_FAR.giving(a + b - 10 + 100),
    ]
    return _sum(a, b).plus(mistakes=mistakes)


@generator
def subtract_without_borrowing(rng: Random) -> Problem:
    first = [rng.randint(3, 9) for _ in range(3)]
    a, b = side_by_side(first), side_by_side(rng.randint(1, digit - 1) for digit in first)
    mistakes = [
        ADDED.giving(a + b, start=a),
        BORROWED_NEEDLESSLY.giving(a - b - 10, top=a % 10, bottom=b % 10),
    ]
    return _difference(a, b).plus(mistakes=mistakes, figure=blocks(a))


@generator
def subtract_with_borrowing(rng: Random) -> Problem:
    ones, tens = rng.randint(0, 7), rng.randint(30, 99)
    a, b = tens * 10 + ones, rng.randint(11, tens - 5) * 10 + rng.randint(ones + 1, 9)
    differences = [top - bottom for top, bottom in _columns(a, b)]
    mistakes = [
        SMALLER_FROM_LARGER.giving(side_by_side(map(abs, differences)), top=ones, bottom=b % 10),
        FORGOT_BORROW.giving(side_by_side(each % 10 for each in differences)),
        ADDED.giving(a + b, start=a),
    ]
    return _difference(a, b).plus(mistakes=mistakes)

"""Dividing, from sharing to long division with a remainder."""

from random import Random

from knowledge.generators.base import Mistake, Problem, Words, calculate, chain, generator, unround
from knowledge.generators.whole_numbers.pictures import sharing
from knowledge.generators.whole_numbers.places import (
    digits_of,
    joined,
    place_values,
    side_by_side,
    worked_in_steps,
)
from knowledge.models import AnswerForm

NEIGHBOURING_FACT = Mistake(
    "division-neighbouring-fact",
    ("곱셈구구를 잘못 찾아 몫이 1만큼 다름", "Used the wrong fact, so the quotient is out by 1"),
    (
        "확인해 보면 {divisor} × {given} = {product}입니다. 곱이 {number}이(가) 되는 수를 찾아보세요.",
        "Check by multiplying: {divisor} × {given} = {product}. You need to make {number}.",
    ),
)
SUBTRACTED = Mistake(
    "division-subtracted",
    ("나누어야 하는데 뺌", "Subtracted instead of dividing"),
    (
        "{divisor}을(를) 한 번만 뺐네요. {number}에서 {divisor}씩 몇 번 뺄 수 있는지 생각해 보세요.",
        "You took {divisor} away once. How many times can you take it from {number}?",
    ),
)
GAVE_DIVISOR = Mistake(
    "division-gave-divisor",
    ("나누는 수를 몫으로 씀", "Gave the divisor as the quotient"),
    (
        "{divisor}은(는) 나누는 수예요. {divisor}에 얼마를 곱해야 {number}이(가) 될까요?",
        "{divisor} is what you divide by. What times {divisor} makes {number}?",
    ),
)
DROPPED_ZERO = Mistake(
    "division-dropped-zero",
    ("몫의 가운데 0을 빠뜨림", "Left the zero out of the quotient"),
    (
        "십의 자리에서 나눌 수 없을 때에는 몫의 십의 자리에 0을 써야 해요.",
        "When the tens cannot be divided, the quotient needs a 0 in its tens place.",
    ),
)
DROPPED_LEFTOVERS = Mistake(
    "division-dropped-leftovers",
    ("윗자리에서 남은 수를 버리고 나눔", "Dropped what was left in a higher place"),
    (
        "윗자리를 나누고 남은 수가 있어요. 다음 자리 숫자를 내려 쓰고 함께 나누어 보세요.",
        "Something is left in a higher place. Bring the next digit down beside it, and divide them together.",
    ),
)
STOPPED_EARLY = Mistake(
    "division-stopped-early",
    ("일의 자리까지 나누지 않음", "Stopped before the ones"),
    (
        "아직 일의 자리가 남았어요. {number}의 일의 자리 숫자를 내려 쓰고 끝까지 나누어 보세요.",
        "There is more to do. Bring down the ones digit of {number} and divide again.",
    ),
)
SWAPPED = Mistake(
    "division-swapped-quotient-and-remainder",
    ("몫과 나머지를 바꾸어 씀", "Mixed up the quotient and the remainder"),
    (
        "{divisor}씩 묶었을 때 묶음의 수가 몫이고, 남는 수가 나머지예요. 어느 것을 묻고 있나요?",
        "The quotient counts the groups of {divisor}, and the remainder is what is left. Which is asked for?",
    ),
)
QUOTIENT_TOO_SMALL = Mistake(
    "division-remainder-too-large",
    ("몫을 작게 잡아 나머지가 나누는 수보다 큼", "Left a remainder larger than the divisor"),
    (
        "그러면 {left}이(가) 남아서 더 나눌 수 있어요. 나머지는 {divisor}보다 작아야 해요.",
        "That leaves {left}, which can be divided again. A remainder must be less than {divisor}.",
    ),
)
QUOTIENT_TOO_LARGE = Mistake(
    "division-quotient-too-large",
    ("몫을 크게 잡아 곱이 나누어지는 수를 넘음", "Chose a quotient whose product is too large"),
    (
        "{product}은(는) {number}보다 커서 뺄 수 없어요. 몫을 더 작게 생각해 보세요.",
        "{product} is more than {number}, so it cannot be taken away. Try a smaller quotient.",
    ),
)


def _from_tables(divisor: int, quotient: int) -> Problem:
    number, before = divisor * quotient, f"{divisor} × {quotient - 1} = {divisor * (quotient - 1)}"
    method = (
        f"{divisor}단 곱셈구구에서 {divisor} × □ = {number}이(가) 되는 수를 찾아요.",
        f"Look in the {divisor} times table for {divisor} × □ = {number}.",
    )
    nearly = (
        f"{before}이므로 {number}이(가) 되려면 {divisor}만큼 더 필요해요.",
        f"{before}, which is still {divisor} short of {number}.",
    )
    facts = {"number": number, "divisor": divisor}
    mistakes = [
        *(
            NEIGHBOURING_FACT.giving(given, given=given, product=divisor * given, **facts)
            for given in (quotient - 1, quotient + 1)
        ),
        SUBTRACTED.giving(number - divisor, **facts),
    ]
    if abs(divisor - quotient) > 1:
        mistakes.append(GAVE_DIVISOR.giving(divisor, **facts))
    solution = joined(method, f"{divisor} × {quotient} = {number}", f"{number} ÷ {divisor} = {quotient}")
    problem = calculate(f"{number} ÷ {divisor}", quotient, solution, AnswerForm.DECIMAL)
    return problem.plus(hints=[method, nearly], mistakes=mistakes)


def _long_division(divisor: int, quotient: int) -> Problem:
    number, parts = divisor * quotient, place_values(quotient)
    pieces = " + ".join(str(part * divisor) for part in parts)
    method = (
        f"높은 자리부터 나누어요. {number}을(를) {divisor}으로(로) 나누기 쉽게 {pieces}으로(로) 갈라 봐요.",
        f"Divide from the highest place. Split {number} into {pieces}, and divide each by {divisor}.",
    )
    steps = [f"{part * divisor} ÷ {divisor} = {part}" for part in parts]
    steps.append(chain(" + ".join(map(str, parts)), quotient))
    finish = "이제 구한 몫을 모두 더해요.", "Now add the quotients."
    mistakes = [DROPPED_ZERO.giving(int(str(quotient).replace("0", "")))]
    if digit_by_digit := side_by_side(digit // divisor for digit in digits_of(number)):
        mistakes.append(DROPPED_LEFTOVERS.giving(digit_by_digit))
    mistakes.append(STOPPED_EARLY.giving(quotient // 10, number=number))
    problem = worked_in_steps(f"{number} ÷ {divisor}", quotient, method, steps, finish)
    return problem.plus(form=AnswerForm.DECIMAL, mistakes=mistakes)


def _with_remainder(rng: Random, divisor: int, quotient: int) -> Problem:
    # A remainder equal to the quotient would hide a mix-up of the two.
    rest = rng.choice([each for each in range(1, divisor) if each != quotient])
    product = divisor * quotient
    number, trial = product + rest, (quotient - 1) // 10 * 10 or quotient - 2
    method = (
        f"{divisor}에 어떤 수를 곱해야 {number}을(를) 넘지 않으면서 가장 가까워지는지 찾아요.",
        f"Find the multiple of {divisor} that comes closest to {number} without passing it.",
    )
    tried, left = f"{divisor} × {trial} = {divisor * trial}", number - divisor * trial
    hints: list[Words] = [
        method,
        (
            f"{tried}이므로 {left}이(가) 남아요. 여기에 {divisor}이(가) 몇 번 더 들어갈까요?",
            f"{tried}, which leaves {left}. How many more times does {divisor} go into that?",
        ),
    ]
    fact = f"{divisor} × {quotient} = {product}"
    if rng.randrange(2):
        korean, english = "몫은", "whole-number quotient"
        answer, other, too_small, too_large = quotient, rest, quotient - 1, quotient + 1
    else:
        korean, english = "나머지는", "remainder"
        answer, other, too_small, too_large = rest, quotient, rest + divisor, divisor - rest
        hints.append(
            (f"{fact} → {number}에서 이 곱을 빼면 나머지예요.", f"{fact} → Take that from {number}.")
        )
    result = f"몫은 {quotient}, 나머지는 {rest}입니다.", f"The quotient is {quotient}, remainder {rest}."
    return Problem(
        (f"{number} ÷ {divisor}의 {korean} 얼마인가요?", f"What is the {english} of {number} ÷ {divisor}?"),
        answer,
        joined(method, fact, f"{number} - {product} = {rest}", result),
        hints=hints,
        mistakes=[
            QUOTIENT_TOO_SMALL.giving(too_small, left=rest + divisor, divisor=divisor),
            SWAPPED.giving(other, divisor=divisor),
            QUOTIENT_TOO_LARGE.giving(too_large, product=product + divisor, number=number),
        ],
        column=f"{number} ÷ {divisor}",
    )


@generator
def share_equally(rng: Random) -> Problem:
    people, each = rng.sample(range(2, 10), 2)
    korean, english = rng.choice([("사탕", "sweets"), ("구슬", "marbles"), ("귤", "tangerines")])
    total, division = people * each, _from_tables(people, each)
    question = (
        f"{korean} {total}개를 {people}명이 똑같이 나누어 가지려고 해요. 한 명이 몇 개씩 가지게 되나요?",
        f"{people} children share {total} {english} equally. How many does each child get?",
    )
    dealing = (
        f"접시 {people}개에 하나씩 번갈아 놓는다고 생각해요. 식으로 쓰면 {total} ÷ {people}입니다.",
        f"Think of dealing them onto {people} plates, one at a time. That is {total} ÷ {people}.",
    )
    return division.plus(
        question=question,
        solution=joined(dealing, division.solution),
        unit=("개", english),
        hints=[dealing, *division.hints],
        figure=sharing(total, people),
    )


@generator
def division_facts(rng: Random) -> Problem:
    return _from_tables(rng.randint(2, 9), rng.randint(2, 9))


@generator
def divide_2_by_1(rng: Random) -> Problem:
    divisor = rng.randint(2, 7)
    return _long_division(divisor, unround(rng, 11, 99 // divisor))


@generator
def divide_with_remainder(rng: Random) -> Problem:
    divisor = rng.randint(3, 9)
    return _with_remainder(rng, divisor, rng.randint(4, 100 // divisor - 1))


@generator
def divide_3_by_1(rng: Random) -> Problem:
    divisor = rng.randint(2, 9)
    return _long_division(divisor, unround(rng, 100 // divisor + 1, 999 // divisor))


@generator
def divide_by_2_digits(rng: Random) -> Problem:
    divisor = rng.randint(12, 48)
    return _with_remainder(rng, divisor, rng.randint(9, 1000 // divisor - 1))

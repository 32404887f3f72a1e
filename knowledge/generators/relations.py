"""Patterns, ratios and proportion."""

from random import Random

from knowledge.generators.base import Problem, chain, decimal, fill_in, generator, proper_fraction
from knowledge.models import AnswerForm


@generator
def number_patterns(rng: Random) -> Problem:
    start, step = rng.randint(101, 899), rng.choice([rng.randint(3, 19), rng.randrange(20, 200, 10)])
    terms = [start + step * index for index in range(5)]
    work = f"{terms[3]} + {step} = {terms[4]}"
    solution = f"{step}씩 커지는 규칙이에요.\n{work}", f"The numbers go up by {step}.\n{work}"
    return fill_in(", ".join([*map(str, terms[:4]), "□"]), terms[4], solution)


@generator
def correspondence(rng: Random) -> Problem:
    step, asked = rng.randint(2, 12), rng.randint(7, 20)
    sign = rng.choice("×+")
    *shown, answer = (number * step if sign == "×" else number + step for number in (1, 2, 3, asked))
    table = ", ".join(f"{number} → {value}" for number, value in enumerate(shown, 1))
    work = f"△ = ○ {sign} {step}\n{asked} {sign} {step} = {answer}"
    return Problem(
        (
            f"○ → △의 대응 관계를 찾아보세요.\n{table}\n○가 {asked}일 때 △는 얼마인가요?",
            f"Find the rule that turns ○ into △.\n{table}\nWhat is △ when ○ is {asked}?",
        ),
        answer,
        work,
    )


@generator
def ratio_as_number(rng: Random) -> Problem:
    ratio, times = proper_fraction(rng, [2, 4, 5, 10, 20, 25]), rng.randint(1, 4)
    part, base = ratio.numerator * times, ratio.denominator * times
    work = chain(f"{part} ÷ {base}", ratio, decimal(ratio))
    return Problem(
        (
            f"{base}에 대한 {part}의 비율을 소수로 나타내어 보세요.",
            f"Write the ratio of {part} to {base} as a decimal.",
        ),
        decimal(ratio),
        (f"비교하는 양을 기준량으로 나누어요.\n{work}", f"Divide the first amount by the second.\n{work}"),
        form=AnswerForm.DECIMAL,
    )


@generator
def percentages(rng: Random) -> Problem:
    total = rng.choice([10, 20, 25, 50])
    part = rng.randint(1, total - 1)
    return Problem(
        (
            f"학생 {total}명 중에서 {part}명이 안경을 썼어요. 안경을 쓴 학생은 전체의 몇 %인가요?",
            f"Glasses are worn by {part} of {total} pupils. What percentage is that?",
        ),
        part * 100 // total,
        f"{part}/{total} × 100 = {part * 100 // total} (%)",
        "%",
    )


@generator
def discounts(rng: Random) -> Problem:
    price, rate = rng.randrange(2000, 30001, 1000), rng.randrange(5, 55, 5)
    saved = price * rate // 100
    return Problem(
        (
            f"{price}원짜리 물건을 {rate}% 할인하여 팔아요. 할인한 뒤의 가격은 얼마인가요?",
            f"A price of {price} won is cut by {rate}%. What is the new price?",
        ),
        price - saved,
        f"{price} × {rate}/100 = {saved}\n{price} - {saved} = {price - saved}",
        ("원", "won"),
    )


@generator
def equal_ratios(rng: Random) -> Problem:
    (a, b), times = proper_fraction(rng).as_integer_ratio(), rng.randint(2, 9)
    work = f"{a * times} ÷ {times} = {a}"
    solution = (
        f"후항을 {times}으로(로) 나누었으므로 전항도 {times}으로(로) 나누어요.\n{work}",
        f"The second term was divided by {times}, so do the same to the first.\n{work}",
    )
    return fill_in(f"{a * times} : {b * times} = □ : {b}", a, solution)


@generator
def solve_proportions(rng: Random) -> Problem:
    (a, b), (left, right) = rng.sample(range(2, 8), 2), rng.sample(range(2, 7), 2)
    product = b * left * a * right
    work = f"{a * left} × □ = {b * left} × {a * right} = {product}\n□ = {product} ÷ {a * left} = {b * right}"
    solution = (
        f"외항의 곱과 내항의 곱은 같아요.\n{work}",
        f"The outer and inner terms have equal products.\n{work}",
    )
    return fill_in(f"{a * left} : {b * left} = {a * right} : □", b * right, solution)


@generator
def share_in_a_ratio(rng: Random) -> Problem:
    a, b = rng.sample(proper_fraction(rng, range(2, 8)).as_integer_ratio(), 2)
    each = rng.randint(2, 12)
    total = (a + b) * each
    return Problem(
        (
            f"구슬 {total}개를 지우와 하준이가 {a} : {b}으로(로) 나누어 가져요. "
            "지우는 몇 개를 가지게 되나요?",
            f"Jiwoo and Hajun share {total} marbles in the ratio {a} : {b}. How many does Jiwoo get?",
        ),
        a * each,
        f"{a} + {b} = {a + b}\n{total} × {a}/{a + b} = {a * each}",
        ("개", "marbles"),
    )

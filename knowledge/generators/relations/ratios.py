"""Ratios as numbers, and percentages."""

from fractions import Fraction
from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, chain, decimal, generator, proper_fraction
from knowledge.generators.bilingual import lines
from knowledge.generators.drawing import ACCENT, SHADE, WHITE, Canvas
from knowledge.models import AnswerForm

STRIP = 380

UPSIDE_DOWN = Mistake(
    "ratio-swapped-base",
    ("기준량과 비교하는 양을 바꿈", "Swapped the base and the compared amount"),
    (
        "‘{base}에 대한’이라고 했으니 기준량은 {base}, 곧 나누는 수예요.",
        "The ratio is to {base}, so that is the number to divide by.",
    ),
)
DIGITS_AS_DECIMAL = Mistake(
    "ratio-part-after-point",
    ("비교하는 양을 소수점 뒤에 그대로 씀", "Wrote the compared amount after the point"),
    (
        "비교하는 양을 그대로 소수로 쓸 수는 없어요. 기준량 {base}으로(로) 나누어 보세요.",
        "The amount cannot simply go after the point. Divide it by {base}.",
    ),
)
AS_PERCENT = Mistake(
    "ratio-as-percent",
    ("소수 대신 백분율로 나타냄", "Gave a percentage for a decimal"),
    (
        "그것은 백분율로 나타낸 수예요. 100을 곱하기 전의 비율을 써 보세요.",
        "That is the percentage. Give the ratio before it is multiplied by 100.",
    ),
)
COUNT_AS_PERCENT = Mistake(
    "percent-gave-the-count",
    ("비교하는 양을 그대로 백분율로 씀", "Gave the count as the percentage"),
    (
        "그것은 학생 수예요. 전체가 {total}명이 아니라 100명이라면 몇 명일지 생각해 보세요.",
        "That is the number of pupils. What would it be out of 100 instead of {total}?",
    ),
)
NOT_HUNDREDFOLD = Mistake(
    "percent-not-times-100",
    ("비율에 100을 곱하지 않음", "Did not multiply the ratio by 100"),
    (
        "비율은 잘 구했어요. 백분율은 기준량을 100으로 할 때의 비율이에요.",
        "That is the ratio. A percentage tells how many out of 100.",
    ),
)
OTHER_PART = Mistake(
    "percent-of-the-rest",
    ("나머지의 백분율을 구함", "Found the percentage of the rest"),
    ("그것은 안경을 쓰지 않은 학생의 백분율이에요.", "That is the percentage who do not wear glasses."),
)
ONLY_SAVING = Mistake(
    "discount-gave-the-saving",
    ("할인 금액을 판매 가격으로 답함", "Gave the saving as the price"),
    (
        "할인 금액은 잘 구했어요. 그만큼 깎아 주면 얼마를 내야 할까요?",
        "That is the saving. What is left to pay?",
    ),
)
RATE_AS_WON = Mistake(
    "discount-subtracted-the-rate",
    ("할인율의 수를 그대로 뺌", "Subtracted the percentage as money"),
    (
        "{rate}%는 {rate}원이 아니에요. 원래 가격의 {rate}%가 얼마인지 먼저 구해 보세요.",
        "{rate}% is not {rate} won. First find {rate}% of the price.",
    ),
)
ADDED_SAVING = Mistake(
    "discount-added-the-saving",
    ("할인 금액을 더함", "Added the saving"),
    ("할인하면 원래 가격보다 싸져야 해요.", "A discount makes the price lower than it was."),
)


@generator
def ratio_as_number(rng: Random) -> Problem:
    ratio, times = proper_fraction(rng, [2, 4, 5, 10, 20, 25]), rng.randint(1, 4)
    part, base = ratio.numerator * times, ratio.denominator * times
    roles = (
        f"{base}이(가) 기준량이고 {part}이(가) 비교하는 양이에요.",
        f"The base is {base}, and {part} is compared with it.",
    )
    rule = "(비율) = (비교하는 양) ÷ (기준량)", "ratio = compared amount ÷ base"
    # The ratio upside down is no answer that a pupil could type unless its decimal ends.
    swapped = [UPSIDE_DOWN.giving(decimal(1 / ratio), base=base)] if 10**4 % ratio.numerator == 0 else []
    return Problem(
        (
            f"{base}에 대한 {part}의 비율을 소수로 나타내어 보세요.",
            f"Write the ratio of {part} to {base} as a decimal.",
        ),
        decimal(ratio),
        lines(roles, rule, chain(f"{part} ÷ {base}", ratio, decimal(ratio))),
        form=AnswerForm.DECIMAL,
        hints=[
            roles,
            rule,
            (f"{part} ÷ {base}의 몫을 소수로 구해 보세요.", f"Work out {part} ÷ {base} as a decimal."),
        ],
        mistakes=[
            *swapped,
            DIGITS_AS_DECIMAL.giving(decimal(Fraction(f"0.{part}")), base=base),
            AS_PERCENT.giving(int(100 * ratio)),
        ],
    )


@generator
def percentages(rng: Random) -> Problem:
    total = rng.choice([10, 20, 25, 50, 200, 300])
    percent = rng.choice([each for each in range(15, 81) if each * total % 100 == 0])
    part = percent * total // 100

    def draw(canvas: Canvas) -> None:
        reach = STRIP * percent / 100
        canvas.box((0, 0), STRIP, 36, fill=WHITE, role="whole")
        canvas.box((0, 0), reach, 36, fill=SHADE, role="part")
        for x, count, share in [(0, 0, "0"), (reach, part, "□"), (STRIP, total, "100")]:
            canvas.text((x, 52), (f"{count}명", str(count)))
            canvas.text((x, -16), f"{share}%", colour=ACCENT)

    ratio = (
        f"전체에 대한 안경을 쓴 학생의 비율을 분수로 나타내요. {part}/{total}",
        f"As a fraction of all the pupils, that is {part}/{total}.",
    )
    return Problem(
        (
            f"학생 {total}명 중에서 {part}명이 안경을 썼어요. 안경을 쓴 학생은 전체의 몇 %인가요?",
            f"Glasses are worn by {part} of {total} pupils. What percentage is that?",
        ),
        percent,
        lines(
            ("비율에 100을 곱하면 백분율이 돼요.", "A ratio times 100 is a percentage."),
            f"{part}/{total} × 100 = {percent} (%)",
        ),
        "%",
        hints=[
            (
                f"기준량은 전체 학생 {total}명, 비교하는 양은 {part}명이에요.",
                f"The base is all {total} pupils, and {part} are compared with it.",
            ),
            ratio,
            (f"{part}/{total}에 100을 곱해 보세요.", f"Multiply {part}/{total} by 100."),
        ],
        mistakes=[
            COUNT_AS_PERCENT.giving(part, total=total),
            NOT_HUNDREDFOLD.giving(decimal(Fraction(part, total))),
            OTHER_PART.giving(100 - percent),
        ],
        figure=Figure(
            draw,
            (
                f"{total}명을 100%로 나타낸 띠에서 {part}명만큼 색칠되어 있어요.",
                f"A strip on which {total} pupils are 100%, shaded as far as {part}",
            ),
        ),
    )


@generator
def discounts(rng: Random) -> Problem:
    price, rate = rng.randrange(2000, 30001, 1000), rng.randrange(5, 50, 5)
    saved = price * rate // 100
    saving = f"할인 금액은 {price}원의 {rate}%예요.", f"The saving is {rate}% of {price} won."
    work = f"{price} × {rate}/100 = {saved}"
    take = "원래 가격에서 할인 금액을 빼요.", "Take the saving from the old price."
    return Problem(
        (
            f"{price}원짜리 물건을 {rate}% 할인하여 팔아요. 할인한 뒤의 가격은 얼마인가요?",
            f"A price of {price} won is cut by {rate}%. What is the new price?",
        ),
        price - saved,
        lines(saving, work, take, f"{price} - {saved} = {price - saved}"),
        ("원", "won"),
        hints=[
            saving,
            work,
            (f"{price}원에서 {saved}원을 빼 보세요.", f"Take {saved} won from {price} won."),
        ],
        mistakes=[
            ONLY_SAVING.giving(saved),
            RATE_AS_WON.giving(price - rate, rate=rate),
            ADDED_SAVING.giving(price + saved),
        ],
    )

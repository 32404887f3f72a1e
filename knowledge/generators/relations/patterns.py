"""Number patterns, and rules that relate two quantities."""

from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, generator
from knowledge.generators.bilingual import lines, sentences
from knowledge.generators.drawing import FILL, WARM, Canvas
from knowledge.generators.tables import UNKNOWN, table

GAVE_STEP = Mistake(
    "pattern-gave-the-step",
    ("다음 수 대신 변하는 크기를 답함", "Gave the step, not the next number"),
    (
        "얼마씩 변하는지 잘 찾았어요. 그 규칙으로 {last} 다음에 올 수를 구해 보세요.",
        "You found the step. Use it to get the number after {last}.",
    ),
)
WRONG_WAY = Mistake(
    "pattern-wrong-direction",
    ("커지는 규칙과 작아지는 규칙을 혼동함", "Continued a pattern the wrong way"),
    (
        "오른쪽으로 갈수록 수가 커지는지 작아지는지 다시 살펴보세요.",
        "Look again at whether the numbers grow or shrink towards the right.",
    ),
)
WRONG_PLACE = Mistake(
    "pattern-one-place-only",
    ("변하는 크기의 가장 높은 자리만 계산함", "Used only the first digit of the step"),
    (
        "다른 자리의 숫자도 함께 변하고 있어요. 이웃한 두 수의 차를 정확히 구해 보세요.",
        "Other digits change too. Work out the exact difference between neighbours.",
    ),
)
NEXT_COLUMN = Mistake(
    "pattern-next-in-table",
    ("표에서 바로 다음에 올 수를 답함", "Gave the next value in the table"),
    (
        "그것은 ○가 5일 때의 수예요. ○와 △ 사이의 관계를 찾아 ○가 {asked}일 때를 구해 보세요.",
        "That is for ○ = 5. Find the rule from ○ to △, and use it for {asked}.",
    ),
)
FIRST_COLUMN = Mistake(
    "pattern-rule-from-one-pair",
    ("한 쌍만 보고 대응 관계를 정함", "Took a rule from only one pair"),
    (
        "그 관계는 첫째 칸에서만 맞아요. 다른 칸에서도 맞는지 확인해 보세요.",
        "That rule fits only the first column. Check it against the others.",
    ),
)


@generator
def number_patterns(rng: Random) -> Problem:
    least, step = rng.randint(201, 899), rng.choice([rng.randint(3, 19), rng.randrange(20, 200, 10)])
    way, sign, korean, english = rng.choice([(1, "+", "커져요", "up"), (-1, "-", "작아져요", "down")])
    *shown, answer = [least + step * index for index in range(5)][::way]
    last, listed = shown[-1], ", ".join(map(str, shown))
    leading = step - step % 10 ** (len(str(step)) - 1)

    def draw(canvas: Canvas) -> None:
        for index, card in enumerate([*map(str, shown), UNKNOWN]):
            canvas.box((78 * index, 0), 66, 46, fill=WARM if card == UNKNOWN else FILL)
            canvas.text((78 * index + 33, 23), card, size=20, role="card")

    rule = f"오른쪽으로 갈수록 {step}씩 {korean}.", f"The numbers go {english} by {step}."
    return Problem(
        (
            "수의 배열에서 규칙을 찾아 □ 안에 알맞은 수를 써 보세요.",
            "Find the pattern. What number goes in the box?",
        ),
        answer,
        lines(rule, f"{last} {sign} {step} = {answer}"),
        hints=[
            (
                f"{shown[0]}에서 {shown[1]}으로(로) 얼마만큼 변했는지 구해 보세요.",
                f"Find the change from {shown[0]} to {shown[1]}.",
            ),
            rule,
            (f"{last} {sign} {step}을(를) 계산해 보세요.", f"Work out {last} {sign} {step}."),
        ],
        mistakes=[
            WRONG_PLACE.giving(last + way * leading),
            GAVE_STEP.giving(step, last=last),
            WRONG_WAY.giving(last - way * step),
        ],
        figure=Figure(draw, sentences(("수 카드:", "Number cards:"), f"{listed}, {UNKNOWN}")),
    )


@generator
def correspondence(rng: Random) -> Problem:
    step, asked, sign = rng.randint(2, 12), rng.randint(7, 20), rng.choice("×+")
    *shown, following, answer = (n * step if sign == "×" else n + step for n in (1, 2, 3, 4, 5, asked))
    examples = ", ".join(f"{n} {sign} {step} = {value}" for n, value in enumerate(shown[:3], 1))
    rule = f"○ {sign} {step} = △"
    return Problem(
        (
            f"표를 보고 ○와 △ 사이의 대응 관계를 찾아보세요. ○가 {asked}일 때 △는 얼마인가요?",
            f"Find the rule that turns ○ into △. What is △ when ○ is {asked}?",
        ),
        answer,
        lines(
            examples,
            (f"대응 관계를 식으로 나타내요. {rule}", f"So the rule is {rule}."),
            f"{asked} {sign} {step} = {answer}",
        ),
        hints=[
            (
                "표를 위아래로 짝 지어 보세요. ○에 어떤 수를 더하거나 곱하면 △가 될까요?",
                "Read each column downwards. What do you add to ○, or multiply it by, to get △?",
            ),
            examples,
            (f"{rule}에서 ○ 대신 {asked}을(를) 넣어 보세요.", f"Put {asked} in place of ○ in {rule}."),
        ],
        mistakes=[
            NEXT_COLUMN.giving(following, asked=asked),
            FIRST_COLUMN.giving(asked + shown[0] - 1 if sign == "×" else asked * shown[0]),
        ],
        figure=table(
            ("○와 △ 사이의 대응 관계", "○ and △"),
            ["○", *"1234", "…", str(asked)],
            ["△", *map(str, shown), "…", UNKNOWN],
        ),
    )

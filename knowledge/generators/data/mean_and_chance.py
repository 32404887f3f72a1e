"""The mean, and chance as a number."""

from fractions import Fraction
from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, decimal, generator
from knowledge.generators.bilingual import lines
from knowledge.generators.drawing import FILL, INK, WHITE, Canvas, arc
from knowledge.generators.tables import table

DAYS = [("월", "Mon"), ("화", "Tue"), ("수", "Wed"), ("목", "Thu"), ("금", "Fri")]
# A table's title, its second row's heading, and the unit.
DIARIES = [
    (("줄넘기 기록", "Skipping record"), ("기록(회)", "Skips"), ("회", "skips")),
    (("읽은 책의 쪽수", "Pages read"), ("쪽수(쪽)", "Pages"), ("쪽", "pages")),
    (("운동한 시간", "Time spent exercising"), ("시간(분)", "Minutes"), ("분", "min")),
]
COLOURS = {WHITE: ("흰", "white"), INK: ("검은", "black")}
CHANCES = {
    "0": ("불가능하다", "impossible"),
    "1/2": ("반반이다", "an even chance"),
    "1": ("확실하다", "certain"),
}

ONLY_ADDED = Mistake(
    "mean-did-not-divide",
    ("합계를 자료의 수로 나누지 않음", "Did not divide the total"),
    (
        "합계는 잘 구했어요. 이제 날마다 똑같아지도록 고르게 나누어 보세요.",
        "That is the total. Now share it equally among the days.",
    ),
)
WRONG_COUNT = Mistake(
    "mean-wrong-count",
    ("자료의 수를 잘못 세어 나눔", "Divided by the wrong count"),
    (
        "나누는 수는 자료의 수예요. 모두 며칠인지 다시 세어 보세요.",
        "Divide by how many values there are. Count the days again.",
    ),
)
MIDRANGE = Mistake(
    "mean-of-extremes",
    ("가장 큰 값과 가장 작은 값만으로 평균을 구함", "Averaged only the largest and smallest"),
    (
        "평균은 가장 큰 값과 가장 작은 값만이 아니라 모든 값을 더해서 구해요.",
        "The mean uses every value, not just the largest and the smallest.",
    ),
)
COUNTED_BALLS = Mistake(
    "chance-counted-balls",
    ("가능성 대신 공의 수를 답함", "Gave a count for a chance"),
    (
        "그것은 공의 수예요. 가능성을 먼저 말로 나타낸 다음 수로 바꾸어 보세요.",
        "That is a number of balls. Say the chance in words, then turn it into a number.",
    ),
)
ALWAYS_EVEN = Mistake(
    "chance-always-even",
    ("가능성을 언제나 반반으로 봄", "Took any chance as even"),
    (
        "주머니에 두 가지 색의 공이 모두 들어 있는지 살펴보세요.",
        "Check whether the bag holds balls of both colours.",
    ),
)
SWAPPED_ENDS = Mistake(
    "chance-swapped-ends",
    ("확실한 일과 불가능한 일의 수를 바꿈", "Swapped certain and impossible"),
    (
        "일어날 가능성이 높을수록 큰 수로 나타내요. 묻는 색을 다시 확인해 보세요.",
        "The likelier it is, the larger the number. Check which colour is asked about.",
    ),
)
POSSIBLE_AS_CERTAIN = Mistake(
    "chance-possible-as-certain",
    ("일어날 수 있는 일을 확실한 일로 봄", "Took a possible event as certain"),
    (
        "다른 색 공이 나올 수도 있으니 확실하지는 않아요.",
        "The other colour could come out too, so it is not certain.",
    ),
)


@generator
def averages(rng: Random) -> Problem:
    mean, count, (title, heading, unit) = rng.randint(22, 80), rng.randint(4, 5), rng.choice(DIARIES)
    # No value is the mean itself, which could be picked from the table without any working.
    gaps = rng.sample([gap for gap in range(-6, 7) if gap], count - 1)
    if not sum(gaps):
        gaps[0] *= 2
    values = [mean + gap for gap in (*gaps, -sum(gaps))]
    rng.shuffle(values)
    total, added = mean * count, " + ".join(map(str, values))
    rule = (
        "평균은 자료의 값을 모두 더한 다음 자료의 수로 나누어 구해요.",
        "For the mean, add up the values and divide by how many there are.",
    )
    return Problem(
        (f"표를 보고 {title[0]}의 평균을 구해 보세요.", "Find the mean of the values in the table."),
        mean,
        lines(rule, f"({added}) ÷ {count} = {total} ÷ {count} = {mean}"),
        unit,
        hints=[
            rule,
            f"{added} = {total}",
            (
                f"자료가 {count}개예요. {total}을(를) {count}으로(로) 나누어 보세요.",
                f"There are {count} values. Divide {total} by {count}.",
            ),
        ],
        mistakes=[
            ONLY_ADDED.giving(total),
            WRONG_COUNT.giving(decimal(Fraction(total, 4 if count == 5 else 5))),
            MIDRANGE.giving(decimal(Fraction(min(values) + max(values), 2))),
        ],
        figure=table(title, [("요일", "Day"), *DAYS[:count]], [heading, *map(str, values)]),
    )


@generator
def chance_as_number(rng: Random) -> Problem:
    (asked, other), answer = rng.sample(list(COLOURS), 2), rng.choice(list(CHANCES))
    total = rng.randrange(2, 13, 2) if answer == "1/2" else rng.randint(2, 12)
    wanted = int(total * Fraction(answer))
    balls = rng.sample([asked, other], total, counts=[wanted, total - wanted])
    (korean, english), words = COLOURS[asked], CHANCES[answer]

    def draw(canvas: Canvas) -> None:
        canvas.polygon(*arc((0, 0), 100, 110, 430, squash=0.85), (50, 110), (-50, 110), fill=FILL)
        canvas.line((-36, 80), (36, 80), width=5)
        rows = [balls[first : first + 4] for first in range(0, total, 4)]
        for y, row in enumerate(rows):
            for x, colour in enumerate(row):
                canvas.circle(
                    (18 * (2 * x + 1 - len(row)), 18 * (2 * y + 1 - len(rows))), 14, fill=colour, role="ball"
                )

    white, black = balls.count(WHITE), balls.count(INK)
    counted = (
        f"공 {total}개 중에서 {korean} 공은 " + (f"{wanted}개예요." if wanted else "하나도 없어요."),
        f"Of the {total} balls, {wanted or 'none'} {'are' if wanted > 1 else 'is'} {english}.",
    )
    slips = (
        [POSSIBLE_AS_CERTAIN.giving(1)]
        if answer == "1/2"
        else [SWAPPED_ENDS.giving(1 - int(answer)), ALWAYS_EVEN.giving("1/2")]
    )
    return Problem(
        (
            f"그림의 주머니에서 공 한 개를 꺼낼 때 {korean} 공이 나올 가능성을 수로 나타내어 보세요.",
            f"One ball is drawn from this bag. Write, as a number, the chance that it is {english}.",
        ),
        answer,
        lines(
            counted,
            (
                f"가능성은 ‘{words[0]}’이므로 {answer}으로(로) 나타내요.",
                f"It is {words[1]}, so the number is {answer}.",
            ),
        ),
        hints=[
            counted,
            (
                "‘불가능하다’, ‘반반이다’, ‘확실하다’ 중에서 어느 것일까요?",
                "Is it impossible, an even chance or certain?",
            ),
            (
                f"가능성은 ‘{words[0]}’예요. "
                "가능성을 나타내는 수직선에서 왼쪽 끝, 한가운데, 오른쪽 끝 중 어디일까요?",
                f"It is {words[1]}. Is that the start, the middle or the end of the chance line?",
            ),
        ],
        mistakes=[*slips, COUNTED_BALLS.giving(wanted or total)],
        figure=Figure(
            draw,
            (
                f"흰 공 {white}개와 검은 공 {black}개가 든 주머니",
                f"A bag of balls: {white} white and {black} black",
            ),
        ),
    )

"""Reading graphs."""

from random import Random

from knowledge.generators.base import Mistake, Problem, generator
from knowledge.generators.bilingual import Pair, lines
from knowledge.generators.data.charts import NUMBERED, Topic, bar_graph, line_graph, pictograph, share_graph

PUPILS = "명", "pupils"
SURVEYS = [
    Topic(
        ("좋아하는 과일별 학생 수", "Favourite fruit"),
        PUPILS,
        [("사과", "Apple"), ("배", "Pear"), ("포도", "Grape"), ("복숭아", "Peach")],
    ),
    Topic(
        ("좋아하는 계절별 학생 수", "Favourite season"),
        PUPILS,
        [("봄", "Spring"), ("여름", "Summer"), ("가을", "Autumn"), ("겨울", "Winter")],
    ),
    Topic(
        ("좋아하는 동물별 학생 수", "Favourite animal"),
        PUPILS,
        [("강아지", "Dog"), ("고양이", "Cat"), ("토끼", "Rabbit"), ("판다", "Panda")],
    ),
]
MONTHS = [("3월", "March"), ("4월", "April"), ("5월", "May"), ("6월", "June"), ("7월", "July")]
LOANS = Topic(("월별 빌려 간 책의 수", "Books borrowed"), ("권", "books"), MONTHS[:4])
# Each with how a question names what was measured.
GROWTHS = [
    (Topic(("나무의 키", "Height of a tree"), ("cm", "cm"), MONTHS), ("나무의 키", "the tree's height")),
    (
        Topic(("줄넘기 기록", "Skipping record"), ("회", "skips"), MONTHS),
        ("줄넘기 기록", "the skipping record"),
    ),
]
OFF_THE_NUMBERS = [1, 2, 3, 4, 6, 7, 8, 9, 11]

COUNTED_PICTURES = Mistake(
    "graph-counted-pictures",
    ("그림의 개수만 셈", "Counted the pictures"),
    (
        "그림의 개수는 잘 세었어요. 큰 그림과 작은 그림이 각각 몇 권을 나타내는지 보세요.",
        "That is how many pictures there are. See what each size of picture stands for.",
    ),
)
SWAPPED_PICTURES = Mistake(
    "graph-swapped-pictures",
    ("큰 그림과 작은 그림을 바꾸어 읽음", "Swapped the large and small pictures"),
    (
        "큰 그림이 더 큰 수를 나타내요. 큰 그림부터 다시 세어 보세요.",
        "The large picture stands for the larger number. Count those first.",
    ),
)
UNREAD_KEY = Mistake(
    "graph-assumed-tens-and-ones",
    ("그림이 나타내는 수를 확인하지 않음", "Did not read a pictograph's key"),
    (
        "그래프 아래를 보세요. 이 그래프에서 큰 그림은 100권을 나타내요.",
        "Look under the graph. Here a large picture stands for 100 books.",
    ),
)
COUNTED_SQUARES = Mistake(
    "graph-square-as-one",
    ("눈금 한 칸을 1로 읽음", "Read each square of a scale as 1"),
    (
        "눈금 한 칸이 언제나 1인 것은 아니에요. 눈금에 쓰인 수를 보고 한 칸의 크기부터 구해 보세요.",
        "A square is not always worth one. Use the numbers on the scale to find what it is worth.",
    ),
)
COUNTED_ON = Mistake(
    "graph-counted-on-in-ones",
    ("수가 쓰인 눈금부터 1씩 세어 읽음", "Counted on in ones from a numbered line"),
    (
        "{number}까지는 잘 읽었어요. 그 위의 눈금 한 칸은 얼마를 나타낼까요?",
        "You are right as far as {number}. What is each square above that worth?",
    ),
)
MULTIPLIED_SCALE = Mistake(
    "graph-multiplied-by-scale",
    ("칸 수를 구할 때 눈금의 크기를 곱함", "Multiplied by the scale to find a bar's length"),
    (
        "한 칸에 여러 명을 나타내므로 칸 수는 학생 수보다 작아요.",
        "Each square holds several pupils, so there are fewer squares than pupils.",
    ),
)
MISSED_BREAK = Mistake(
    "graph-missed-wavy-line",
    ("물결선으로 줄인 부분을 빠뜨림", "Missed the part that a wavy line leaves out"),
    (
        "물결선은 눈금을 줄여서 나타낸 것이에요. 물결선 바로 위의 눈금에 쓰인 수를 보세요.",
        "The wavy line leaves part of the scale out. Look at the number just above it.",
    ),
)
VALUE_FOR_CHANGE = Mistake(
    "graph-value-for-change",
    ("변화량 대신 나중 값을 읽음", "Read the later value, not the change"),
    (
        "나중 값은 잘 읽었어요. 그 전보다 얼마나 늘었는지 구해 보세요.",
        "That is the later value. Find how much more it is than the one before.",
    ),
)
PERCENT_AS_COUNT = Mistake(
    "graph-percent-as-count",
    ("백분율을 학생 수로 답함", "Gave the percentage as the count"),
    (
        "그것은 전체를 100으로 보았을 때의 수예요. 전체 학생은 {total}명이에요.",
        "That would be right for 100 pupils, but there are {total}.",
    ),
)
PERCENT_AS_TENTHS = Mistake(
    "graph-percent-as-tenths",
    ("백분율을 분모가 10인 분수로 바꿈", "Read a percentage as tenths"),
    (
        "전체 학생 수보다 많아졌어요. 백분율은 기준량을 100으로 한 비율이에요.",
        "That is more than all the pupils. Per cent means out of 100.",
    ),
)
THE_OTHERS = Mistake(
    "graph-found-the-rest",
    ("나머지 항목의 학생 수를 구함", "Found the count of all the other parts"),
    (
        "그것은 나머지 학생의 수예요. 묻는 항목의 백분율을 다시 확인해 보세요.",
        "That is everyone else. Check the share of the part that you are asked about.",
    ),
)


@generator
def pictographs(rng: Random) -> Problem:
    small, asked = rng.choice([1, 1, 10]), rng.randrange(4)
    rows = [(rng.randint(1, 5), rng.randint(1, 8)) for _ in LOANS.names]
    (larges, smalls), (korean, english) = rows[asked], LOANS.names[asked]
    most, rest = 10 * small * larges, small * smalls
    counted = (
        f"{korean}에는 큰 그림이 {larges}개, 작은 그림이 {smalls}개 있어요.",
        f"The row for {english} has {larges} large and {smalls} small.",
    )
    key = (
        f"큰 그림은 {10 * small}권, 작은 그림은 {small}권을 나타내요.",
        f"A large picture stands for {10 * small} books and a small one for {small}.",
    )
    return Problem(
        (
            f"그림그래프를 보고 {korean}에 빌려 간 책은 몇 권인지 써 보세요.",
            f"Look at the pictograph. How many books were borrowed in {english}?",
        ),
        most + rest,
        lines(key, counted, f"{most} + {rest} = {most + rest}"),
        LOANS.unit,
        hints=[
            key,
            counted,
            (
                f"큰 그림은 모두 {most}권이에요. 작은 그림이 나타내는 수를 더해 보세요.",
                f"The large pictures make {most}. Add what the small ones stand for.",
            ),
        ],
        mistakes=[
            COUNTED_PICTURES.giving(larges + smalls),
            UNREAD_KEY.giving(10 * larges + smalls),
            SWAPPED_PICTURES.giving(small * (10 * smalls + larges)),
        ],
        figure=pictograph(LOANS, rows, small),
    )


def _finding_the_scale(step: int) -> list[Pair]:
    span, work = NUMBERED * step, f"{NUMBERED * step} ÷ {NUMBERED} = {step}"
    return [
        (
            f"세로 눈금 {NUMBERED}칸이 {span}을(를) 나타내요. 한 칸은 얼마일까요?",
            f"On the scale, {NUMBERED} squares stand for {span}. What is one square worth?",
        ),
        (f"세로 눈금 한 칸은 {step}을(를) 나타내요. ({work})", f"One square is worth {work}."),
    ]


@generator
def bar_graphs(rng: Random) -> Problem:
    topic, step, asked = rng.choice(SURVEYS), rng.choice([2, 2, 3, 4, 5, 10]), rng.randrange(4)
    heights = rng.sample(OFF_THE_NUMBERS[1:], 4)
    (korean, english), height = topic.names[asked], heights[asked]
    pupils, scale = height * step, _finding_the_scale(step)
    if rng.random() < 0.4:
        return Problem(
            (
                f"{korean}을(를) 좋아하는 학생은 {pupils}명이에요. "
                "막대그래프에 막대를 몇 칸으로 그려야 하나요?",
                f"{english} was chosen by {pupils} pupils. How many squares high should its bar be?",
            ),
            height,
            lines(scale[-1], f"{pupils} ÷ {step} = {height}"),
            ("칸", "squares"),
            hints=[
                *scale,
                (
                    f"{pupils}명을 한 칸에 {step}명씩 나타내면 몇 칸일까요?",
                    f"How many squares of {step} make {pupils}?",
                ),
            ],
            mistakes=[COUNTED_SQUARES.giving(pupils), MULTIPLIED_SCALE.giving(pupils * step)],
            figure=bar_graph(topic, [None if each == height else each for each in heights], step),
        )
    bar = f"{korean}의 막대는 {height}칸이에요.", f"The bar for {english} is {height} squares high."
    numbered = (height - height % NUMBERED) * step
    return Problem(
        (
            f"막대그래프를 보고 {korean}을(를) 좋아하는 학생은 몇 명인지 써 보세요.",
            f"Look at the bar graph. How many pupils chose {english}?",
        ),
        pupils,
        lines(scale[-1], bar, f"{step} × {height} = {pupils}"),
        PUPILS,
        hints=[*scale, bar],
        mistakes=[
            COUNTED_SQUARES.giving(height),
            COUNTED_ON.giving(numbered + height % NUMBERED, number=numbered),
        ],
        figure=bar_graph(topic, heights, step),
    )


@generator
def line_graphs(rng: Random) -> Problem:
    (topic, what), step, asked = rng.choice(GROWTHS), rng.choice([2, 2, 4, 10]), rng.randint(1, 4)
    start, heights = rng.choice([0, 10, 15]) * step, sorted(rng.sample(OFF_THE_NUMBERS, 5))
    (before, month), height = topic.names[asked - 1 : asked + 1], heights[asked]
    value, rise = start + height * step, height - heights[asked - 1]
    scale, figure = _finding_the_scale(step), line_graph(topic, heights, start, step)
    # With these rises, the hints about the scale would give the answer.
    if rise not in (1, NUMBERED) and rng.random() < 0.7:
        climb = (
            f"{month[0]}의 점은 {before[0]}의 점보다 {rise}칸 위에 있어요.",
            f"The point for {month[1]} is {rise} squares above that for {before[1]}.",
        )
        return Problem(
            (
                f"꺾은선그래프를 보고 {month[0]}의 {what[0]}은(는) "
                f"{before[0]}보다 몇 {topic.unit[0]} 늘었는지 구해 보세요.",
                f"Look at the line graph. By how much did {what[1]} rise from {before[1]} to {month[1]}?",
            ),
            rise * step,
            lines(scale[-1], climb, f"{step} × {rise} = {rise * step}"),
            topic.unit,
            hints=[*scale, climb],
            mistakes=[COUNTED_SQUARES.giving(rise), VALUE_FOR_CHANGE.giving(value)],
            figure=figure,
        )
    above = height % NUMBERED
    numbered = value - above * step
    added = [f"{numbered} + {step * above} = {value}"] if numbered else []
    point = (
        f"{month[0]}의 점은 {numbered}에서 {above}칸 위에 있어요.",
        f"From the line for {numbered}, count {above} up to the point for {month[1]}.",
    )
    return Problem(
        (
            f"꺾은선그래프를 보고 {month[0]}의 {what[0]}은(는) 몇 {topic.unit[0]}인지 써 보세요.",
            f"Look at the line graph. What was {what[1]} in {month[1]}?",
        ),
        value,
        lines(scale[-1], point, f"{step} × {above} = {step * above}", *added),
        topic.unit,
        hints=[*scale, point],
        mistakes=[
            COUNTED_SQUARES.giving(start + height),
            COUNTED_ON.giving(numbered + above, number=numbered),
            MISSED_BREAK.giving(height * step),
        ],
        figure=figure,
    )


@generator
def pie_charts(rng: Random) -> Problem:
    topic, asked, is_pie = rng.choice(SURVEYS), rng.randrange(4), rng.random() < 0.5
    total = rng.choice([number for number in range(40, 501, 20) if number != 100])
    extras = rng.choices(range(4), [4, 3, 2, 1], k=8)
    shares = [15 + 5 * extras.count(index) for index in range(4)]
    (korean, english), share = topic.names[asked], shares[asked]
    kind, pupils = ("원그래프", "Pie chart") if is_pie else ("띠그래프", "Band chart"), total * share // 100
    read = f"{korean}을(를) 좋아하는 학생은 전체의 {share}%예요.", f"{english} has {share}% of the whole."
    return Problem(
        (
            f"학생 {total}명을 조사하여 나타낸 {kind[0]}예요. {korean}을(를) 좋아하는 학생은 몇 명인가요?",
            f"The {kind[1].lower()} shows a survey of {total} pupils. How many chose {english}?",
        ),
        pupils,
        lines(read, f"{total} × {share}/100 = {pupils}"),
        PUPILS,
        hints=[
            read,
            (f"{share}%는 {share}/100과(와) 같아요.", f"As a fraction, {share}% is {share}/100."),
            (
                f"전체 학생 수 {total}에 {share}/100을(를) 곱해 보세요.",
                f"Multiply all {total} pupils by {share}/100.",
            ),
        ],
        mistakes=[
            PERCENT_AS_COUNT.giving(share, total=total),
            PERCENT_AS_TENTHS.giving(10 * pupils),
            THE_OTHERS.giving(total - pupils),
        ],
        figure=share_graph(topic, shares, kind, is_pie=is_pie),
    )

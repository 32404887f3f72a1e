"""Graphs, averages and chance."""

from random import Random

from knowledge.generators.base import Problem, generator


@generator
def pictographs(rng: Random) -> Problem:
    tens, ones = rng.randint(1, 7), rng.randint(1, 9)
    picture = "■" * tens + " " + "●" * ones
    return Problem(
        (
            f"그림그래프에서 ■는 10권, ●는 1권을 나타내요. 책은 모두 몇 권인가요?\n{picture}",
            f"In a pictograph, ■ stands for 10 books and ● for 1. How many books is this?\n{picture}",
        ),
        tens * 10 + ones,
        f"10 × {tens} + {ones} = {tens * 10 + ones}",
        ("권", "books"),
    )


@generator
def bar_graphs(rng: Random) -> Problem:
    scale, length = rng.choice([2, 3, 4, 5, 10, 20]), rng.randint(3, 14)
    return Problem(
        (
            f"막대그래프의 눈금 한 칸은 {scale}명을 나타내요. "
            f"{scale * length}명은 막대 몇 칸으로 그려야 하나요?",
            f"One square of a bar graph stands for {scale} pupils. "
            f"How many squares show {scale * length} pupils?",
        ),
        length,
        f"{scale * length} ÷ {scale} = {length}",
        ("칸", "squares"),
    )


@generator
def averages(rng: Random) -> Problem:
    mean, count = rng.randint(22, 80), rng.randint(4, 5)
    values = [mean + rng.randint(-5, 5) for _ in range(count - 1)]
    values.append(mean * count - sum(values))
    rng.shuffle(values)
    listed = ", ".join(map(str, values))
    work = f"({' + '.join(map(str, values))}) ÷ {count} = {mean * count} ÷ {count} = {mean}"
    return Problem(
        (f"다음 수의 평균을 구해 보세요.\n{listed}", f"Find the mean of these numbers.\n{listed}"),
        mean,
        (
            f"모두 더한 다음 자료의 수로 나누어요.\n{work}",
            f"Add them up and divide by how many there are.\n{work}",
        ),
    )


@generator
def chance_as_number(rng: Random) -> Problem:
    count = rng.randint(2, 20)
    white, black, answer, korean, english = rng.choice(
        [
            (count, 0, "1", "확실하므로", "It is certain"),
            (count, count, "1/2", "반반이므로", "It is an even chance"),
            (0, count, "0", "불가능하므로", "It is impossible"),
        ]
    )
    return Problem(
        (
            f"주머니에 흰 공이 {white}개, 검은 공이 {black}개 있어요. "
            "공 한 개를 꺼낼 때 흰 공이 나올 가능성을 수로 나타내어 보세요.",
            f"A bag holds {white} white balls and {black} black balls. "
            "Write, as a number, the chance that a ball drawn from it is white.",
        ),
        answer,
        (f"흰 공이 나오는 것은 {korean} {answer}입니다.", f"{english}, so the number is {answer}."),
    )


@generator
def pie_charts(rng: Random) -> Problem:
    total, share = rng.randrange(40, 501, 20), rng.randrange(10, 65, 5)
    return Problem(
        (
            f"학생 {total}명이 좋아하는 운동을 나타낸 원그래프에서 축구가 {share}%예요. "
            "축구를 좋아하는 학생은 몇 명인가요?",
            f"In a pie chart of {total} pupils' favourite sports, football has {share}%. How many chose it?",
        ),
        total * share // 100,
        f"{total} × {share}/100 = {total * share // 100}",
        ("명", "pupils"),
    )

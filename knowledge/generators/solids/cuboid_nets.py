"""Nets of cubes and cuboids."""

from itertools import accumulate
from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, generator
from knowledge.generators.bilingual import joined, lines, sentences
from knowledge.generators.drawing import ACCENT, Canvas, mark_length
from knowledge.generators.solids.sketches import draw_net, rectangle

Cell = tuple[int, int]
CUBE_NETS = [
    "#.../####/#...", "#.../####/.#..", "#.../####/..#.", "#.../####/...#",
    ".#../####/.#..", ".#../####/..#.", "##../.###/.#..", "##../.###/..#.",
    "##../.###/...#", "##../.##./..##", "###../..###",
]  # fmt: skip
LETTERS = list(zip("가나다라마바", "ABCDEF", strict=True))
SQUARE = 62

NEXT_FACE = Mistake(
    "net-neighbouring-face",
    ("전개도에서 이웃한 면을 평행한 면으로 고름", "Took a neighbouring face as parallel"),
    (
        "변이 맞닿은 두 면은 접으면 수직으로 만나요. 만나지 않는 면을 찾아보세요.",
        "Faces that share a side fold to a right angle. Look for the face that does not touch.",
    ),
)
CORNER_FACE = Mistake(
    "net-diagonal-face",
    ("전개도에서 대각선에 있는 면을 평행한 면으로 고름", "Took a diagonal face as parallel"),
    (
        "꼭짓점만 닿은 두 면도 접으면 한 모서리에서 만나요.",
        "Faces that touch at a corner share an edge once the net is folded.",
    ),
)
FAR_FACE = Mistake(
    "net-distant-face",
    ("전개도에서 멀리 있는 면을 평행한 면으로 고름", "Took a distant face as parallel"),
    (
        "멀리 있는 면도 접으면 돌아와서 만날 수 있어요. 한 면씩 차례로 접어 보세요.",
        "A distant face can fold round to meet it. Fold one face at a time.",
    ),
)
WRONG_EDGE = Mistake(
    "net-wrong-matching-edge",
    ("접었을 때 겹치는 선분을 잘못 찾음", "Matched the wrong sides of a net"),
    (
        "{height} cm는 높이예요. 굵은 선분이 접었을 때 어느 선분과 겹치는지 다시 보세요.",
        "{height} cm is the height. Look again at which sides the thick line folds onto.",
    ),
)
EQUAL_WIDTHS = Mistake(
    "net-equal-widths",
    ("옆면의 가로가 모두 같다고 봄", "Took all side faces as equally wide"),
    (
        "이웃한 옆면은 가로의 길이가 달라요. 한 면씩 길이를 찾아보세요.",
        "Neighbouring side faces differ in width. Find each width in turn.",
    ),
)


@generator
def cuboid_nets(rng: Random) -> Problem:
    return rng.choice([_parallel_face, _length_in_net])(rng)


def _folded(cells: list[Cell]) -> dict[Cell, int]:
    """The face of a die that lands on each cell as it rolls over the net. Opposite faces add up to 7."""
    dice = {cells[0]: (1, 2, 3)}
    waiting = [cells[0]]
    while waiting:
        row, column = cell = waiting.pop()
        under, south, east = dice[cell]
        rolls = {
            (row + 1, column): (south, 7 - under, east),
            (row - 1, column): (7 - south, under, east),
            (row, column + 1): (east, south, 7 - under),
            (row, column - 1): (7 - east, south, under),
        }
        for beside in rolls.keys() & set(cells) - dice.keys():
            dice[beside] = rolls[beside]
            waiting.append(beside)
    return {cell: die[0] for cell, die in dice.items()}


def _parallel_face(rng: Random) -> Problem:
    across, down = rng.choices([1, -1], k=2)
    rows = [row[::across] for row in rng.choice(CUBE_NETS).split("/")[::down]]
    cells = [(y, x) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#"]
    letters, die, asked = dict(zip(cells, LETTERS, strict=True)), _folded(cells), rng.choice(cells)
    others = [cell for cell in cells if cell != asked]
    opposite = next(cell for cell in others if die[cell] + die[asked] == 7)
    meeting = {
        cell: (cell[0] - asked[0]) ** 2 + (cell[1] - asked[1]) ** 2 for cell in others if cell != opposite
    }
    picked = {
        {1: NEXT_FACE, 2: CORNER_FACE}.get(meeting[cell], FAR_FACE): cell
        for cell in sorted(meeting, key=meeting.__getitem__)
    }

    def draw(canvas: Canvas) -> None:
        draw_net(canvas, [rectangle(x * SQUARE, -y * SQUARE, SQUARE, SQUARE) for y, x in cells])
        for (y, x), letter in letters.items():
            canvas.text(((x + 0.5) * SQUARE, (0.5 - y) * SQUARE), letter, size=20, role="letter")

    korean, english = letters[asked]
    beside = joined(letters[cell] for cell in meeting if meeting[cell] == 1)
    around, found = joined(letters[cell] for cell in meeting), letters[opposite]
    places = (
        (f"{ko}는 {y + 1}째 줄 {x + 1}째 칸", f"{en} in row {y + 1}, column {x + 1}")
        for (y, x), (ko, en) in letters.items()
    )
    fact = (
        "평행한 두 면은 접었을 때 서로 마주 보고, 만나지 않아요.",
        "Parallel faces end up opposite each other, and never touch.",
    )
    return Problem(
        (
            f"전개도를 접어서 정육면체를 만들었을 때 면 {korean}와 평행한 면을 골라 보세요.",
            f"This net is folded into a cube. Which face is parallel to face {english}?",
        ),
        others.index(opposite) + 1,
        lines(
            fact,
            (f"면 {korean}는 면 {around[0]}와 만나요.", f"Face {english} meets {around[1]}."),
            (f"그래서 평행한 면은 면 {found[0]}예요.", f"So the parallel face is {found[1]}."),
        ),
        choices=[(f"면 {letters[cell][0]}", f"Face {letters[cell][1]}") for cell in others],
        hints=[
            fact,
            (
                f"면 {korean}와 변이 맞닿은 면 {beside[0]}는 접으면 면 {korean}와 수직이 돼요.",
                f"Rule out what shares a side with face {english}: {beside[1]}.",
            ),
            (
                f"면 {korean}를 바닥에 놓고 한 면씩 접어 보세요. 어느 면이 뚜껑이 되나요?",
                f"Keep face {english} on the table and fold up the rest. Which is the lid?",
            ),
        ],
        mistakes=[
            each.giving(others.index(picked[each]) + 1)
            for each in (FAR_FACE, CORNER_FACE, NEXT_FACE)
            if each in picked
        ],
        figure=Figure(draw, sentences(("정육면체의 전개도.", "A cube's net."), joined(places))),
    )


def _length_in_net(rng: Random) -> Problem:
    a, b, c = rng.sample(range(3, 9), 3)
    crossed, floor = [b, a, b][: rng.randint(2, 3)], rng.choice([0, a + b])
    scale = min(370 / (2 * a + 2 * b), 250 / (c + 2 * b))

    def draw(canvas: Canvas) -> None:
        walls = [(x, 0, width, c) for x, width in zip(accumulate([0, a, b, a]), [a, b, a, b], strict=True)]
        faces = [*walls, (0, c, a, b), (floor, -b, a, b)]
        draw_net(canvas, [rectangle(*(scale * number for number in face)) for face in faces])
        left, right, rim, top = (scale * number for number in (a, a + sum(crossed), c, c + b))
        mark_length(canvas, (left, top), (0, top), f"{a} cm")
        mark_length(canvas, (0, top), (0, rim), f"{b} cm")
        mark_length(canvas, (0, rim), (0, 0), f"{c} cm")
        canvas.line((left, rim), (right, rim), colour=ACCENT, width=5, role="asked")
        for x, nudge, letter in [(left, 13, ("ㄱ", "P")), (right, 0, ("ㄴ", "Q"))]:
            canvas.dot((x, rim))
            canvas.text((x + nudge, rim + 16), letter)

    fact = (
        "전개도를 접었을 때 겹치는 선분은 길이가 같아요.",
        "Sides that meet when a net is folded are equally long.",
    )
    first = (
        f"점 ㄱ에서 시작하는 첫째 변은 {b} cm인 변과 겹쳐요.",
        f"The first side from P folds onto the side of {b} cm.",
    )
    second = (f"그다음 변은 {a} cm인 변과 겹쳐요.", f"The next folds onto the side of {a} cm.")
    alternative = (
        f"직육면체의 전개도. 높이가 {c} cm인 옆면 네 개가 한 줄로 있고, "
        f"첫째 옆면 위에 가로 {a} cm, 세로 {b} cm인 "
        f"밑면이 붙어 있어요. 선분 ㄱㄴ은 둘째 옆면부터 옆면 {len(crossed)}개의 윗변을 이은 것이에요.",
        f"A cuboid's net. Four side faces {c} cm high are in a row. Above the first is the top, {a} cm "
        f"across and {b} cm up. PQ runs along the top of {len(crossed)} side faces, from the second on.",
    )
    return Problem(
        (
            "직육면체의 전개도예요. 선분 ㄱㄴ의 길이는 몇 cm인가요?",
            "This is a cuboid's net. How long is PQ, in cm?",
        ),
        sum(crossed),
        lines(fact, sentences(first, second), f"{' + '.join(map(str, crossed))} = {sum(crossed)} (cm)"),
        "cm",
        hints=[
            fact,
            first,
            sentences(
                second,
                (f"변 {len(crossed)}개의 길이를 모두 더해 보세요.", f"Add up all {len(crossed)} sides."),
            ),
        ],
        mistakes=[
            WRONG_EDGE.giving(a + c * (len(crossed) - 1), height=c),
            EQUAL_WIDTHS.giving(a * len(crossed)),
        ],
        figure=Figure(draw, alternative),
    )

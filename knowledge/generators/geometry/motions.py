"""Sliding, flipping and turning shapes, and the congruence and symmetry that follow."""

from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, generator
from knowledge.generators.drawing import Canvas, Point, mark_length
from knowledge.generators.geometry.sketching import POINT_NAMES, name_corners, sides_of
from knowledge.generators.geometry.squared_paper import any_way_up, moved, pick_from_plans, pick_one, sheet
from knowledge.generators.geometry.worked import reasoned

OTHER_FLIP = Mistake(
    "move-flipped-other-way",
    ("뒤집는 방향을 혼동함", "Flipped in the other direction"),
    (
        "뒤집는 방향을 다시 보세요. 왼쪽과 오른쪽이 바뀌나요, 위쪽과 아래쪽이 바뀌나요?",
        "Check the direction. Do left and right swap, or top and bottom?",
    ),
)
OTHER_TURN = Mistake(
    "move-turned-other-way",
    ("반대 방향으로 돌림", "Turned in the other direction"),
    (
        "시곗바늘이 도는 쪽을 손가락으로 그려 보고, 돌리는 방향을 확인해 보세요.",
        "Trace the way a clock's hands go, then check the direction.",
    ),
)
WRONG_AMOUNT = Mistake(
    "move-turned-wrong-amount",
    ("돌리는 각도를 혼동함", "Turned by the wrong amount"),
    (
        "90°는 직각만큼, 180°는 반 바퀴예요. 얼마만큼 돌려야 하나요?",
        "90° is a quarter turn and 180° a half turn. Which is asked for?",
    ),
)
OTHER_MOVE = Mistake(
    "move-wrong-kind",
    ("밀기, 뒤집기, 돌리기를 혼동함", "Confused sliding, flipping and turning"),
    (
        "다른 방법으로 움직인 모양이에요. 종이에 그려서 직접 움직여 보세요.",
        "That comes from another kind of move. Draw it on paper and move it.",
    ),
)
MATCHED_BY_PLACE = Mistake(
    "congruence-matched-by-place",
    ("같은 쪽에 있는 변을 대응변으로 봄", "Matched sides by where they lie"),
    (
        "두 삼각형은 놓인 방향이 달라요. 포개었을 때 겹치는 변을 찾아보세요.",
        "The triangles face different ways. Which sides meet when one lies on the other?",
    ),
)
WRONG_SIDE = Mistake(
    "congruence-wrong-side",
    ("대응점을 잘못 찾음", "Matched the wrong corners"),
    (
        "묻는 변의 양 끝 점이 각각 어느 점과 겹치는지 찾아보세요.",
        "Find the corner that matches each end of the side.",
    ),
)
OTHER_SYMMETRY = Mistake(
    "symmetry-line-point-swapped",
    ("선대칭과 점대칭을 혼동함", "Confused line symmetry with point symmetry"),
    (
        "접어서 겹치면 선대칭, 180° 돌려서 겹치면 점대칭이에요. 어느 쪽을 찾고 있나요?",
        "Line symmetry is folding; point symmetry is a half turn. Which is asked for?",
    ),
)
NO_SYMMETRY = Mistake(
    "symmetry-not-exact",
    ("완전히 겹치지 않는 도형을 고름", "Chose a shape that does not match itself"),
    (
        "완전히 겹쳐야 해요. 꼭짓점마다 겹치는 짝이 있는지 확인해 보세요.",
        "It must match exactly. Check that every corner has a partner.",
    ),
)
EXTRA_AXES = Mistake(
    "symmetry-any-halving-line",
    ("반으로 나누는 직선을 모두 대칭축으로 봄", "Took any halving line as a line of symmetry"),
    (
        "반으로 나누어도 접으면 겹치지 않는 직선이 있어요. 하나씩 접어 보세요.",
        "Some lines halve it but do not fold onto a match. Try each fold.",
    ),
)
MISSED_AXES = Mistake(
    "symmetry-missed-axes",
    ("대칭축을 일부만 찾음", "Found only some lines of symmetry"),
    (
        "가로, 세로, 비스듬한 방향으로 모두 접어 보았나요?",
        "Did you try folding across, down and on the slant?",
    ),
)

# Quarter turns clockwise, and whether the shape is flipped left to right first.
SLIDE, SIDEWAYS, UPSIDE_DOWN = (0, False), (0, True), (2, True)
CLOCKWISE, HALF_TURN, ANTICLOCKWISE = (1, False), (2, False), (3, False)
# Each move's wording, what it does to a shape, and the moves that are taken for it.
MOVES = {
    SLIDE: (
        ("오른쪽으로 밀었을", "slid to the right"),
        ("밀면 위치만 바뀌고 모양과 방향은 그대로예요.", "Sliding changes only where a shape is."),
        [(OTHER_MOVE, SIDEWAYS), (OTHER_MOVE, CLOCKWISE), (OTHER_MOVE, UPSIDE_DOWN)],
    ),
    SIDEWAYS: (
        ("오른쪽으로 뒤집었을", "flipped to the right"),
        ("오른쪽으로 뒤집으면 왼쪽과 오른쪽이 서로 바뀌어요.", "Flipping to the right swaps left and right."),
        [(OTHER_FLIP, UPSIDE_DOWN), (OTHER_MOVE, HALF_TURN), (OTHER_MOVE, SLIDE)],
    ),
    UPSIDE_DOWN: (
        ("아래쪽으로 뒤집었을", "flipped downwards"),
        ("아래쪽으로 뒤집으면 위쪽과 아래쪽이 서로 바뀌어요.", "Flipping downwards swaps top and bottom."),
        [(OTHER_MOVE, HALF_TURN), (OTHER_FLIP, SIDEWAYS), (OTHER_MOVE, SLIDE)],
    ),
    CLOCKWISE: (
        ("시계 방향으로 90°만큼 돌렸을", "turned 90° clockwise"),
        (
            "위쪽 부분은 오른쪽으로, 오른쪽 부분은 아래쪽으로 가요.",
            "The top goes to the right, and the right to the bottom.",
        ),
        [(OTHER_TURN, ANTICLOCKWISE), (WRONG_AMOUNT, HALF_TURN), (OTHER_MOVE, SIDEWAYS)],
    ),
    ANTICLOCKWISE: (
        ("시계 반대 방향으로 90°만큼 돌렸을", "turned 90° anticlockwise"),
        (
            "위쪽 부분은 왼쪽으로, 왼쪽 부분은 아래쪽으로 가요.",
            "The top goes to the left, and the left to the bottom.",
        ),
        [(OTHER_TURN, CLOCKWISE), (WRONG_AMOUNT, HALF_TURN), (OTHER_MOVE, SIDEWAYS)],
    ),
    HALF_TURN: (
        ("시계 방향으로 180°만큼 돌렸을", "turned 180° clockwise"),
        (
            "위쪽 부분은 아래쪽으로, 왼쪽 부분은 오른쪽으로 가요.",
            "The top goes to the bottom, and the left to the right.",
        ),
        [(OTHER_MOVE, UPSIDE_DOWN), (WRONG_AMOUNT, CLOCKWISE), (OTHER_MOVE, SIDEWAYS)],
    ),
}
LOPSIDED = ["00 30 31 11 14 04", "00 40 23 03", "00 10 12 32 34 04", "00 10 12 42 04"]
LINE_SYMMETRIC = ["00 40 33 13", "20 43 24 03", "00 40 42 24 02"]
LINE_SYMMETRIC_TOO = ["00 40 24", "10 30 32 42 44 04 02 12"]
POINT_SYMMETRIC = ["00 30 43 13", "00 20 44 24"]
POINT_SYMMETRIC_TOO = ["00 30 32 42 44 14 12 02", "00 30 42 44 14 02"]
# Lines of symmetry, and the miscount that each shape invites.
AXES = [
    ("00 40 42 02", 2, EXTRA_AXES.giving(4)),
    ("00 40 43 03", 2, EXTRA_AXES.giving(4)),
    ("20 41 22 01", 2, EXTRA_AXES.giving(4)),
    ("00 40 44 04", 4, MISSED_AXES.giving(2)),
    ("10 30 31 41 43 33 34 14 13 03 01 11", 4, MISSED_AXES.giving(2)),
    ("10 30 42 34 14 02", 2, EXTRA_AXES.giving(6)),
    ("20 43 24 03", 1, EXTRA_AXES.giving(2)),
    ("00 40 24", 1, EXTRA_AXES.giving(3)),
]
# Sides that differ enough to be told apart by eye, shortest first.
TRIANGLES = [
    (a, b, c) for a in range(3, 10) for b in range(a + 2, 2 * a) for c in range(b + 1, b + a // 2 + 1)
]


@generator
def move_shapes(rng: Random) -> Problem:
    move = rng.choice(list(MOVES))
    wording, effect, confusions = MOVES[move]
    shape = any_way_up(rng, rng.choice(LOPSIDED))
    follow = (
        "처음 도형에서 가장 긴 변을 찾고, 그 변이 어디로 가는지 따라가 보세요.",
        "Find the longest side at the start, and follow where it goes.",
    )
    check = (
        "튀어나온 부분이 어느 쪽을 향하는지도 확인해요.",
        "Check which way the part that sticks out points, too.",
    )
    return pick_one(
        rng,
        (f"처음 도형을 {wording[0]} 때의 도형을 골라 보세요.", f"Which shows the shape {wording[1]}?"),
        [effect, follow, check],
        moved(shape, *move),
        [(mistake, moved(shape, *other)) for mistake, other in confusions],
        shape,
    )


@generator
def congruent_shapes(rng: Random) -> Problem:
    short, middle, base = rng.choice(TRIANGLES)
    right, left = rng.sample([short, middle], 2)
    lengths, asked, turned = [base, right, left], rng.choice([1, 2]), rng.random() < 0.5
    scale, across = 160 / base, (base**2 + left**2 - right**2) / (2 * base)
    height = scale * (left**2 - across**2) ** 0.5
    first: list[Point] = [(0, 0), (160, 0), (scale * across, height)]
    second = [(385 - x, height - y if turned else y) for x, y in first]
    names, copied = POINT_NAMES[:3], rng.sample(POINT_NAMES[3:], 3)
    sides, matches = _side_names(names), _side_names(copied)
    shortest = matches[lengths.index(short)]

    def draw(canvas: Canvas) -> None:
        for corners, letters in (first, names), (second, copied):
            canvas.polygon(*corners, role="shape")
            name_corners(canvas, corners, letters)
        for side, length in zip(sides_of(first), lengths, strict=True):
            mark_length(canvas, *side, f"{length} cm")

    korean, english = (
        ", ".join(f"{side[language]} {length} cm" for side, length in zip(sides, lengths, strict=True))
        for language in (0, 1)
    )
    alternative = (
        f"두 삼각형. 왼쪽은 변 {korean}예요. 오른쪽은 변 {matches[0][0]}이 가장 길고 변 {shortest[0]}이 가장 짧아요.",
        f"Two triangles. The left has sides {english}. "
        f"On the right, {matches[0][1]} is the longest and {shortest[1]} the shortest.",
    )
    (ko_a, a), (ko_b, b) = copied[asked], copied[(asked + 1) % 3]
    (ko_c, c), (ko_d, d) = names[asked], names[(asked + 1) % 3]
    side, match, answer = sides[asked], matches[asked], lengths[asked]
    return reasoned(
        (
            f"두 삼각형은 서로 합동이에요. 변 {match[0]}은 몇 cm인가요?",
            f"The triangles are congruent. How long is {match[1]}, in cm?",
        ),
        Figure(draw, alternative),
        [
            (
                "합동인 두 도형을 포개었을 때 겹치는 변이 대응변이고, 그 길이는 서로 같아요.",
                "Sides that meet when one triangle lies on the other are equal.",
            ),
            (
                f"점 {ko_a}의 대응점은 점 {ko_c}, 점 {ko_b}의 대응점은 점 {ko_d}이에요.",
                f"{a} matches {c}, and {b} matches {d}.",
            ),
        ],
        (f"대응변은 변 {side[0]}이므로 {answer} cm예요.", f"So it matches {side[1]}, which is {answer} cm."),
        answer,
        [MATCHED_BY_PLACE.giving(lengths[3 - asked]), WRONG_SIDE.giving(base)],
        unit="cm",
    )


def _side_names(names: list[tuple[str, str]]) -> list[tuple[str, str]]:
    ends = (sorted([names[n], names[(n + 1) % 3]]) for n in range(3))
    return [(start[0] + end[0], start[1] + end[1]) for start, end in ends]


@generator
def symmetry(rng: Random) -> Problem:
    kind = rng.randrange(3)
    if kind == 0:
        return _count_axes(rng)
    folding, turning = (LINE_SYMMETRIC, LINE_SYMMETRIC_TOO), (POINT_SYMMETRIC, POINT_SYMMETRIC_TOO)
    if kind == 1:
        right, other = folding, turning
        question = "그림을 보고 선대칭도형을 골라 보세요.", "Which shape has line symmetry?"
        steps = [
            (
                "한 직선을 따라 접었을 때 완전히 겹치면 선대칭도형이에요.",
                "It must fold along a line so that the halves match exactly.",
            ),
            (
                "도형마다 가로, 세로, 비스듬한 방향으로 접는다고 생각해 보세요.",
                "Imagine folding each shape across, down and on the slant.",
            ),
        ]
    else:
        right, other = turning, folding
        question = "그림을 보고 점대칭도형을 골라 보세요.", "Which shape has point symmetry?"
        steps = [
            (
                "한 점을 중심으로 180° 돌렸을 때 처음과 완전히 겹치면 점대칭도형이에요.",
                "It must match itself after a half turn about a point.",
            ),
            (
                "그림을 거꾸로 놓고 보아도 똑같은 도형을 찾아보세요.",
                "Find the shape that looks the same upside down.",
            ),
        ]
    wrong = [(OTHER_SYMMETRY, other[0]), (OTHER_SYMMETRY, other[1]), (NO_SYMMETRY, LOPSIDED)]
    return pick_from_plans(rng, question, steps, [*right[0], *right[1]], wrong)


def _count_axes(rng: Random) -> Problem:
    plan, count, miscount = rng.choice(AXES)
    return reasoned(
        (
            "그림과 같은 선대칭도형의 대칭축은 모두 몇 개인가요?",
            "How many lines of symmetry does this shape have?",
        ),
        sheet(any_way_up(rng, plan)),
        [
            (
                "접었을 때 도형이 완전히 겹치게 하는 직선이 대칭축이에요.",
                "Folding along a line of symmetry makes the halves match exactly.",
            ),
            (
                "가로, 세로, 비스듬한 방향으로 접어 보고 겹치는 것만 세어요.",
                "Fold across, down and on the slant. Count only the folds that match.",
            ),
        ],
        (f"완전히 겹치게 하는 직선은 {count}개예요.", f"The number of such folds is {count}."),
        count,
        [miscount, MISSED_AXES.giving(1)],
        unit=("개", ""),
    )

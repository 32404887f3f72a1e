"""Sliding, flipping and turning shapes."""

from random import Random

from knowledge.generators.base import Mistake, Problem, generator
from knowledge.generators.geometry.squared_paper import any_way_up, moved, pick_one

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

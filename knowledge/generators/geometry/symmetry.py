"""Line symmetry and point symmetry."""

from random import Random

from knowledge.generators.base import Mistake, Problem, generator
from knowledge.generators.geometry.squared_paper import any_way_up, pick_from_plans, sheet
from knowledge.generators.geometry.worked import reasoned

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

ASYMMETRIC = ["00 30 31 11 14 04", "00 40 23 03", "00 40 34 12"]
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
    wrong = [(OTHER_SYMMETRY, other[0]), (OTHER_SYMMETRY, other[1]), (NO_SYMMETRY, ASYMMETRIC)]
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

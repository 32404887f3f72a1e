"""Matching the sides of congruent shapes."""

from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, generator
from knowledge.generators.drawing import Canvas, Point, mark_length
from knowledge.generators.geometry.sketching import POINT_NAMES, name_corners, sides_of
from knowledge.generators.geometry.worked import reasoned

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

# Sides that differ enough to be told apart by eye, shortest first.
TRIANGLES = [
    (a, b, c) for a in range(3, 10) for b in range(a + 2, 2 * a) for c in range(b + 1, b + a // 2 + 1)
]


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
        f"두 삼각형. 왼쪽은 변 {korean}예요. "
        f"오른쪽은 변 {matches[0][0]}이 가장 길고 변 {shortest[0]}이 가장 짧아요.",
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

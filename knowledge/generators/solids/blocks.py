"""Buildings of cubes, and their views from above, the front and the side."""

from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, generator
from knowledge.generators.bilingual import Pair, joined, lines, sentences
from knowledge.generators.drawing import FILL, SHADE, WHITE, Canvas, towards
from knowledge.generators.solids.sketches import DEPTH_ANGLE, DEPTH_SHARE, cuboid_faces, is_seen

# The height of each stack, by rows from the back and then from the left.
Plan = list[list[int]]
CUBE = 42
ROWS = [("뒷줄", "Back row"), ("가운데 줄", "Middle row"), ("앞줄", "Front row")]
FRONT, SIDE = ("앞", "front"), ("옆", "side")

SEEN_CUBES = Mistake(
    "blocks-only-seen-cubes",
    ("보이는 쌓기나무만 셈", "Counted only the cubes in view"),
    (
        "위에 놓인 쌓기나무 아래에는 가려진 쌓기나무가 있어요. 자리마다 몇 층인지 세어 보세요.",
        "Hidden cubes hold up the ones on top. Count the height of each stack.",
    ),
)
GROUND_FLOOR = Mistake(
    "blocks-only-ground-floor",
    ("위에서 본 모양의 칸만 셈", "Counted the squares of the top view"),
    (
        "그것은 위에서 본 모양의 칸 수예요. 자리마다 몇 층까지 쌓았는지도 살펴보세요.",
        "That is the number of squares seen from above. Look at how high each stack is too.",
    ),
)
EVERY_CUBE = Mistake(
    "blocks-counted-every-cube",
    ("본 모양 대신 쌓기나무 전체를 셈", "Counted every cube for a view"),
    (
        "그것은 쌓기나무 전체의 수예요. 같은 줄에 있는 쌓기나무는 겹쳐 보여요.",
        "That is all the cubes. Stacks in one line hide each other.",
    ),
)
OTHER_VIEW = Mistake(
    "blocks-other-view",
    ("앞과 옆에서 본 모양을 혼동함", "Mixed up the front and side views"),
    (
        "보는 방향을 다시 확인해 보세요. ‘{korean}’ 화살표를 따라 보아야 해요.",
        "Check the direction. Look along the arrow marked “{english}”.",
    ),
)
NEAREST_ROW = Mistake(
    "blocks-only-nearest-row",
    ("가장 가까운 줄만 봄", "Looked only at the nearest row"),
    (
        "뒤에 더 높이 쌓은 쌓기나무가 있으면 그 윗부분도 보여요.",
        "A taller stack behind shows above the nearest one.",
    ),
)


@generator
def block_buildings(rng: Random) -> Problem:
    return rng.choice([_count_cubes, _count_view])(rng)


def _count_cubes(rng: Random) -> Problem:
    # No stack is taller than those behind it or to its left, so the top of every stack is in view.
    plan = [[rng.randint(3, 4), *sorted(rng.choices([1, 2, 3], k=2), reverse=True)]]
    for _ in range(2):
        row = [rng.randint(max(1, plan[-1][0] - 1), plan[-1][0])]
        for behind in plan[-1][1:]:
            row.append(rng.randint(0, min(behind, row[-1])))
        plan.append(row)
    cubes = [(y, x, z) for y, row in enumerate(plan) for x, height in enumerate(row) for z in range(height)]
    hidden = sum({(y + 1, x, z), (y, x + 1, z), (y, x, z + 1)} <= set(cubes) for y, x, z in cubes)
    floors = [sum(z == floor for _, _, z in cubes) for floor in range(plan[0][0])]

    def draw(canvas: Canvas) -> None:
        for y, x, z in cubes:
            corner = towards((x * CUBE, z * CUBE), DEPTH_ANGLE, (2 - y) * CUBE * DEPTH_SHARE)
            top, front, side = filter(is_seen, cuboid_faces(corner, CUBE, CUBE, CUBE))
            canvas.polygon(*top, fill=WHITE, role="cube")
            canvas.polygon(*front, fill=FILL)
            canvas.polygon(*side, fill=SHADE)
        _draw_plan(canvas, plan, 240, numbered=False)
        canvas.text((240 + 1.5 * CUBE, -20), ("위에서 본 모양", "From above"))

    each_floor = joined((f"{n}층에 {count}개", f"{count} in layer {n}") for n, count in enumerate(floors, 1))
    return Problem(
        ("그림과 똑같이 쌓는 데 필요한 쌓기나무는 몇 개인가요?", "How many cubes does this building take?"),
        len(cubes),
        lines(
            ("가려진 쌓기나무까지 층별로 세어요.", "Count layer by layer, with the hidden cubes."),
            each_floor,
            f"{' + '.join(map(str, floors))} = {len(cubes)}",
        ),
        ("개", "cubes"),
        hints=[
            (
                "층별로 세어 보세요. 1층의 모양은 위에서 본 모양과 같아요.",
                "Count layer by layer. The bottom layer is the view from above.",
            ),
            (
                f"1층에는 {floors[0]}개, 2층에는 {floors[1]}개가 있어요.",
                f"Layer 1 has {floors[0]} cubes and layer 2 has {floors[1]}.",
            ),
            (
                "그 위층에 있는 쌓기나무도 세어서 모두 더해 보세요.",
                "Count the cubes above those, and add them all up.",
            ),
        ],
        mistakes=[SEEN_CUBES.giving(len(cubes) - hidden), GROUND_FLOOR.giving(floors[0])],
        figure=Figure(draw, _described(plan)),
    )


def _count_view(rng: Random) -> Problem:
    plan = [rng.choices(range(1, 5), k=3) for _ in ROWS]
    for y, x in rng.sample([(0, 0), (0, 2), (2, 0), (2, 2)], 2):
        plan[y][x] = 0
    sight_lines = {FRONT: [list(column) for column in zip(*plan, strict=True)], SIDE: plan[::-1]}
    view, other = rng.sample([FRONT, SIDE], 2)
    tallest = [max(line) for line in sight_lines[view]]

    def draw(canvas: Canvas) -> None:
        _draw_plan(canvas, plan, 0, numbered=True)
        canvas.text((1.5 * CUBE, 3 * CUBE + 18), ("위에서 본 모양", "From above"))
        canvas.text((1.5 * CUBE, -16), "↑")
        canvas.text((1.5 * CUBE, -38), FRONT)
        canvas.text((3 * CUBE + 8, 1.5 * CUBE), sentences("←", SIDE), anchor="start")

    korean, english = view
    fact = (
        f"{korean}에서 보면 각 줄에서 가장 높은 층만큼 보여요.",
        f"From the {english}, each line of stacks looks as high as its tallest.",
    )
    return Problem(
        (
            "위에서 본 모양의 각 자리에 쌓은 쌓기나무의 수를 썼어요. "
            f"{korean}에서 본 모양을 모눈에 그리면 몇 칸인가요?",
            "Each number tells how many cubes are stacked there. "
            f"How many squares make up the view from the {english}?",
        ),
        sum(tallest),
        lines(fact, f"{' + '.join(map(str, tallest))} = {sum(tallest)}"),
        ("칸", "squares"),
        hints=[
            fact,
            (
                f"{korean}에서 볼 때 가장 왼쪽 줄은 {tallest[0]}층으로 보여요.",
                f"Seen from the {english}, the leftmost line is {tallest[0]} high.",
            ),
            (
                "나머지 두 줄에서도 가장 큰 수를 찾아 모두 더해 보세요.",
                "Find the largest number in the other two lines, and add them all up.",
            ),
        ],
        mistakes=[
            EVERY_CUBE.giving(sum(map(sum, plan))),
            OTHER_VIEW.giving(sum(map(max, sight_lines[other])), korean=korean, english=english),
            NEAREST_ROW.giving(sum(line[-1] or line[-2] for line in sight_lines[view])),
        ],
        figure=Figure(draw, _described(plan)),
    )


def _draw_plan(canvas: Canvas, plan: Plan, left: float, *, numbered: bool) -> None:
    for y, row in enumerate(reversed(plan)):
        for x, height in enumerate(row):
            if height:
                canvas.box((left + x * CUBE, y * CUBE), CUBE, CUBE, role="place")
            if height and numbered:
                canvas.text((left + (x + 0.5) * CUBE, (y + 0.5) * CUBE), str(height), role="height")


def _described(plan: Plan) -> Pair:
    rows = (sentences(name, ", ".join(map(str, row)) + ".") for name, row in zip(ROWS, plan, strict=True))
    return sentences(
        ("자리마다 쌓은 쌓기나무의 수를 왼쪽부터 읽어요.", "The heights of the stacks, from the left."), *rows
    )

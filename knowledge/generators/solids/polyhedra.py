"""Cuboids, prisms and pyramids."""

from itertools import permutations
from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, generator
from knowledge.generators.bilingual import Pair, lines
from knowledge.generators.drawing import Canvas, between, mark_length, towards
from knowledge.generators.solids.sketches import (
    DEPTH_ANGLE,
    DEPTH_SHARE,
    cuboid_faces,
    draw_polyhedron,
    regular_prism,
    regular_pyramid,
)

BASES = {3: "삼각", 4: "사각", 5: "오각", 6: "육각", 7: "칠각", 8: "팔각", 9: "구각", 10: "십각"}
# Length, depth and height, leaving out those whose hidden edges would be drawn over the front ones.
CUBOIDS = [
    (a, b, c)
    for a, b, c in permutations(range(2, 13), 3)
    for x, y in [towards((0, 0), DEPTH_ANGLE, b * DEPTH_SHARE)]
    if min(abs(a - x), abs(c - y)) > 0.6
]
SOLIDS = {"prism": "기둥", "pyramid": "뿔"}
PARTS = {"faces": "면", "edges": "모서리", "vertices": "꼭짓점"}
# Where a solid's parts are, and how many: so many for each side of the base, and so many more.
PLACES = {
    ("prism", "faces"): [("옆면", "side faces", 1, 0), ("밑면", "bases", 0, 2)],
    ("prism", "edges"): [
        ("두 밑면의 모서리", "edges of the two bases", 2, 0),
        ("두 밑면을 잇는 모서리", "upright edges", 1, 0),
    ],
    ("prism", "vertices"): [
        ("위쪽 밑면의 꼭짓점", "vertices at the top", 1, 0),
        ("아래쪽 밑면의 꼭짓점", "vertices at the bottom", 1, 0),
    ],
    ("pyramid", "faces"): [("옆면", "side faces", 1, 0), ("밑면", "base", 0, 1)],
    ("pyramid", "edges"): [
        ("밑면의 모서리", "edges of the base", 1, 0),
        ("옆면끼리 만나는 모서리", "sloping edges", 1, 0),
    ],
    ("pyramid", "vertices"): [
        ("밑면의 꼭짓점", "vertices of the base", 1, 0),
        ("각뿔의 꼭짓점", "apex", 0, 1),
    ],
}

SEEN_EDGES = Mistake(
    "cuboid-only-seen-edges",
    ("보이는 모서리만 더함", "Added only the edges in view"),
    ("점선으로 그린 보이지 않는 모서리도 함께 더해 보세요.", "Add the hidden edges too. They are dashed."),
)
THREE_EDGES = Mistake(
    "cuboid-only-three-edges",
    ("세 모서리의 길이만 더함", "Added only three edges"),
    (
        "길이가 적힌 세 모서리는 잘 더했어요. 길이가 같은 모서리가 몇 개씩 있는지 세어 보세요.",
        "That is the three labelled edges. Count how many edges have each length.",
    ),
)
DOUBLED_EDGES = Mistake(
    "cuboid-doubled-edges",
    ("길이가 같은 모서리를 2개씩으로 셈", "Counted two edges of each length"),
    (
        "길이가 같은 모서리는 뒤쪽에도 있어요. 평행한 모서리를 모두 찾아보세요.",
        "There are equal edges at the back too. Find all the parallel ones.",
    ),
)
NO_HEIGHT = Mistake(
    "cuboid-volume-without-height",
    ("부피에서 높이를 곱하지 않음", "Left the height out of a volume"),
    (
        "한 층에 놓이는 쌓기나무의 수까지 잘 구했어요. 몇 층인지도 생각해 보세요.",
        "That many cubes fill one layer. Think how many layers there are.",
    ),
)
ADDED_LENGTHS = Mistake(
    "cuboid-volume-added",
    ("부피에서 세 길이를 더함", "Added the lengths for a volume"),
    (
        "부피는 안을 채우는 쌓기나무의 수예요. 한 층에 몇 개가 놓이는지부터 구해 보세요.",
        "Volume counts the cubes that fill it. Start with the cubes in one layer.",
    ),
)
AREA_FOR_VOLUME = Mistake(
    "cuboid-area-for-volume",
    ("부피 대신 겉넓이를 구함", "Found the surface area, not the volume"),
    (
        "그것은 겉넓이예요. 부피는 직육면체가 차지하는 공간의 크기예요.",
        "That is the surface area. Volume is the space that the cuboid takes up.",
    ),
)
VOLUME_FOR_AREA = Mistake(
    "cuboid-volume-for-area",
    ("겉넓이 대신 부피를 구함", "Found the volume, not the surface area"),
    (
        "그것은 부피예요. 겉넓이는 모든 면의 넓이를 더한 것이에요.",
        "That is the volume. Surface area adds up the areas of all the faces.",
    ),
)
SEEN_FACES = Mistake(
    "cuboid-only-three-faces",
    ("보이는 세 면의 넓이만 더함", "Added only the three faces in view"),
    (
        "보이는 세 면은 잘 더했어요. 보이지 않는 면도 있어요.",
        "That is the three faces in view. There are hidden faces too.",
    ),
)
SIDE_FACES = Mistake(
    "cuboid-only-side-faces",
    ("옆면의 넓이만 더함", "Added only the side faces"),
    (
        "옆면은 잘 더했어요. 위와 아래에 있는 면도 더해 보세요.",
        "That is the side faces. Add the top and the bottom too.",
    ),
)
OTHER_SOLID = Mistake(
    "solid-prism-or-pyramid",
    ("각기둥과 각뿔을 혼동함", "Mixed up a prism and a pyramid"),
    (
        "각기둥은 밑면이 두 개, 각뿔은 한 개예요. 그림이 어느 쪽인지 다시 보세요.",
        "A prism has two bases and a pyramid has one. Look again at which this is.",
    ),
)
ONE_PLACE = Mistake(
    "solid-counted-some-parts",
    ("면, 모서리, 꼭짓점의 일부만 셈", "Counted only some faces, edges or vertices"),
    ("{korean}도 빠뜨리지 말고 세어 보세요.", "Remember to count the {english} too."),
)
OTHER_PART = Mistake(
    "solid-counted-other-parts",
    ("면, 모서리, 꼭짓점을 혼동함", "Mixed up faces, edges and vertices"),
    (
        "면과 면이 만나는 선분이 모서리, 모서리와 모서리가 만나는 점이 꼭짓점이에요. 무엇을 세어야 하나요?",
        "Faces meet at an edge, and edges meet at a vertex. Which are you asked to count?",
    ),
)


def _cuboid(rng: Random) -> tuple[int, int, int, Figure]:
    a, b, c = rng.choice(CUBOIDS)
    scale = min(260 / (a + b / 2), 200 / (c + b / 2.5))

    def draw(canvas: Canvas) -> None:
        faces = cuboid_faces((0, 0), a * scale, b * scale, c * scale)
        draw_polyhedron(canvas, faces)
        _, back_right, right, left = faces[0]
        x, y = between(right, back_right)
        mark_length(canvas, left, right, f"{a} cm")
        canvas.text((x + 10, y - 10), f"{b} cm", anchor="start")
        mark_length(canvas, (0, c * scale), left, f"{c} cm")

    alternative = (
        f"가로가 {a} cm, 세로가 {b} cm, 높이가 {c} cm인 직육면체의 겨냥도",
        f"A cuboid {a} cm long, {b} cm deep and {c} cm high",
    )
    return a, b, c, Figure(draw, alternative)


def _ask(korean: str, english: str, unit: str) -> Pair:
    return (
        f"그림을 보고 직육면체의 {korean} 몇 {unit}인지 구해 보세요.",
        f"What is the {english} of this cuboid, in {unit}?",
    )


@generator
def cuboid_edges(rng: Random) -> Problem:
    a, b, c, figure = _cuboid(rng)
    three = a + b + c
    fact = "직육면체에는 길이가 같은 모서리가 4개씩 있어요.", "A cuboid has 4 edges of each length."
    return Problem(
        _ask("모든 모서리의 길이의 합은", "total edge length", "cm"),
        4 * three,
        lines(fact, f"({a} + {b} + {c}) × 4 = {three} × 4 = {4 * three} (cm)"),
        "cm",
        hints=[
            (
                f"길이가 {a} cm인 모서리를 모두 찾아보세요. 점선도 모서리예요.",
                f"Find every edge that is {a} cm long. Dashed lines are edges too.",
            ),
            fact,
            (
                f"{a} + {b} + {c} = {three}, 이 길이가 4번 있어요.",
                f"{a} + {b} + {c} = {three}, and there are 4 such sets.",
            ),
        ],
        mistakes=[SEEN_EDGES.giving(3 * three), THREE_EDGES.giving(three), DOUBLED_EDGES.giving(2 * three)],
        figure=figure,
    )


@generator
def cuboid_volume(rng: Random) -> Problem:
    a, b, c, figure = _cuboid(rng)
    formula = "(직육면체의 부피) = (가로) × (세로) × (높이)", "volume = length × depth × height"
    return Problem(
        _ask("부피는", "volume", "cm³"),
        a * b * c,
        lines(formula, f"{a} × {b} × {c} = {a * b} × {c} = {a * b * c} (cm³)"),
        "cm³",
        hints=[
            (
                "부피가 1 cm³인 쌓기나무로 가득 채운다고 생각해 보세요.",
                "Imagine filling it with cubes of 1 cm³.",
            ),
            (f"한 층에는 {a} × {b} = {a * b}(개)가 놓여요.", f"One layer holds {a} × {b} = {a * b} cubes."),
            (
                f"{a * b}개씩 {c}층으로 쌓으면 모두 몇 개일까요?",
                f"How many cubes are in {c} layers of {a * b}?",
            ),
        ],
        mistakes=[
            NO_HEIGHT.giving(a * b),
            ADDED_LENGTHS.giving(a + b + c),
            AREA_FOR_VOLUME.giving(2 * (a * b + b * c + a * c)),
        ],
        figure=figure,
    )


@generator
def cuboid_surface_area(rng: Random) -> Problem:
    a, b, c, figure = _cuboid(rng)
    three = a * b + b * c + a * c
    fact = "직육면체에는 합동인 면이 2개씩 3쌍 있어요.", "A cuboid's faces come in 3 equal pairs."
    faces = f"{a} × {b} = {a * b}, {b} × {c} = {b * c}, {a} × {c} = {a * c}"
    return Problem(
        _ask("겉넓이는", "surface area", "cm²"),
        2 * three,
        lines(fact, f"({a} × {b} + {b} × {c} + {a} × {c}) × 2 = {three} × 2 = {2 * three} (cm²)"),
        "cm²",
        hints=[
            fact,
            (f"보이는 세 면의 넓이부터 구해요. {faces}", f"Start with the three faces in view: {faces}"),
            (
                f"{a * b}, {b * c}, {a * c}을(를) 더한 다음 2배 해 보세요.",
                f"Add {a * b}, {b * c} and {a * c}, then double the sum.",
            ),
        ],
        mistakes=[
            SEEN_FACES.giving(three),
            VOLUME_FOR_AREA.giving(a * b * c),
            SIDE_FACES.giving(2 * (a + b) * c),
        ],
        figure=figure,
    )


@generator
def prisms_and_pyramids(rng: Random) -> Problem:
    sides, (solid, part) = rng.randint(3, 10), rng.choice(list(PLACES))
    name = BASES[sides] + SOLIDS[solid]

    def counts(solid: str, part: str) -> list[int]:
        return [each * sides + more for _, _, each, more in PLACES[solid, part]]

    def draw(canvas: Canvas) -> None:
        draw_polyhedron(canvas, regular_prism(sides) if solid == "prism" else regular_pyramid(sides))

    (first_ko, first_en, *_), (rest_ko, rest_en, *_) = PLACES[solid, part]
    first, rest = counts(solid, part)
    base = f"{name}의 밑면은 변이 {sides}개인 {BASES[sides]}형이에요.", f"The base has {sides} sides."
    return Problem(
        (
            f"{name}의 {PARTS[part]}은(는) 모두 몇 개인가요?",
            f"A {solid}'s base has {sides} sides. How many {part} has it?",
        ),
        first + rest,
        lines(
            base,
            (
                f"{first_ko}은(는) {first}개, {rest_ko}은(는) {rest}개예요.",
                f"Count the {first_en} ({first}) and the {rest_en} ({rest}).",
            ),
            f"{first} + {rest} = {first + rest}",
        ),
        ("개", part),
        hints=[
            base,
            (f"{first_ko}은(는) {first}개예요.", f"There are {first} {first_en}."),
            (f"여기에 {rest_ko}의 수를 더해 보세요.", f"Now add the {rest_en}."),
        ],
        mistakes=[
            ONE_PLACE.giving(first, korean=rest_ko, english=rest_en),
            OTHER_SOLID.giving(sum(counts("pyramid" if solid == "prism" else "prism", part))),
            OTHER_PART.giving(sum(counts(solid, "vertices" if part == "edges" else "edges"))),
        ],
        figure=Figure(draw, (f"{name}의 겨냥도", f"A {solid} whose base has {sides} sides")),
    )

"""Each key is worked out again from the English question and from measuring the drawing."""

import re
from collections import Counter
from fractions import Fraction
from itertools import combinations, count, pairwise
from math import atan2, degrees, dist, pi
from statistics import mean
from xml.etree import ElementTree

import pytest

from knowledge.items.mistakes import mistakes_of
from tests.knowledge.generators.reading import numbers_in, parts_of, points_of, sample_of, slugs_in, value_of

SLUGS = slugs_in("solids", "data", "relations")
EQUATION = re.compile(r"(\d[-+×÷/. \d]*) = (\d+(?:\.\d+)?)(?![\d/.]| [-+×÷])")


def first(condition):
    return next(filter(condition, count(1)))


def texts(item, role=None):
    parts = parts_of(item, role) if role else ElementTree.fromstring(item.figure_en).findall("{*}text")
    return [part.text for part in parts]


def labels(item, role=None):
    return numbers_in(" ".join(texts(item, role)))


def shapes(item, role):
    return [points_of(part) for part in parts_of(item, role)]


def size_of(points):
    return [max(axis) - min(axis) for axis in zip(*points, strict=True)]


def assert_to_scale(drawn, lengths):
    scale = max(drawn) / max(lengths)
    assert drawn == pytest.approx([scale * length for length in lengths], abs=0.5)


def named_in(item):
    return [index for index, name in enumerate(texts(item, "name")) if name in item.question_en]


def cuboid(item):
    a, b, c = labels(item)
    edges = shapes(item, "edge")
    assert len(edges) == 12
    assert sum("stroke-dasharray" in edge.attrib for edge in parts_of(item, "edge")) == 3
    sizes = list(map(size_of, edges))
    across, up = next(x for x, y in sizes if not y), next(y for x, y in sizes if not x)
    away = next(dist((0, 0), size) for size in sizes if all(size))
    assert_to_scale([across, away / 0.6, up], [a, b, c])
    return a, b, c


def polyhedron_parts(item, sides):
    edges = shapes(item, "edge")
    vertices = len({point for edge in edges for point in edge})
    assert vertices == (2 * sides if "prism" in item.question_en else sides + 1)
    return {"vertices": vertices, "edges": len(edges), "faces": 2 + len(edges) - vertices}[item.unit_en]


def cuboid_net(item):
    faces = shapes(item, "face")
    if not item.choices:
        a, b, c = labels(item)
        drawn = sorted(side for face in faces for side in size_of(face))
        assert_to_scale(drawn, sorted([a, b, c] * 4))
        return round(dist(*shapes(item, "asked")[0]) * max(a, b, c) / drawn[-1])
    side = size_of(faces[0])[0]
    cells = {
        letter: complex(*face[0]) / side for letter, face in zip(texts(item, "letter"), faces, strict=True)
    }

    def opposite(start):
        """A step, any number of steps to one side, and the first step again."""
        ways = [(step, step * turn, n) for step in (1, -1, 1j, -1j) for turn in (1j, -1j) for n in range(4)]
        paths = (
            [start + step + aside * k for k in range(n + 1)] + [start + 2 * step + aside * n]
            for step, aside, n in ways
        )
        (end,) = {path[-1] for path in paths if set(path) <= set(cells.values())}
        return next(letter for letter, cell in cells.items() if cell == end)

    pairs = {letter: opposite(cell) for letter, cell in cells.items()}
    assert set(pairs.values()) == set("ABCDEF")
    return item.choices_en.splitlines().index(f"Face {pairs[item.question_en[-2]]}") + 1


def block_building(item):
    if cubes := parts_of(item, "cube"):
        stacks = {points[0][0] for points in shapes(item, "cube")}
        assert len(stacks) == len(parts_of(item, "place"))
        return len(cubes)
    axis = "x" if "front" in item.question_en else "y"
    return len(
        {(part.get(axis), level) for part in parts_of(item, "height") for level in range(int(part.text))}
    )


def round_solid(item):
    question, lengths = item.question_en, labels(item)
    if "semicircle" in question:
        across, up = size_of(*shapes(item, "flat"))
        return round(lengths[0] * across / up)
    if "spun" in question:
        assert_to_scale(size_of(*shapes(item, "flat")), lengths[::-1])
        return 2 * lengths[1]
    spans = shapes(item, "span")
    assert_to_scale([dist(*span) for span in spans], lengths)
    wanted = [("slant" in question), True]
    return next(n for n, span in zip(lengths, spans, strict=True) if list(map(bool, size_of(span))) == wanted)


def cylinder_net(item, rough_pi):
    given, height = labels(item)
    across, up = size_of(*shapes(item, "side"))
    (drawn,) = {float(base.get("r")) for base in parts_of(item, "base")}
    assert across == pytest.approx(2 * pi * drawn, abs=1)
    radius = round(drawn * height / up)
    width = rough_pi * (radius + radius)
    assert given in (radius, width)
    return radius if "radius" in item.question_en else width


def pictograph(item):
    worth = dict(zip((key.get("r") for key in parts_of(item, "key")), labels(item, "worth"), strict=True))
    y = float(parts_of(item, "name")[named_in(item)[0]].get("y"))
    return sum(
        worth[each.get("r")] for each in parts_of(item, "picture") if abs(float(each.get("cy")) - y) < 15
    )


def reading_at(item, y):
    (low, high, _), marks = labels(item, "scale"), parts_of(item, "scale")
    return round(low + (high - low) * y / (float(marks[0].get("y")) - float(marks[1].get("y"))))


def bar_graph(item, pupils=None):
    if pupils:
        return first(lambda squares: squares * labels(item, "scale")[1] == 5 * pupils)
    return reading_at(item, size_of(shapes(item, "mark")[named_in(item)[0]])[1])


def line_graph(item):
    *earlier, last = (reading_at(item, shapes(item, "trend")[0][index][1]) for index in named_in(item))
    return last - sum(earlier)


def share_graph(item, total):
    shares, parts = labels(item, "share"), shapes(item, "part")
    if "pie" in item.question_en:
        drawn = [degrees(atan2(*part[-1]) - atan2(*part[1])) % 360 for part in parts]
    else:
        drawn = [size_of(part)[0] for part in parts]
    assert_to_scale(drawn, shares)
    assert sum(shares) == 100
    (asked,) = named_in(item)
    return total * shares[asked] / sum(shares)


def chance(item):
    are_white = [ball.get("fill") == "#ffffff" for ball in parts_of(item, "ball")]
    return Fraction(are_white.count("white" in item.question_en), len(are_white))


def next_value(values, steps):
    (step,) = {after - before for before, after in pairwise(values)}
    return values[-1] + steps * step


def percentage(item, part, total):
    assert_to_scale([size_of(*shapes(item, role))[0] for role in ("part", "whole")], [part, total])
    return first(lambda n: n * total == 100 * part)


def share(item, total, a, b):
    assert (len(parts_of(item, "first")), len(parts_of(item, "second"))) == (a, b)
    return first(lambda n: n * b == (total - n) * a)


# Each takes the item and the numbers in its English question.
ORACLES = {
    "cuboid-edges": lambda item: sum(cuboid(item) * 4),
    "cuboid-volume": lambda item: sum(
        a for a, b, c in [cuboid(item)] for _ in range(int(b)) for _ in range(int(c))
    ),
    "cuboid-surface-area": lambda item: sum(2 * a * b for a, b in combinations(cuboid(item), 2)),
    "prisms-and-pyramids": polyhedron_parts,
    "cuboid-nets": cuboid_net,
    "block-buildings": block_building,
    "round-solids": round_solid,
    "cylinder-nets": cylinder_net,
    "pictographs": pictograph,
    "bar-graphs": bar_graph,
    "line-graphs": line_graph,
    "pie-charts": share_graph,
    "averages": lambda item: mean(labels(item, "bottom")),
    "chance-as-number": chance,
    "number-patterns": lambda item: next_value(labels(item, "card"), 1),
    "correspondence": lambda item, asked: next_value(labels(item, "bottom"), asked - 4),
    "ratio-as-number": lambda item, a, b: a / b,
    "percentages": percentage,
    "discounts": lambda item, price, rate: price * (1 - rate / 100),
    "equal-ratios": lambda item, a, b, d: first(lambda c: a * d == b * c),
    "solve-proportions": lambda item, a, b, c: first(lambda d: a / b == c / d),
    "share-in-a-ratio": share,
}


@pytest.mark.parametrize("slug", SLUGS)
def test_the_key_is_what_the_question_and_its_figure_give(slug):
    for item in sample_of(slug):
        assert ORACLES[slug](item, *numbers_in(item.question_en)) == value_of(item.answer), item.question_en


@pytest.mark.parametrize("slug", SLUGS)
def test_hints_are_true_steps_and_neither_they_nor_the_replies_state_the_answer(slug):
    coincidences = 0
    for item in sample_of(slug):
        for left, right in EQUATION.findall(f"{item.hints}\n{item.hints_en}"):
            assert value_of(left) == value_of(right), item.hints
        replies = [text for each in mistakes_of(item) for text in (each.reply, each.reply_en)]
        said = " ".join([item.hints, item.hints_en, *replies])
        if item.choices:
            assert not re.search(
                rf"\b{item.choices_en.splitlines()[int(item.answer) - 1][-1]}\b", item.hints_en
            )
        elif value_of(item.answer) not in numbers_in(item.question_en):
            coincidences += value_of(item.answer) in numbers_in(said)
    # Now and then a step's own number, such as the scale of a graph, happens to equal the answer.
    assert coincidences <= 6


@pytest.mark.parametrize("slug", SLUGS)
def test_every_item_has_a_named_mistake_and_its_figure_fits_a_phone(slug):
    for item in sample_of(slug):
        assert 1 <= len(item.mistakes) <= 4
        for figure in map(ElementTree.fromstring, filter(None, [item.figure, item.figure_en])):
            assert int(figure.get("width")) <= 470
            assert int(figure.get("height")) <= 330


def seen_cubes(item):
    """A cube is hidden when other cubes' faces are drawn against its top, its front and its right."""
    tops = {tuple(top[0]) for top in shapes(item, "cube")}
    near, right, _, far = shapes(item, "cube")[0]
    side = right[0] - near[0]
    steps = [(0, side), (side, 0), (near[0] - far[0], near[1] - far[1])]
    covered = Counter(
        top for top in tops for x, y in steps for other in tops if dist((top[0] + x, top[1] + y), other) < 1
    )
    return sum(covered[top] < 3 for top in tops)


@pytest.mark.parametrize(
    ("slug", "key", "gives"),
    [
        ("cuboid-edges", "cuboid-only-seen-edges", lambda item: value_of(item.answer) - sum(labels(item))),
        ("cuboid-surface-area", "cuboid-only-three-faces", lambda item: value_of(item.answer) / 2),
        ("block-buildings", "blocks-only-seen-cubes", seen_cubes),
        ("block-buildings", "blocks-counted-every-cube", lambda item: sum(labels(item, "height"))),
        ("cylinder-nets", "cylinder-radius-times-pi", lambda item: labels(item)[0] * Fraction("3.14")),
        ("line-graphs", "graph-missed-wavy-line", lambda item: line_graph(item) - labels(item, "scale")[0]),
        ("averages", "mean-did-not-divide", lambda item: sum(labels(item, "bottom"))),
        ("ratio-as-number", "ratio-swapped-base", lambda item: 1 / value_of(item.answer)),
        (
            "discounts",
            "discount-gave-the-saving",
            lambda item: numbers_in(item.question)[0] - int(item.answer),
        ),
    ],
)
def test_a_mistake_has_the_value_that_making_it_gives(slug, key, gives):
    made = [(item, each) for item in sample_of(slug) for each in mistakes_of(item) if each.key == key]
    assert made
    for item, mistake in made:
        assert value_of(mistake.answer) == gives(item)

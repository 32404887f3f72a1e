"""Each key is worked out again by measuring the figure."""

import math
import re
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest

from knowledge.items.mistakes import mistakes_of
from tests.knowledge.generators.reading import numbers_in, parts_of, points_of, sample_of, slugs_in, value_of

SLUGS = slugs_in("geometry")


def drawn(item, role="shape"):
    """Points are complex numbers, so that turning is multiplying."""
    return [[complex(*point) for point in points_of(part)] for part in parts_of(item, role)]


def texts(item):
    return ElementTree.fromstring(item.figure_en).findall("{*}text")


def place(text):
    return complex(float(text.get("x")), 0.35 * float(text.get("font-size")) - float(text.get("y")))


def edges(shape):
    return list(pairwise([*shape, shape[0]]))


def sides(shape):
    return [end - start for start, end in edges(shape)]


def cross(a, b):
    return (a.conjugate() * b).imag


def heading(vector):
    return round(math.degrees(math.atan2(vector.imag, vector.real))) % 360


def angles(shape):
    return [heading(-before / after) for before, after in pairwise(sides([shape[-1], *shape, shape[0]])[:-1])]


def normalised(shape):
    middle = sum(shape) / len(shape)
    return {(round((point - middle).real, 2), round((point - middle).imag, 2)) for point in shape}


def axes(shape):
    return sum(normalised([p.conjugate() * 1j**n for p in shape]) == normalised(shape) for n in range(4))


def parallel_pairs(shape):
    return sum(cross(a, b) == 0 for a, b in combinations(sides(shape), 2))


def only(fits):
    [number] = [number for number, fit in enumerate(fits, 1) if fit]
    return number


def asked(item, table):
    return next(value for words, value in table.items() if words in item.question_en)


KINDS = {
    "right triangle": lambda shape: len(shape) == 3 and 90 in angles(shape),
    "rectangle": lambda shape: angles(shape) == [90] * 4,
    "square": lambda shape: KINDS["rectangle"](shape) and KINDS["rhombus"](shape),
    "rhombus": lambda shape: len({round(abs(side), 3) for side in sides(shape)}) == 1,
    "parallelogram": lambda shape: parallel_pairs(shape) == 2,
    "trapezoid": lambda shape: parallel_pairs(shape) >= 1,
    "line symmetry": axes,
    "point symmetry": lambda shape: normalised(shape) == normalised([-point for point in shape]),
}
MOVES = {
    "slid": lambda p: p,
    "flipped to the right": lambda p: -p.conjugate(),
    "flipped downwards": lambda p: p.conjugate(),
    "90° clockwise": lambda p: p * -1j,
    "90° anticlockwise": lambda p: p * 1j,
    "180°": lambda p: -p,
}


def chosen_shape(item):
    return only(map(asked(item, KINDS), drawn(item)))


def chosen_move(item):
    start, *options = drawn(item)
    return only(normalised(each) == normalised(list(map(asked(item, MOVES), start))) for each in options)


def chosen_lines(item):
    ways = [end - start for start, end in drawn(item, "line")]
    turn = asked(item, {"parallel": 1, "perpendicular": 1j})
    return only(cross(a * turn, b) == 0 for a, b in zip(ways[::2], ways[1::2], strict=True))


def named_line(item):
    [(start, end)] = drawn(item, "line")
    first, second = (float(dot.get("cx")) for dot in parts_of(item, "point"))
    a, b = (text.text for text in texts(item))
    names = [[f"segment {a}{b}", f"ray {a}{b}"], [f"ray {b}{a}", f"line {a}{b}"]]
    return item.choices_en.splitlines().index(names[start.real < first][end.real > second]) + 1


def marked_angles(item):
    """Every label is true of its corner. Returns the angle marked with a box, or else the largest."""
    [shape] = drawn(item)
    found = {}
    for text in texts(item):
        # A label belongs to the nearest corner whose angle it halves.
        _, size = min(
            (abs(place(text) - corner), size)
            for corner, side, size in zip(shape, sides(shape), angles(shape), strict=True)
            if abs(heading((place(text) - corner) / side) - size / 2) < 2
        )
        assert text.text in ("□", f"{size}°")
        found[text.text] = size
    return found.get("□") or max(found.values())


def kind_of(angle):
    return 1 + (angle >= 90) + (angle > 90)


def protractor(item):
    flat, other = (heading(end) for _, end in drawn(item, "arm"))
    for role, zero in ("inner", 0), ("outer", 180):
        assert all(abs(heading(place(text)) - zero) == int(text.text) for text in parts_of(item, role))
    return abs(other - flat)


def opened_angle(item):
    [(start, _, end)] = drawn(item, "angle")
    assert [heading(end / start)] == numbers_in(item.question_en)
    return kind_of(heading(end / start))


def joined_angles(item):
    _, middle, last = (heading(end) for _, end in drawn(item, "arm"))
    sizes = dict(zip((text.text for text in texts(item)), (middle, last - middle, last), strict=True))
    assert all(label in ("□", f"{size}°") for label, size in sizes.items())
    assert sizes["□"] == value_of(item.question.split("는")[0].replace("°", ""))
    return sizes["□"]


def labelled_line(item, text):
    shape = drawn(item)[0]
    if text.get("text-anchor") == "start":
        return drawn(item, "height")[0]
    if item.generator == "rhombus-area":
        return shape[1::2] if place(text).imag < 0 else shape[::2]
    return min(edges(shape), key=lambda line: abs(sum(line) / 2 - place(text)))


def scale_of(item):
    """Pixels to the centimetre, on which every labelled length must agree."""
    labels = [text for text in texts(item) if text.text.endswith("cm")]
    scales = [abs(sides(labelled_line(item, text))[0]) / int(text.text[:-3]) for text in labels]
    assert scales == pytest.approx([scales[0]] * len(scales), rel=0.005)
    return scales[0]


def perimeter(item):
    return sum(map(abs, sides(drawn(item)[0]))) / scale_of(item)


def area(item):
    return sum(cross(*edge) for edge in edges(drawn(item)[0])) / 2 / scale_of(item) ** 2


def matching_side(item):
    first, second = drawn(item)
    assert list(map(abs, sides(first))) == pytest.approx(list(map(abs, sides(second))), abs=0.2)
    names = {
        text.text: min(first + second, key=lambda p: abs(p - place(text))) for text in parts_of(item, "name")
    }
    start, end = re.search("is ([A-F]{2})", item.question_en)[1]
    return abs(names[start] - names[end]) / scale_of(item)


def radius(item):
    [(start, end)], [circle], [label] = drawn(item, "length"), parts_of(item, "circle"), texts(item)
    return int(label.text[:-3]) * float(circle.get("r")) / abs(end - start)


def compass_opening(item):
    marks = {place(text).real: int(text.text) for text in parts_of(item, "mark")}
    [(needle, pencil)] = drawn(item, "opening")
    return marks[pencil.real] - marks[needle.real]


RADII = {"radius": 1, "diameter": 2}
ORACLES = {
    "segments-rays-and-lines": named_line,
    "perpendicular-and-parallel": chosen_lines,
    "right-angles": lambda item: angles(drawn(item)[0]).count(90),
    "read-a-protractor": protractor,
    "kinds-of-angle": opened_angle,
    "add-angles": joined_angles,
    "triangle-angles": marked_angles,
    "quadrilateral-angles": marked_angles,
    "isosceles-triangles": marked_angles,
    "parallelogram-angles": marked_angles,
    "kinds-of-triangle": lambda item: kind_of(marked_angles(item)),
    "right-angled-shapes": chosen_shape,
    "kinds-of-quadrilateral": lambda item: sum(map(asked(item, KINDS), drawn(item))),
    "regular-polygons": perimeter,
    "radius-and-diameter": lambda item: radius(item) * asked(item, RADII),
    "draw-circles": lambda item: compass_opening(item) * asked(item, RADII),
    "circumference": lambda item: 6.28 * radius(item),
    "circle-area": lambda item: 3.14 * radius(item) ** 2,
    "rectangle-perimeter": perimeter,
    **{f"{shape}-area": area for shape in ("rectangle", "parallelogram", "triangle", "rhombus", "trapezoid")},
    "move-shapes": chosen_move,
    "congruent-shapes": matching_side,
    "symmetry": lambda item: chosen_shape(item) if item.choices else axes(drawn(item)[0]),
}


@pytest.mark.parametrize("slug", SLUGS)
def test_the_key_is_what_the_figure_measures(slug):
    for item in sample_of(slug):
        assert ORACLES[slug](item) == pytest.approx(float(item.answer), rel=0.003), item.figure_en


@pytest.mark.parametrize("slug", SLUGS)
def test_hints_are_true_steps_and_neither_they_nor_replies_give_the_answer(slug):
    for item in sample_of(slug):
        assert 2 <= len(item.hints.splitlines()) <= 4
        assert 1 <= len(item.mistakes) <= 4
        hints = item.hints_en.replace("°", "")
        for work, result in re.findall(r"(\d+(?: [-+×÷] \d+)+) = (\d+)", hints):
            assert value_of(work) == int(result)
        if last := re.search(r"Work out (.*)\.$", hints):
            assert value_of(last[1]) == value_of(item.answer)
        said = " ".join([hints, *(mistake.reply_en for mistake in mistakes_of(item))])
        assert not re.search(rf"[①-⑥]|= {re.escape(item.answer)}\b", said)
        assert item.solution_en.splitlines()[-1] not in said


def box_of(text):
    size, middle = float(text.get("font-size")), place(text)
    half = complex(size * len(text.text) * (0.28 if len(text.text) > 1 else 0.45), size * 0.4)
    return middle + half.real * (text.get("text-anchor") == "start"), half


def crosses(start, end, middle, half):
    gap, way = (start + end) / 2 - middle, (end - start) / 2
    return (
        abs(gap.real) < half.real + abs(way.real)
        and abs(gap.imag) < half.imag + abs(way.imag)
        and abs(cross(way, gap)) < half.real * abs(way.imag) + half.imag * abs(way.real)
    )


@pytest.mark.parametrize("slug", SLUGS)
def test_a_figure_fits_and_its_labels_are_clear(slug):
    # The protractor's many labels never move.
    for item in sample_of(slug)[: 4 if slug == "read-a-protractor" else 30]:
        figure = ElementTree.fromstring(item.figure_en)
        assert int(figure.get("width")) <= 470
        assert int(figure.get("height")) <= 305
        boxes = [box_of(text) for text in texts(item)]
        for (a, half_a), (b, half_b) in combinations(boxes, 2):
            assert abs((a - b).real) > (half_a + half_b).real or abs((a - b).imag) > (half_a + half_b).imag
        for part in figure.findall("*[@points]"):
            points = [complex(*point) for point in points_of(part)]
            lines = edges(points) if part.tag.endswith("polygon") else pairwise(points)
            assert not any(crosses(*line, *box) for line in lines for box in boxes), item.figure_en


@pytest.mark.parametrize(
    ("slug", "key", "from_answer"),
    [
        ("trapezoid-area", "area-not-halved", lambda answer: 2 * answer),
        ("parallelogram-area", "area-halved-parallelogram", lambda answer: answer / 2),
        ("rectangle-perimeter", "perimeter-two-sides-only", lambda answer: answer / 2),
        ("read-a-protractor", "angle-read-other-scale", lambda answer: 180 - answer),
        ("triangle-angles", "polygon-wrong-angle-total", lambda answer: 180 + answer),
        ("circumference", "circle-point-left-out", lambda answer: 100 * answer),
    ],
)
def test_a_mistake_gives_what_its_name_says(slug, key, from_answer):
    for item in sample_of(slug):
        given = {mistake.key: mistake.answer for mistake in mistakes_of(item)}
        assert value_of(given[key]) == from_answer(value_of(item.answer))

"""Keys, figures, hints and mistakes, each worked out again from what the pupil sees."""

import re
from fractions import Fraction
from itertools import count, groupby
from xml.etree import ElementTree

import pytest

from knowledge.generators.drawing import SHADE
from knowledge.items.grading import grade
from knowledge.items.mistakes import mistake_named, mistakes_of
from tests.knowledge.generators.reading import (
    EXPRESSION,
    numbers_in,
    parts_of,
    points_of,
    sample_of,
    slugs_in,
    value_of,
)

SLUGS = slugs_in("fractions", "decimals")
NUMBER = r"(?:\d+ )?\d+/\d+|\d+(?:\.\d+)?"


def first(condition):
    return next(filter(condition, count(1)))


def area(part):
    corners = points_of(part)
    edges = zip(corners, [*corners[1:], corners[0]], strict=True)
    return abs(sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in edges)) / 2


def wholes_in(item):
    """Each bar or circle as (shaded, parts), once its parts and the wholes are seen to be equal."""
    shapes = ElementTree.fromstring(item.figure).findall("{*}polygon")
    wholes = [list(parts) for _, parts in groupby(shapes, lambda part: part.get("data-role"))]
    size = sum(map(area, wholes[0]))
    for parts in wholes:
        assert [area(part) for part in parts] == pytest.approx([size / len(parts)] * len(parts), rel=0.03)
    return [(sum(part.get("fill") == SHADE for part in parts), len(parts)) for parts in wholes]


def read_arrow(item):
    low, high = (Fraction(end.text) for end in parts_of(item, "end"))
    ticks = [points_of(tick)[0][0] for tick in parts_of(item, "tick")]
    return low + (high - low) * ticks.index(points_of(parts_of(item, "arrow")[0])[0][0]) / (len(ticks) - 1)


def operands(item):
    return re.findall(NUMBER, item.question_en.splitlines()[-1])


# Each takes the item and the numbers in its English question.
ORACLES = {
    "parts-of-a-whole": lambda item: Fraction(*wholes_in(item)[0]),
    "fraction-of-a-set": lambda item, top, bottom, total: top / bottom * total,
    "count-factors": lambda item, n: sum(int(n) % d == 0 for d in range(1, 200)),
    "find-multiples": lambda item, step, floor: first(lambda n: n > floor and n % step == 0),
    "greatest-common-factor": lambda item, a, b: max(n for n in range(1, 100) if a % n == b % n == 0),
    "least-common-multiple": lambda item, a, b: first(lambda n: n % a == n % b == 0),
    "common-denominators": lambda item, a, b, c, d: first(lambda n: n * a % b == n * c % d == 0),
    "equivalent-fractions": lambda item, top, bottom, larger: top / bottom * larger,
    "tenths": lambda item, lots, step: lots * step,
    "hundredths-and-thousandths": lambda item, *given: given[0] * given[1] if given else read_arrow(item),
    "round-quotients": lambda item, a, b: round(a / b, 1),
}


def key_of(item):
    last_line = item.question_en.splitlines()[-1]
    if item.generator in ORACLES:
        return ORACLES[item.generator](item, *numbers_in(item.question_en))
    if item.choices:
        left, right = map(value_of, last_line.split("○"))
        return [left > right, left == right, left < right].index(True) + 1
    return value_of(re.match(rf"(?:Write )?({EXPRESSION})", last_line)[1])


@pytest.mark.parametrize("slug", SLUGS)
def test_the_key_follows_from_the_question(slug):
    for item in sample_of(slug):
        assert key_of(item) == value_of(item.answer), item.question_en
        assert sorted(numbers_in(item.question)) == sorted(numbers_in(item.question_en))
        assert not item.column or item.column in item.question


@pytest.mark.parametrize("slug", SLUGS)
def test_hints_are_true_steps_and_nothing_states_the_answer(slug):
    mentions = 0
    for item in sample_of(slug):
        assert 2 <= len(item.hints.splitlines()) <= 4
        told = "\n".join([item.hints_en, *(each.reply_en for each in mistakes_of(item))])
        for left, right in re.findall(rf"((?:{NUMBER})(?: × \d+)?) = ({NUMBER})(?![\d.]*…)", told):
            assert value_of(left) == value_of(right), told
        if item.choices:
            assert not re.search("[<>]", told)
        else:
            given = {*operands(item), *re.findall(r"\d+", item.question_en)}
            mentions += item.answer in set(re.findall(NUMBER, told)) - given
    # A step's number is sometimes the key by chance, as the 1/7 is in 3/7 - 2/7.
    assert mentions <= 15


@pytest.mark.parametrize(
    "slug",
    [
        "add-unlike-fractions",
        "subtract-unlike-fractions",
        "divide-fractions",
        "divide-mixed-numbers",
        "divide-decimals",
    ],
)
def test_the_sum_that_the_hints_lead_to_has_the_same_answer(slug):
    for item in sample_of(slug):
        restated = re.search(rf"(?:it is|[Ww]ork out) ({EXPRESSION})\.$", item.hints_en, re.MULTILINE)[1]
        assert value_of(restated) == value_of(item.answer)


@pytest.mark.parametrize("slug", SLUGS)
def test_nearly_every_item_knows_a_few_mistakes(slug):
    counts = [len(item.mistakes) for item in sample_of(slug)]
    assert counts.count(0) <= 3
    assert max(counts) <= 4
    assert counts == [len({each.key for each in mistakes_of(item)}) for item in sample_of(slug)]


@pytest.mark.parametrize(
    ("slug", "key", "rule"),
    [
        ("add-unlike-fractions", "fraction-added-denominators", lambda a, b, c, d: (a + c) / (b + d)),
        ("add-like-fractions", "fraction-added-denominators", lambda a, b, c, d: (a + c) / (b + d)),
        ("divide-fractions", "fraction-divisor-not-inverted", lambda a, b, c, d: a * c / (b * d)),
        (
            "multiply-mixed-numbers",
            "fraction-multiplied-parts-separately",
            lambda m, a, b, n, c, d: m * n + a * c / (b * d),
        ),
        ("multiply-decimals", "decimal-product-point-brought-down", lambda a, b: 10 * a * b),
        ("scale-decimals", "decimal-point-moved-wrong-way", lambda a, b: a / b),
    ],
)
def test_every_item_has_its_classic_mistake(slug, key, rule):
    for item in sample_of(slug):
        assert value_of(mistake_named(item, key).answer) == rule(*numbers_in(item.question_en))


@pytest.mark.parametrize("slug", ["simplify-fractions", "mixed-and-improper", "fractions-and-decimals"])
def test_copying_the_question_is_not_right(slug):
    for item in sample_of(slug):
        assert not grade(item, operands(item)[0])


@pytest.mark.parametrize(
    "slug", [f"{verb}-{kind}-fractions" for verb in ("add", "subtract") for kind in ("like", "unlike")]
)
def test_a_sums_bars_show_and_name_its_two_numbers(slug):
    for item in sample_of(slug):
        assert [Fraction(*bar) for bar in wholes_in(item)] == list(map(value_of, operands(item)))
        assert [label.text for label in parts_of(item, "label")] == re.findall(r"\d+", item.question_en)


@pytest.mark.parametrize("slug", ["compare-unit-fractions", "compare-like-fractions"])
def test_a_comparisons_bars_are_cut_but_left_unshaded(slug):
    for item in sample_of(slug):
        assert wholes_in(item) == [(0, bottom) for bottom in numbers_in(item.question_en)[1::2]]


def test_equal_fractions_shade_only_the_given_one():
    for item in sample_of("equivalent-fractions"):
        top, bottom, larger = numbers_in(item.question_en)
        assert wholes_in(item) == [(top, bottom), (0, larger)]


@pytest.mark.parametrize("slug", ["mixed-and-improper", "multiply-fraction-by-whole"])
def test_the_shading_adds_up_to_the_key(slug):
    for item in sample_of(slug):
        assert sum(Fraction(*whole) for whole in wholes_in(item)) == value_of(item.answer)


def test_a_set_has_as_many_counters_as_the_question_says():
    for item in sample_of("fraction-of-a-set"):
        assert len(parts_of(item, "counter")) == numbers_in(item.question_en)[-1]


def test_the_area_model_is_to_scale():
    for item in sample_of("multiply-fractions"):
        side, corner = (points_of(parts_of(item, role)[0])[2] for role in ("whole", "product"))
        assert [x / side[0] for x in corner] == pytest.approx(
            [float(value_of(each)) for each in operands(item)], abs=0.001
        )
        ticks = [len(parts_of(item, role)) - 1 for role in ("tick-across", "tick-up")]
        assert ticks == numbers_in(item.question_en)[1::2]


def test_tenths_and_hundredths_are_shaded_to_scale():
    for item in sample_of("tenths"):
        assert sum(cell.get("fill") == SHADE for cell in parts_of(item, "cell")) == 10 * value_of(item.answer)
    for item in sample_of("hundredths-and-thousandths"):
        if "lots of" in item.question_en:
            shaded = sum(map(area, parts_of(item, "column"))) / area(parts_of(item, "whole")[0])
            assert shaded == pytest.approx(float(item.answer))


def test_figures_fit_a_phone():
    for figure in {item.figure for slug in SLUGS for item in sample_of(slug)} - {""}:
        frame = ElementTree.fromstring(figure)
        assert int(frame.get("width")) <= 460
        assert int(frame.get("height")) <= 300

"""Keys are worked out again from the words and the figure, mostly by search or with Decimal."""

import math
import re
from collections import Counter
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from itertools import count

import pytest

from knowledge.generators.drawing import INK, bearing
from knowledge.generators.measures import converting, instruments
from knowledge.generators.measures.units import MASS, TIME
from knowledge.generators.whole_numbers import dividing, multiplying
from knowledge.items.mistakes import mistakes_of
from tests.knowledge.generators.reading import (
    amount_of,
    numbers_in,
    parts_of,
    points_of,
    sample_of,
    slugs_in,
    value_of,
)

SLUGS = slugs_in("whole_numbers", "measures")
EQUATION = re.compile(r"(?<![-+×÷] )\b(\d+(?: [-+×÷] \d+)+) = (\d+(?: [-+×÷] \d+)*)")
CONVERSION = re.compile(r"(\d+ [a-zL²³]+) = (\d+ [a-zL²³]+)")


def rounded(number, size, how=ROUND_HALF_UP):
    return int((Decimal(int(number)) / int(size)).quantize(1, how)) * size


def span(part, axis=0):
    along = [point[axis] for point in points_of(part)]
    return max(along) - min(along)


def labels_of(item):
    return {float(label.get("x")): int(label.text) for label in parts_of(item, "label")}


def in_range(item, *bounds):
    if bounds:
        closed = "at least" in item.question_en, "at most" in item.question_en
        assert set(bounds) < set(labels_of(item).values())
    else:
        bounds = [labels_of(item)[float(end.get("cx"))] for end in parts_of(item, "end")]
        closed = [end.get("fill") == INK for end in parts_of(item, "end")]
    low, high = bounds
    return sum(low < n < high or (n, True) in zip(bounds, closed, strict=True) for n in range(100))


def estimate(item, a, b, *_):
    sign = item.question_en.split()[-2]
    return value_of(
        f"{rounded(a, 100)} {sign} {rounded(b, 10 if 'nearest ten' in item.question_en else 100)}"
    )


def remainder_or_quotient(item, a, b):
    return divmod(a, b)["remainder" in item.question_en]


# Each takes the item and the numbers in its English question.
ORACLES = {
    "share-equally": lambda item, people, total: next(n for n in count() if n * people == total),
    "divide-with-remainder": remainder_or_quotient,
    "divide-by-2-digits": remainder_or_quotient,
    "five-digit-numbers": lambda item, *_: value_of(item.question_en.splitlines()[1].replace(",", " +")),
    "place-value": lambda item, digit, number: number - int(str(number).replace(str(digit), "0")),
    "number-ranges": in_range,
    "round-up-or-down": lambda item, n, size: rounded(
        n, size, ROUND_CEILING if " up " in item.question_en else ROUND_FLOOR
    ),
    "round-to-nearest": lambda item, n, size: rounded(n, size),
    "estimate-calculations": estimate,
}


def is_right(item):
    last_line = item.question_en.splitlines()[-1]
    if item.generator in ORACLES:
        return ORACLES[item.generator](item, *numbers_in(item.question_en)) == int(item.answer)
    if "□" in last_line:
        left, right = map(amount_of, last_line.replace("□", item.answer).split(" = "))
        return left == right
    if "○" in last_line:
        left, right = map(value_of, last_line.split("○"))
        return {">": left > right, "=": left == right, "<": left < right}[item.local_answer]
    return value_of(last_line) == int(item.answer)


@pytest.mark.parametrize("slug", SLUGS)
def test_the_key_is_right_and_the_steps_are_true(slug):
    for item in sample_of(slug):
        assert is_right(item), item.question_en
        assert item.column in item.question
        assert 1 <= len(item.mistakes) <= 4
        assert 2 <= len(item.hints.splitlines()) <= 4
        if "round" not in slug:
            assert sorted(numbers_in(item.question)) == sorted(numbers_in(item.question_en))
        replies = [each.reply + each.reply_en for each in mistakes_of(item)]
        text = "\n".join([item.hints, item.hints_en, item.solution, item.solution_en, *replies])
        for left, right in EQUATION.findall(text):
            assert value_of(left) == value_of(right), text
        for left, right in CONVERSION.findall(re.sub(r"\d+ \S+ \d+ \S+ = \d+ \S+ \d+", "", text)):
            assert amount_of(left) == amount_of(right), text
        for stage in re.findall(r"(?:Now|so) work out (\d.*)\.", item.hints_en):
            assert value_of(stage) == int(item.answer)


@pytest.mark.parametrize("slug", SLUGS)
def test_no_hint_or_reply_states_the_answer(slug):
    for item in sample_of(slug):
        told = "\n".join(
            [item.hints, item.hints_en, *(each.reply + each.reply_en for each in mistakes_of(item))]
        )
        # 72 ÷ 6 is split into 60 + 12, and that 12 is not yet the answer.
        told = re.sub(r"\d+ ÷|(?:쉽게|into) [\d +]+", "", told)
        if item.choices:
            assert not re.search("[<>]", told)
        # A small answer, or one that the question holds too, can turn up by chance as another number.
        elif int(item.answer) > 10 and int(item.answer) not in numbers_in(item.question):
            assert int(item.answer) not in numbers_in(told), told


@pytest.mark.parametrize(("slug", "rows"), [("add-without-carrying", 2), ("subtract-without-borrowing", 1)])
def test_blocks_make_the_numbers(slug, rows):
    for item in sample_of(slug):
        drawn = Counter()
        for block in parts_of(item, "block"):
            drawn[points_of(block)[0][1] < -70] += span(block) * span(block, 1) / 25
        assert list(drawn.values()) == numbers_in(item.question)[:rows]


def test_counters_and_groups_match_the_question():
    for item in sample_of("times-tables"):
        rows = Counter(counter.get("cy") for counter in parts_of(item, "counter"))
        each, times = numbers_in(item.question)
        assert list(rows.values()) == [each] * int(times)
    for item in sample_of("share-equally"):
        assert [len(parts_of(item, role)) for role in ("counter", "plate")] == numbers_in(item.question)
    for item in sample_of("multiply-tens"):
        assert len(parts_of(item, "group")) == numbers_in(item.question)[1]
        assert len(parts_of(item, "block")) * 10 == int(item.answer)


@pytest.mark.parametrize("slug", ["round-up-or-down", "round-to-nearest"])
def test_a_number_is_marked_to_scale_between_blank_multiples(slug):
    for item in sample_of(slug):
        number, size = numbers_in(item.question_en)
        start, *_, end, tip = (
            points_of(part)[0][0] for role in ("tick", "pointer") for part in parts_of(item, role)
        )
        assert (tip - start) / (end - start) == pytest.approx(number % size / size, abs=0.001)
        assert [label.text for label in parts_of(item, "label")] == ["□", "□"]


def along_scale(item):
    x, label = max(labels_of(item).items())
    return span(parts_of(item, "amount")[0]) / x * label


def turns(item):
    return [(90 - bearing(*points_of(needle))) % 360 / 360 or 1 for needle in parts_of(item, "needle")]


def jugfuls(item):
    brim = max(points_of(tick)[0][1] for tick in parts_of(item, "tick"))
    return sum(span(water, 1) for water in parts_of(item, "amount")) / brim


READINGS = {
    "millimetres": lambda item: along_scale(item) * 10,
    "kilometres": lambda item: along_scale(item) * 1000,
    "minutes-and-seconds": lambda item: sum(turns(item)) * 60,
    "litres": lambda item: jugfuls(item) * 1000,
    "kilograms": lambda item: sum(turns(item)) * 5000,
}


@pytest.mark.parametrize("slug", READINGS)
def test_an_instrument_shows_the_amount(slug):
    for item in sample_of(slug):
        assert READINGS[slug](item) == pytest.approx(int(item.answer), rel=0.002)


@pytest.mark.parametrize("slug", ["area-units", "volume-units"])
def test_the_unit_shape_is_square_and_of_a_unit_in_the_question(slug):
    for item in sample_of(slug):
        (face,) = parts_of(item, "face")
        assert math.isclose(span(face), span(face, 1))
        assert re.search(r">1( \w+[²³])<", item.figure_en)[1] in item.question_en


def test_the_commonest_slips_in_columns():
    for item in sample_of("subtract-with-borrowing"):
        a, b = item.column.split(" - ")
        flipped = "".join(str(abs(int(x) - int(y))) for x, y in zip(a, b, strict=True))
        assert int(flipped) in [int(item.answer), *(int(each.answer) for each in mistakes_of(item))]
    for item in sample_of("add-with-carrying"):
        assert int(item.answer) - int(mistakes_of(item)[0].answer) in (10, 110)


@pytest.mark.parametrize(
    ("problem", "key", "given"),
    [
        (multiplying._by_one_digit(47, 6), "multiplication-forgot-carry", 242),
        (multiplying._by_one_digit(47, 6), "multiplication-products-side-by-side", 2442),
        (multiplying._by_one_digit(47, 6), "multiplication-added-carry-first", 482),
        (multiplying._by_two_digits(23, 45), "multiplication-unshifted-row", 207),
        (multiplying._by_two_digits(23, 45), "multiplication-like-places-only", 815),
        (dividing._long_division(3, 24), "division-dropped-leftovers", 20),
        (dividing._long_division(4, 203), "division-dropped-zero", 23),
        (converting._convert(MASS, 2050, instruments.jugs, "{}"), "units-joined-numbers", 250),
        (converting._convert(TIME, 135, instruments.clocks, "{}"), "time-minute-as-hundred", 215),
    ],
)
def test_a_mistake_gives_what_a_child_would_write(problem, key, given):
    assert {mistake.key: answer for mistake, answer in problem.mistakes}[key] == given

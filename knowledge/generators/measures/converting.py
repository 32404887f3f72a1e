"""Writing an amount in another unit."""

from collections.abc import Callable
from functools import partial
from random import Random

from knowledge.generators.base import Figure, Mistake, Problem, Words, generator
from knowledge.generators.drawing import Canvas
from knowledge.generators.measures import instruments
from knowledge.generators.measures.units import CAPACITY, MASS, TIME, Units, ask_in, lines, phrase, written

WRONG_SIZE = Mistake(
    "units-wrong-size",
    ("단위 사이의 관계를 잘못 앎", "Used the wrong number of small units in a large one"),
    ("두 단위의 관계를 다시 떠올려 보세요. {rule}입니다.", "Check how the two units are related: {rule}."),
)
JOINED_NUMBERS = Mistake(
    "units-joined-numbers",
    ("자리를 맞추지 않고 두 수를 이어 씀", "Wrote the two numbers side by side"),
    (
        "두 수를 그대로 이어 쓰면 자리가 달라져요. {whole}부터 작은 단위로 바꾼 다음 더해 보세요.",
        "Writing them side by side puts digits in the wrong places. Convert {whole} first, and then add.",
    ),
)
ADDED_NUMBERS = Mistake(
    "units-added-unlike",
    ("단위가 다른 수를 그대로 더함", "Added numbers in different units"),
    (
        "단위가 다르면 그대로 더할 수 없어요. 먼저 단위를 같게 만들어 보세요.",
        "Different units cannot be added as they are. Make them the same first.",
    ),
)
DROPPED_REST = Mistake(
    "units-dropped-rest",
    ("큰 단위만 바꾸고 작은 단위를 더하지 않음", "Converted the large unit and left out the rest"),
    (
        "큰 단위는 잘 바꾸었어요. 남아 있는 {rest}도 더해 보세요.",
        "You converted the large unit well. Now add the other {rest}.",
    ),
)
HUNDRED_SECONDS = Mistake(
    "time-minute-as-hundred",
    ("1분을 100초로 계산함", "Took a minute as 100 seconds"),
    (
        "1분은 100초가 아니에요. 초바늘이 한 바퀴 도는 데 몇 초가 걸리는지 떠올려 보세요.",
        "A minute is not 100 seconds. How long does the second hand take to go round?",
    ),
)
LENGTH_FACTOR = Mistake(
    "units-length-factor",
    ("넓이나 부피의 단위를 길이의 단위처럼 바꿈", "Converted area or volume as if it were length"),
    (
        "{side}배는 길이 사이의 관계예요. 그림에서 {product}을(를) 생각해 보세요.",
        "{side} relates the lengths. For the shape in the picture, think of {product}.",
    ),
)
AREA_FACTOR = Mistake(
    "units-area-factor",
    ("부피의 단위를 넓이의 단위처럼 바꿈", "Converted volume as if it were area"),
    (
        "가로와 세로만 곱했네요. 부피는 높이까지 곱해야 해요.",
        "That allows for length and width. Volume has height too.",
    ),
)
MISCOUNTED_ZEROS = Mistake(
    "units-miscounted-zeros",
    ("단위를 바꿀 때 0의 개수를 틀림", "Miscounted the zeros when converting"),
    ("{product}에는 0이 몇 개 있는지 다시 세어 보세요.", "Count the zeros in {product} again."),
)


def _convert(units: Units, total: int, draw: Callable[[Canvas, int], None], shown: Words) -> Problem:
    """`shown` describes the figure, with {} for the amount."""
    count, rest = divmod(total, units.size)
    whole, extra, given = written(count, units.large), written(rest, units.small), units.amount(total)
    converted = phrase("{} = {}", whole, written(total - rest, units.small))
    hints = [
        phrase(("먼저 {}만 {} 단위로 바꾸어요.", "First convert just the {} to {}."), whole, units.small),
        *[phrase(("{}입니다.", "{}."), units.rule)] * (count > 1),
        phrase(("{}입니다. 여기에 {}만큼 더해요.", "{}. Now add the other {}."), converted, extra),
    ]
    if units == TIME:
        mistakes = [HUNDRED_SECONDS.giving(count * 100 + rest)]
    else:
        mistakes = [WRONG_SIZE.giving(count * 100 + rest, rule=units.rule[1])]
        if rest < 100:
            mistakes.insert(0, JOINED_NUMBERS.giving(int(f"{count}{rest}"), whole=whole[1]))
    mistakes += [ADDED_NUMBERS.giving(count + rest), DROPPED_REST.giving(total - rest, rest=rest)]
    solution = lines(*hints, f"{total - rest} + {rest} = {total}")
    return ask_in(units.small, given, total, solution).plus(
        hints=hints,
        mistakes=mistakes,
        figure=Figure(lambda canvas: draw(canvas, total), phrase(shown, given)),
    )


def _thousands(rng: Random, most: int) -> int:
    """Often with no hundreds, as in 2 kg 50 g, which is where pupils slip."""
    rest = rng.randrange(10, 100, 10) if rng.randrange(3) == 0 else rng.randrange(100, 1000, 50)
    return rng.randint(1, most) * 1000 + rest


def _rescale(rng: Random, large: str, side: int, small: str, dimensions: int) -> Problem:
    """`side` of the length `small` make one `large`."""
    power, size, count = "²³"[dimensions - 2], side**dimensions, rng.randint(2, 60)
    product = " × ".join([str(side)] * dimensions)
    if dimensions == 2:
        draw, shape = (
            instruments.unit_square,
            (f"한 변의 길이가 1 {large}인 정사각형", f"a square of side 1 {large}"),
        )
    else:
        draw, shape = (
            instruments.unit_cube,
            (f"한 모서리의 길이가 1 {large}인 정육면체", f"a cube of edge 1 {large}"),
        )
    slips = [
        (LENGTH_FACTOR, side),
        *[(AREA_FACTOR, side**2)] * (dimensions == 3),
        (MISCOUNTED_ZEROS, size // 10),
    ]
    if rng.randrange(2):
        given, unit, answer, work = f"{count} {large}{power}", small, count * size, f"{count} × {size}"
        wrong = [count * factor for _, factor in slips]
    else:
        given, unit, answer, work = f"{count * size} {small}{power}", large, count, f"{count * size} ÷ {size}"
        wrong = [count * size // factor for _, factor in slips]
    rule = f"1 {large}{power} = {size} {small}{power}"
    hints = [
        phrase(
            (
                "{}을 떠올려요. {}입니다." if dimensions == 2 else "{}를 떠올려요. {}입니다.",
                "Think of {}. {}.",
            ),
            shape,
            f"1 {large} = {side} {small}",
        ),
        (f"{product} = {size}이므로 {rule}입니다.", f"{product} = {size}, so {rule}."),
        (f"{work}을(를) 계산해요.", f"Work out {work}."),
    ]
    mistakes = [
        slip.giving(each, side=side, product=product) for (slip, _), each in zip(slips, wrong, strict=True)
    ]
    solution = lines(*hints[:2], f"{work} = {answer}")
    return ask_in(unit + power, given, answer, solution).plus(
        hints=hints, mistakes=mistakes, figure=Figure(partial(draw, unit=large), shape)
    )


@generator
def millimetres(rng: Random) -> Problem:
    total = rng.randint(1, 9) * 10 + rng.randint(1, 9)
    shown = "자 위에 놓인 {} 길이의 색 테이프", "A strip {} long, on a ruler"
    return _convert(Units("cm", 10, "mm"), total, instruments.ruler, shown)


@generator
def kilometres(rng: Random) -> Problem:
    shown = "수직선 위에 나타낸 {} 길이의 길", "A road {} long, on a number line"
    return _convert(Units("km", 1000, "m"), _thousands(rng, 9), instruments.road, shown)


@generator
def minutes_and_seconds(rng: Random) -> Problem:
    total = rng.randint(1, 5) * 60 + rng.randint(1, 59)
    shown = "초바늘이 {} 동안 돈 만큼 색칠한 시계들", "Clocks shaded as far as the second hand turns in {}"
    return _convert(TIME, total, instruments.clocks, shown)


@generator
def litres(rng: Random) -> Problem:
    shown = "1 L 그릇 여러 개에 담긴 물 {}", "{} of water in 1 L jugs"
    return _convert(CAPACITY, _thousands(rng, 4), instruments.jugs, shown)


@generator
def kilograms(rng: Random) -> Problem:
    large, units = rng.choice([("kg", MASS), ("t", Units("t", 1000, "kg"))])
    shown = "바늘이 {}만큼 돌아간 저울", "A scale whose needle shows {}"
    return _convert(units, _thousands(rng, 4), partial(instruments.weighing_scale, unit=large), shown)


@generator
def area_units(rng: Random) -> Problem:
    return _rescale(rng, *rng.choice([("m", 100, "cm"), ("km", 1000, "m")]), dimensions=2)


@generator
def volume_units(rng: Random) -> Problem:
    return _rescale(rng, "m", 100, "cm", dimensions=3)

"""What a fraction is: parts of a whole and of a set, first comparisons, and mixed numbers."""

from random import Random

from knowledge.generators.base import Mistake, Problem, chain, compare, generator, mixed, proper_fraction
from knowledge.generators.fractions.figures import Bar, bars, circles, counters
from knowledge.generators.solutions import worked
from knowledge.models import AnswerForm

PART_OVER_REST = Mistake(
    "fraction-part-over-rest",
    ("전체가 아닌 나머지 부분을 분모로 씀", "Used the rest, not the whole, as the denominator"),
    (
        "분모는 전체 조각 수예요. 색칠한 조각도 함께 세어 보세요.",
        "The denominator counts all the parts, shaded ones too.",
    ),
)
UPSIDE_DOWN = Mistake(
    "fraction-upside-down",
    ("분모와 분자를 바꾸어 씀", "Swapped the numerator and denominator"),
    (
        "두 수는 잘 세었어요. 전체 조각 수는 가로선 아래에 써요.",
        "You counted well. The number of all the parts goes below the line.",
    ),
)
OTHER_PART = Mistake(
    "fraction-other-part",
    ("묻는 부분이 아닌 나머지 부분을 구함", "Found the rest, not the part asked for"),
    (
        "남은 부분을 구했네요. 어느 부분을 묻는지 다시 읽어 보세요.",
        "That is the part left over. Read again which part is asked for.",
    ),
)
LARGER_DENOMINATOR = Mistake(
    "fraction-larger-denominator-larger",
    ("분모가 큰 분수가 더 크다고 생각함", "Took the larger denominator for the larger fraction"),
    (
        "분모가 크면 더 잘게 나눈 거예요. 한 조각의 크기를 생각해 보세요.",
        "A larger denominator means more cuts. Think about the size of one piece.",
    ),
)
NUMERATORS_ONLY = Mistake(
    "fraction-compared-numerators-only",
    ("분자만 보고 크기를 비교함", "Compared only the numerators"),
    (
        "분모가 다르면 한 조각의 크기도 달라요. 분모도 살펴보세요.",
        "Different denominators make pieces of different sizes. Look at them too.",
    ),
)
DENOMINATORS_ONLY = Mistake(
    "fraction-compared-denominators-only",
    ("분모만 보고 크기를 비교함", "Compared only the denominators"),
    (
        "분모는 한 조각의 크기만 알려 줘요. 몇 조각인지도 살펴보세요.",
        "The denominator gives only the size of a piece. Look at how many there are too.",
    ),
)
SMALLER_NUMERATOR = Mistake(
    "fraction-smaller-numerator-larger",
    ("분자가 작은 분수가 더 크다고 생각함", "Took the smaller numerator for the larger fraction"),
    (
        "한 칸의 크기가 같아요. 어느 쪽이 더 여러 칸인지 세어 보세요.",
        "The parts are the same size. Count which fraction has more of them.",
    ),
)
ONE_GROUP = Mistake(
    "fraction-one-group-only",
    ("한 묶음의 수만 구함", "Found only one group"),
    (
        "한 묶음은 잘 구했어요. 분자만큼 묶음을 모아 보세요.",
        "That is one group. Now take as many groups as the numerator says.",
    ),
)
GROUP_SIZE = Mistake(
    "fraction-denominator-as-group-size",
    ("분모를 한 묶음의 수로 생각함", "Took the denominator for the size of a group"),
    (
        "분모는 묶음이 몇 개인지를 나타내요. 한 묶음에 몇 개인지 다시 세어 보세요.",
        "The denominator is the number of groups. Count again how many are in each.",
    ),
)
WHOLE_ADDED_TO_NUMERATOR = Mistake(
    "fraction-whole-added-to-numerator",
    ("자연수를 분자에 그대로 더함", "Added the whole number straight to the numerator"),
    (
        "가분수로 바꿀 때 자연수 1은 한 조각이 아니에요. 1이 몇 조각인지 생각해 보세요.",
        "In an improper fraction, 1 whole is more than one piece. How many pieces is it?",
    ),
)
FRACTION_LEFT_OUT = Mistake(
    "fraction-part-left-out",
    ("자연수 부분만 가분수로 바꿈", "Converted only the whole-number part"),
    (
        "자연수는 잘 바꾸었어요. 남은 {part}도 더해 주세요.",
        "You converted the whole number. Now add the {part}.",
    ),
)
WHOLE_AND_REST_SWAPPED = Mistake(
    "fraction-whole-and-numerator-swapped",
    ("대분수의 자연수와 분자를 바꾸어 씀", "Swapped a mixed number's whole and numerator"),
    (
        "다 색칠한 막대 수는 자연수로, 남은 칸 수는 분자로 써요.",
        "The full bars give the whole number, and the parts left give the numerator.",
    ),
)
WHOLES_MISCOUNTED = Mistake(
    "fraction-unfinished-whole-counted",
    ("다 채우지 못한 것도 1로 셈", "Counted an unfinished whole as 1"),
    (
        "끝까지 색칠한 막대만 1이 돼요. 자연수 부분을 다시 세어 보세요.",
        "Only a full bar makes 1. Count the wholes again.",
    ),
)


def sign_for(difference: int) -> int:
    """The choice that a pupil picks when she judges a comparison by this difference."""
    return 1 if difference > 0 else 3 if difference < 0 else 2


@generator
def parts_of_a_whole(rng: Random) -> Problem:
    bottom = rng.randint(3, 12)
    top = rng.randint(1, bottom - 1)
    return Problem(
        (
            "그림을 보고 색칠한 부분은 전체의 몇 분의 몇인지 써 보세요.",
            "Look at the picture. What fraction of the whole is shaded?",
        ),
        f"{top}/{bottom}",
        (
            f"전체를 똑같이 {bottom}조각으로 나누었으므로 분모는 {bottom}입니다.\n"
            f"그중 {top}조각을 색칠했으므로 분자는 {top}입니다.\n색칠한 부분은 전체의 {top}/{bottom}입니다.",
            f"The whole has {bottom} equal parts, so the denominator is {bottom}.\n"
            f"The shaded parts give the numerator, {top}.\nSo {top}/{bottom} is shaded.",
        ),
        form=AnswerForm.FRACTION,
        hints=[
            ("전체를 똑같이 몇 조각으로 나누었는지 세어 보세요.", "Count the equal parts in the whole."),
            (
                f"전체가 {bottom}조각이니까 분모는 {bottom}입니다. 색칠한 조각 수를 분자에 써요.",
                f"There are {bottom}, so that is the denominator. The shaded parts give the numerator.",
            ),
        ],
        mistakes=[
            PART_OVER_REST.giving(f"{top}/{bottom - top}"),
            UPSIDE_DOWN.giving(f"{bottom}/{top}"),
            OTHER_PART.giving(f"{bottom - top}/{bottom}"),
        ],
        figure=rng.choice([circles(bottom, top), bars(Bar(bottom, top))]),
    )


@generator
def compare_unit_fractions(rng: Random) -> Problem:
    a, b = rng.sample(range(2, 16), 2)
    meaning = (
        f"1/{a}은 똑같이 {a}칸으로, 1/{b}은 똑같이 {b}칸으로 나눈 것 중의 한 칸이에요.",
        f"1/{a} is one of {a} equal parts, and 1/{b} is one of {b}.",
    )
    rule = "적게 나눌수록 한 칸이 더 커요.", "The fewer the equal parts, the larger each one is."
    return compare(f"1/{a}", f"1/{b}", b - a, worked(meaning, rule)).plus(
        hints=[
            meaning,
            (
                "두 막대에서 한 칸씩만 보세요. 어느 쪽이 더 긴가요?",
                "Look at one part of each bar. Which is longer?",
            ),
        ],
        mistakes=[LARGER_DENOMINATOR.giving(sign_for(a - b)), NUMERATORS_ONLY.giving(sign_for(0))],
        figure=bars(Bar(a, 0, f"1/{a}"), Bar(b, 0, f"1/{b}")),
    )


@generator
def compare_like_fractions(rng: Random) -> Problem:
    bottom = rng.randint(4, 15)
    a, b = rng.sample(range(1, bottom), 2)
    left, right, unit = f"{a}/{bottom}", f"{b}/{bottom}", f"1/{bottom}"
    counted = (
        f"{left}은(는) {unit}이 {a}개, {right}은(는) {unit}이 {b}개예요.",
        f"Counting in {unit}s, {left} has {a} and {right} has {b}.",
    )
    rule = "분모가 같으면 분자가 클수록 더 커요.", "With equal denominators, the larger numerator has more."
    return compare(left, right, a - b, worked(counted, rule)).plus(
        hints=[
            (
                f"막대의 한 칸은 {unit}이에요. 각 분수만큼 짚어 보세요.",
                f"One part of a bar is {unit}. Point along each bar as far as its fraction.",
            ),
            (f"{counted[0]} 어느 쪽이 더 많나요?", f"{counted[1]} Which has more?"),
        ],
        mistakes=[SMALLER_NUMERATOR.giving(sign_for(b - a)), DENOMINATORS_ONLY.giving(sign_for(0))],
        figure=bars(Bar(bottom, 0, left), Bar(bottom, 0, right)),
    )


@generator
def fraction_of_a_set(rng: Random) -> Problem:
    part, each = proper_fraction(rng, range(2, 10)), rng.randint(2, 8)
    top, bottom = part.as_integer_ratio()
    total = bottom * each
    share = (
        f"구슬 {total}개를 똑같이 {bottom}묶음으로 나누어요.",
        f"Share the {total} counters into {bottom} equal groups.",
    )
    take = f"{part}은(는) 그중 {top}묶음이에요.", f"{part} is {top} of those groups."
    return Problem(
        (f"{total}의 {part}은(는) 얼마인가요?", f"What is {part} of {total}?"),
        each * top,
        worked(share, f"{total} ÷ {bottom} = {each}", take, f"{each} × {top} = {each * top}"),
        hints=[
            share,
            (
                f"한 묶음에 몇 개인지 {total} ÷ {bottom}으로(로) 구해요.",
                f"{total} ÷ {bottom} tells you how many are in one group.",
            ),
            (f"{take[0]} 구슬은 몇 개인가요?", f"{take[1]} How many counters is that?"),
        ],
        mistakes=[
            ONE_GROUP.giving(each),
            GROUP_SIZE.giving(bottom * top),
            OTHER_PART.giving(total - each * top),
        ],
        figure=counters(bottom, each),
    )


@generator
def mixed_and_improper(rng: Random) -> Problem:
    whole, part = rng.randint(1, 5), proper_fraction(rng, range(2, 10))
    top, bottom = part.as_integer_ratio()
    value, wholes = whole + part, f"{whole * bottom}/{bottom}"
    steps = [mixed(value), f"{wholes} + {part}", str(value)]
    one = f"1/{bottom}이 {bottom}개 모이면 1이에요.", f"{bottom} lots of 1/{bottom} make 1."
    figure = bars(*[Bar(bottom, bottom)] * whole, Bar(bottom, top))
    if rng.randrange(2):
        convert = f"자연수 {whole}은(는) {wholes}과(와) 같아요.", f"The whole number {whole} is {wholes}."
        return Problem(
            (
                f"{mixed(value)}을(를) 가분수로 나타내어 보세요.",
                f"Write {mixed(value)} as an improper fraction.",
            ),
            str(value),
            worked(one, convert, chain(*steps)),
            form=AnswerForm.IMPROPER,
            hints=[
                one,
                convert,
                (
                    f"{wholes}과(와) {part}에는 1/{bottom}이 모두 몇 개 있나요?",
                    f"How many lots of 1/{bottom} are in {wholes} and {part} together?",
                ),
            ],
            mistakes=[
                WHOLE_ADDED_TO_NUMERATOR.giving(f"{whole + top}/{bottom}"),
                FRACTION_LEFT_OUT.giving(wholes, part=part),
            ],
            figure=figure,
        )
    split = (
        f"{value}에서 {wholes}은(는) 자연수 {whole}이(가) 돼요.",
        f"Of {value}, {wholes} makes the whole number {whole}.",
    )
    swapped = [WHOLE_AND_REST_SWAPPED.giving(f"{top} {whole}/{bottom}")] if whole < bottom else []
    return Problem(
        (f"{value}을(를) 대분수로 나타내어 보세요.", f"Write {value} as a mixed number."),
        mixed(value),
        worked(one, split, chain(*reversed(steps))),
        form=AnswerForm.MIXED,
        hints=[
            one,
            split,
            (
                "남은 칸을 진분수로 나타내어 자연수 옆에 써요.",
                "Write the parts left over as a fraction beside it.",
            ),
        ],
        mistakes=[*swapped, WHOLES_MISCOUNTED.giving(mixed(value + 1))],
        figure=figure,
    )

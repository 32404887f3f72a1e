"""What a generator returns, and the helpers that generators share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from math import gcd
from random import Random
from typing import Any, Self

from knowledge.generators.drawing import Canvas, Draw
from knowledge.generators.korean import fix_particles

# Korean and English; one string where both read the same.
Words = str | tuple[str, str]


@dataclass(frozen=True)
class Mistake:
    """A common way to go wrong. Answers store its key: never rename one."""

    key: str
    # For the teacher's list and the learner's feedback: what was done, as a short phrase.
    name: Words
    # For the pupil, who tries again, so it does not give the answer away.
    reply: Words

    def giving(self, answer: int | str, **numbers: object) -> tuple["Mistake", int | str]:
        """The answer that it leads to. `numbers` fill the reply's {fields}."""
        korean, english = (text.format(**numbers) for text in both(self.reply))
        return replace(self, reply=(korean, english)), answer


@dataclass(frozen=True)
class Figure:
    draw: Draw
    # All that a pupil who cannot see it needs in order to answer, short of the answer itself.
    alternative: Words

    def svg(self, language: str) -> str:
        korean, english = both(self.alternative)
        self.draw(canvas := Canvas(language))
        return canvas.svg(english if language == "en" else fix_particles(korean))


@dataclass(frozen=True)
class Problem:
    """The question, figure and choices must hold all that varies: a concept stores each such item once.

    Maths is plain text, which pages typeset: `3/4`, `2 1/3`, `cm²`. Korean text writes a particle after a
    number both ways, as in `3을(를)`.
    """

    question: Words
    answer: int | str
    solution: Words
    unit: Words = ""
    form: str = ""
    choices: Sequence[Words] = ()
    # One line each, a step at a time. The last stops short of the answer.
    hints: Sequence[Words] = ()
    mistakes: Sequence[tuple[Mistake, int | str]] = ()
    figure: Figure | None = None
    # A sum in the question to set out in columns too, such as `345 + 278`.
    column: str = ""

    def plus(self, **parts: Any) -> Self:
        return replace(self, **parts)


Generator = Callable[[Random], Problem]
GENERATORS: dict[str, Generator] = {}


def generator(function: Generator) -> Generator:
    """Its name is its slug, which concepts store: never rename one."""
    GENERATORS[function.__name__.replace("_", "-")] = function
    return function


def calculate(expression: str, answer: int | str, solution: Words, form: str = "") -> Problem:
    return Problem(
        (f"계산해 보세요.\n{expression}", f"Work it out.\n{expression}"), answer, solution, form=form
    )


def fill_in(
    statement: Words, answer: int | str, solution: Words, unit: Words = "", form: str = ""
) -> Problem:
    korean, english = both(statement)
    question = f"□ 안에 알맞은 수를 써 보세요.\n{korean}", f"What number goes in the box?\n{english}"
    return Problem(question, answer, solution, unit, form)


def compare(left: str, right: str, difference: Fraction | int, reason: Words) -> Problem:
    sign = ">" if difference > 0 else "<" if difference < 0 else "="
    korean, english = both(reason)
    return Problem(
        (
            f"○ 안에 알맞은 기호를 골라 보세요.\n{left} ○ {right}",
            f"Which sign goes in the circle?\n{left} ○ {right}",
        ),
        ">=<".index(sign) + 1,
        (f"{korean}\n{left} {sign} {right}", f"{english}\n{left} {sign} {right}"),
        choices=[">", "=", "<"],
    )


def both(words: Words) -> tuple[str, str]:
    return (words, words) if isinstance(words, str) else words


def chain(*steps: object) -> str:
    """Steps joined by equals signs, leaving out one that repeats the step before."""
    return " = ".join(dict.fromkeys(map(str, steps)))


def mixed(value: Fraction) -> str:
    """In lowest terms, as a mixed number where it is over 1."""
    return mixed_over(value.numerator, value.denominator)


def mixed_over(top: int, bottom: int) -> str:
    """Keeps the denominator, for pupils who have not learned to simplify."""
    whole, rest = divmod(top, bottom)
    return str(whole) if not rest else f"{whole} {rest}/{bottom}" if whole else f"{rest}/{bottom}"


def decimal(value: Fraction | int) -> str:
    """For values whose decimal ends."""
    return f"{(Decimal(value.numerator) / value.denominator).normalize():f}"


def proper_fraction(rng: Random, bottoms: Sequence[int] = range(2, 13)) -> Fraction:
    bottom = rng.choice(bottoms)
    return Fraction(rng.choice([top for top in range(1, bottom) if gcd(top, bottom) == 1]), bottom)


def unround(rng: Random, low: int, high: int) -> int:
    """A number that does not end in 0."""
    return rng.choice([number for number in range(low, high + 1) if number % 10])

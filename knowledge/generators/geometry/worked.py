"""Problems whose hints and worked solution are made from the same steps."""

from collections.abc import Sequence
from fractions import Fraction

from knowledge.generators.base import Figure, Mistake, Problem, Words, both, decimal

Mistakes = Sequence[tuple[Mistake, int | str]]


def reasoned(
    question: Words,
    figure: Figure,
    steps: Sequence[Words],
    conclusion: Words,
    answer: int | str,
    mistakes: Mistakes,
    *,
    unit: Words = "",
    choices: Sequence[Words] = (),
) -> Problem:
    """The steps are the hints. The solution adds the conclusion."""
    korean, english = zip(*map(both, [*steps, conclusion]), strict=True)
    solution = "\n".join(korean), "\n".join(english)
    return Problem(
        question, answer, solution, unit, choices=choices, hints=steps, mistakes=mistakes, figure=figure
    )


def calculated(
    question: Words,
    figure: Figure,
    steps: Sequence[Words],
    work: str,
    value: Fraction | int,
    unit: str,
    mistakes: Mistakes,
) -> Problem:
    """Ends in a sum, which the last hint sets up and the solution finishes."""
    answer = decimal(value)
    result = f"{work} = {answer}°" if unit == "°" else f"{work} = {answer} ({unit})"
    problem = reasoned(question, figure, steps, result, answer, mistakes, unit=unit)
    return problem.plus(hints=[*steps, (f"{work}을(를) 계산해 보세요.", f"Work out {work}.")])

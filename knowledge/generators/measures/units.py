"""Pairs of units, and amounts written in them."""

from dataclasses import dataclass

from knowledge.generators.base import Problem, Words, both, fill_in
from knowledge.models import AnswerForm


@dataclass(frozen=True)
class Units:
    """A large unit, and the `size` small ones that make it."""

    large: Words
    size: int
    small: Words

    def amount(self, total: int) -> tuple[str, str]:
        """`total` small units, as in 2 kg 300 g."""
        count, rest = divmod(total, self.size)
        if not count or not rest:
            return written(count, self.large) if count else written(rest, self.small)
        return phrase("{} {}", written(count, self.large), written(rest, self.small))

    @property
    def rule(self) -> tuple[str, str]:
        return phrase("{} = {}", written(1, self.large), written(self.size, self.small))


TIME = Units(("분", "min"), 60, ("초", "s"))
CAPACITY = Units("L", 1000, "mL")
MASS = Units("kg", 1000, "g")


def written(count: int, unit: Words) -> tuple[str, str]:
    """A Hangul unit is written against its number, and a symbol after a space."""
    korean, english = both(unit)
    return f"{count}{' ' * korean[0].isascii()}{korean}", f"{count} {english}"


def phrase(template: Words, *parts: Words) -> tuple[str, str]:
    """Fills each language's template with that language's parts."""
    (korean, english), pairs = both(template), [both(part) for part in parts]
    return korean.format(*(pair[0] for pair in pairs)), english.format(*(pair[1] for pair in pairs))


def lines(*texts: Words) -> tuple[str, str]:
    return phrase("\n".join(["{}"] * len(texts)), *texts)


def ask_in(unit: Words, given: Words, answer: int, solution: Words) -> Problem:
    return fill_in(phrase("{} = □ {}", given, unit), answer, solution, unit, AnswerForm.DECIMAL)

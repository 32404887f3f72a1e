"""The five numbers of Bayesian knowledge tracing, and the update that they define."""

from collections.abc import Iterable
from typing import NamedTuple


class Parameters(NamedTuple):
    prior: float
    learn: float
    forget: float
    guess: float
    slip: float

    def p_correct(self, p_know: float) -> float:
        return p_know * (1 - self.slip) + (1 - p_know) * self.guess

    def update(self, p_know: float, correct: bool) -> float:
        """Mastery after one more answer: weigh the evidence, then allow for learning and forgetting."""
        known = p_know * (1 - self.slip if correct else self.slip)
        unknown = (1 - p_know) * (self.guess if correct else 1 - self.guess)
        return (known * (1 - self.forget) + unknown * self.learn) / (known + unknown)

    def mastery(self, answers: Iterable[bool]) -> float:
        """Mastery after a whole history, the newest answer included."""
        p_know = self.prior
        for correct in answers:
            p_know = self.update(p_know, correct)
        return p_know


DEFAULT_PARAMETERS = Parameters(prior=0.4, learn=0.1, forget=0.02, guess=0.25, slip=0.1)

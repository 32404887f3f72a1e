"""The five numbers of Bayesian knowledge tracing, and the update that they define."""

from collections.abc import Iterable
from typing import NamedTuple

# A run of this many wrong answers must end under LOW, and of right ones at HIGH or more.
RUN = 10
LOW, HIGH = 0.4, 0.85
# Without forgetting nothing can undo certainty, so the wrong answers start from here.
NEARLY_SURE = 0.99
# Keeps either state possible after any history.
TINY = 1e-150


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
        return self.advance(p_know, 1 - p_know, correct)[0]

    def advance(self, p_know: float, doubt: float, correct: bool) -> tuple[float, float]:
        """`update` for a long history, with `doubt` = 1 - `p_know` carried along.

        Without forgetting, twenty right answers can round mastery to 1, where it would stay for ever.
        """
        known = p_know * (1 - self.slip if correct else self.slip)
        unknown = doubt * (self.guess if correct else 1 - self.guess)
        if not known + unknown:  # Rates of exactly 0 or 1 ruled this answer out, so it overrules them.
            known, unknown = float(correct), float(not correct)
        p_know = (known * (1 - self.forget) + unknown * self.learn) / (known + unknown)
        if p_know < 1 - 1e-6:
            return p_know, 1 - p_know
        return p_know, (known * self.forget + unknown * (1 - self.learn)) / (known + unknown) + TINY

    def mastery(self, answers: Iterable[bool]) -> float:
        """Mastery after a whole history, the newest answer included."""
        p_know, doubt = self.prior, 1 - self.prior
        for correct in answers:
            p_know, doubt = self.advance(p_know, doubt, correct)
        return p_know

    def keeps_promises(self) -> bool:
        """Whether a run of like answers settles mastery from anywhere, and no answer moves it the wrong way.

        An update keeps two masteries in order, so only the extremes need a run. Wrong answers lead down to
        one fixed point and right ones up to another. Mastery never leaves the span between them, and moves
        the right way inside it, so it is enough that the prior does.
        """
        return (
            self.learn + self.forget < 1
            and self._replace(prior=1 if self.forget else NEARLY_SURE).mastery([False] * RUN) < LOW
            and self._replace(prior=0).mastery([True] * RUN) >= HIGH
            and self.update(self.prior, False) <= self.prior <= self.update(self.prior, True)
        )


DEFAULT_PARAMETERS = Parameters(prior=0.4, learn=0.1, forget=0.02, guess=0.25, slip=0.1)

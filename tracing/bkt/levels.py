"""From any model's trace to the mastery and the level that a teacher sees.

A model is fitted to predict answers, and may do so with a mastery that rises after a mistake, or that three
lucky answers carry to 99%. The promises are therefore kept here, whatever the model says:

- A wrong answer never raises mastery or a level, and a right one never lowers them.
- Ten wrong answers in a row end `low`, and ten right ones `high`, by the default marks.
- `high` needs proof in the answers themselves, and more of it where they could be guessed.

Where a model keeps the first two by itself, the mastery shown is exactly its own.

>>> track = None
>>> for correct in [True, True, True]:
...     track = advance(track, Parameters(0.4, 0.1, 0.02, 0.25, 0.1), correct)
>>> round(track.p_know, 2), track.level()
(0.96, 'mid')
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tracing.bkt.interface import Answers, Model, Trace
from tracing.bkt.parameters import Parameters

UNKNOWN, LOW, MID, HIGH = "unknown", "low", "mid", "high"

RUN = 10
# Proof takes this many answers, and this much credit among the last RUN.
FEWEST = 5
CREDIT = 4

# In `Track.recent`, a right answer is its number of choices, or OPEN if it had none to guess from.
WRONG, OPEN = "0", "1"
MOST_CHOICES = 9


class Marks(NamedTuple):
    """Where levels are drawn."""

    min_attempts: int = 3
    low_below: float = 0.4
    high_from: float = 0.85

    def level(self, attempts: int, p_know: float, is_proven: bool) -> str:
        if attempts < self.min_attempts:
            return UNKNOWN
        if p_know < self.low_below:
            return LOW
        return HIGH if is_proven and p_know >= self.high_from else MID


DEFAULT_MARKS = Marks()
# A whole per cent under the mark, so that the figure on a page looks it too.
_AFTER_WRONG_RUN = DEFAULT_MARKS.low_below - 0.01


class Track(NamedTuple):
    """Where a learner stands on a skill after an answer, and all that the next step needs."""

    attempts: int
    p_know: float  # The mastery that is shown.
    p_model: float  # The model's own.
    is_proven: bool
    recent: str  # A character for each of the last RUN answers, oldest first.
    p_learn: float
    p_forget: float
    p_guess: float
    p_slip: float

    def level(self, marks: Marks = DEFAULT_MARKS) -> str:
        return marks.level(self.attempts, self.p_know, self.is_proven)


def advance(track: Track | None, parameters: Parameters, correct: bool, choices: int | None = None) -> Track:
    """Take one answer, given the model's parameters for it. The prior is used only if it is the first."""
    attempts, shown, p_model, is_proven, recent = (
        track[:5] if track else (0, parameters.prior, parameters.prior, False, "")
    )
    p_model = parameters.update(p_model, correct)
    if correct:
        recent = recent[1 - RUN :] + (str(min(choices, MOST_CHOICES)) if choices else OPEN)
        is_run = len(recent) == RUN and WRONG not in recent
        shown = max(shown, p_model, DEFAULT_MARKS.high_from if is_run else 0)
        is_proven = is_proven or _proves(recent)
    else:
        recent = recent[1 - RUN :] + WRONG
        shown = min(shown, p_model, _AFTER_WRONG_RUN if recent == WRONG * RUN else 1)
        is_proven = is_proven and _proves(recent)
    return Track(attempts + 1, shown, p_model, is_proven, recent, *parameters[1:])


def follow(answers: Answers, trace: Trace, choices: Sequence[int | None] | None = None) -> Iterator[Track]:
    """The track after each answer, in the log's order. `choices` says how many each answer had."""
    pairs = zip(answers.learner.tolist(), answers.skill.tolist(), strict=True)
    columns = (trace.p_know, trace.p_learn, trace.p_forget, trace.p_guess, trace.p_slip)
    steps = map(Parameters, *(column.tolist() for column in columns))
    counts = [None] * len(answers) if choices is None else choices
    tracks: dict[tuple[int, int], Track] = {}
    for pair, parameters, correct, count in zip(pairs, steps, answers.correct.tolist(), counts, strict=True):
        tracks[pair] = track = advance(tracks.get(pair), parameters, correct, count)
        yield track


def newest_tracks(
    model: Model, answers: Answers, choices: Sequence[int | None] | None = None
) -> dict[tuple[int, str], Track]:
    """By learner number and skill name, for every pair with an answer."""
    if not answers:
        return {}
    skills = [answers.skills[skill] for skill in answers.skill.tolist()]
    pairs = zip(answers.learner.tolist(), skills, strict=True)
    return dict(zip(pairs, follow(answers, model.trace(answers), choices), strict=True))


@lru_cache(maxsize=4096)
def _proves(recent: str) -> bool:
    """Four in five must be right, lately and over the whole run, and not by luck."""
    # A third mistake is forgiven once four right answers have followed, so that a slow start can be made up.
    forgiven = 2 if WRONG in recent[1 - FEWEST :] else 3
    is_steady = len(recent) >= FEWEST and recent[-FEWEST:].count(WRONG) <= 1
    # A right answer earns the chance that a guess would have missed it: a half, for a choice of two.
    credit = sum(1 if mark == OPEN else 1 - 1 / int(mark) for mark in recent if mark != WRONG)
    return is_steady and recent.count(WRONG) <= forgiven and round(credit, 6) >= CREDIT

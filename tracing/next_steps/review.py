"""When a mastered concept comes back."""

from collections.abc import Iterable
from itertools import groupby, takewhile

from tracing.bkt.levels import FEWEST, HIGH
from tracing.next_steps.record import Record

# Days to wait, by how many days she has been right on since her last mistake.
INTERVALS = (1, 1, 3, 7, 14, 30, 60)


def most_overdue(concepts: Iterable[int], record: Record, today: int) -> int | None:
    due = [(day, concept) for concept in concepts if (day := _due_on(concept, record)) is not None]
    return min(due)[1] if due and min(due)[0] <= today else None


def _due_on(concept: int, record: Record) -> int | None:
    answers = record.answers_on(concept)
    runs = (len([*run]) for correct, run in groupby(each.correct for each in answers) if correct)
    # A failed review may cost her the level, and that is when she most needs the next one.
    if not answers or not (record.level(concept) == HIGH or max(runs, default=0) >= FEWEST):
        return None
    good_days = {each.day for each in takewhile(lambda each: each.correct, reversed(answers))}
    return answers[-1].day + INTERVALS[min(len(good_days), len(INTERVALS) - 1)]

"""Which of a file's answers a classroom already has."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from operator import itemgetter
from typing import NamedTuple

from django.db.models import F

from classroom.models import Classroom
from tracing.models import ImportBatch


class Content(NamedTuple):
    learner: int
    concept: int
    correct: bool
    item: str
    time: datetime | None


def without_duplicates(classroom: Classroom, rows: list[Content]) -> list[Content]:
    """A timed row that the file has three times and the classroom twice is new once.

    Rows without times are all new, or all duplicates: next week's quiz may well repeat some of this week's.
    """
    stored = _stored_during(classroom, [row.time for row in rows if row.time])
    new = []
    for row in rows:
        if row.time and stored.get(row):
            stored[row] -= 1
        else:
            new.append(row)
    if new and not any(row.time for row in new) and _repeats_a_batch(classroom, new, len(rows)):
        return []
    return new


def _stored_during(classroom: Classroom, times: list[datetime]) -> Counter[tuple[object, ...]]:
    if not times:
        return Counter()
    attempts = classroom.attempts.counted().filter(has_time=True, answered_at__range=(min(times), max(times)))
    return Counter(
        attempts.values_list("learner", "concept", "correct", "item_label", "answered_at").iterator()
    )


def _repeats_a_batch(classroom: Classroom, untimed: list[Content], file_size: int) -> bool:
    batches = classroom.import_batches.filter(status=ImportBatch.Status.COMPLETE, imported__gt=0)
    same_size = batches.alias(size=F("imported") + F("duplicates")).filter(size=file_size)
    for batch in same_size:
        attempts = batch.attempts.filter(has_time=False).order_by("sequence")
        earlier = attempts.values_list("learner", "concept", "correct", "item_label").iterator()
        if _by_history(earlier) == _by_history(row[:4] for row in untimed):
            return True
    return False


def _by_history(rows: Iterable[tuple[int, int, bool, str]]) -> list[tuple[int, int, bool, str]]:
    """A sheet sorted by student, skill or item is the same file; one with its answers swapped is not."""
    return sorted(rows, key=itemgetter(0, 1, 3))

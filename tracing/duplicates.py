"""Which of a file's answers a classroom already has."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

from django.db.models import F

from classroom.models import Classroom
from tracing import bulk
from tracing.models import Attempt, ImportBatch

_GROUP_LEARNERS = 500


class Content(NamedTuple):
    learner: int
    concept: int
    correct: bool
    item: str
    time: datetime | None


def without_duplicates(classroom: Classroom, rows: list[Content]) -> list[Content]:
    """A timed row that the file has three times and the classroom twice is new once.

    Rows without times are all new, or all duplicates: next week's quiz may well repeat some of this week's.
    The new rows come learner by learner: only the order within a learner matters, and rows stored together
    are far quicker to index and read.
    """
    new = []
    for group in _groups_of_learners(rows):
        stored = _stored_during(group)
        for row in group:
            if row.time and stored.get(row):
                stored[row] -= 1
            else:
                new.append(row)
    if new and not any(row.time for row in new) and _repeats_a_batch(classroom, new, len(rows)):
        return []
    return new


def _groups_of_learners(rows: list[Content]) -> Iterator[list[Content]]:
    """A few learners at a time, so that a million stored answers are never in memory at once."""
    learner = attrgetter("learner")
    group: list[Content] = []
    for count, (_learner, history) in enumerate(groupby(sorted(rows, key=learner), learner), 1):
        group += history
        if len(group) >= bulk.CHUNK_ROWS or count % _GROUP_LEARNERS == 0:
            yield group
            group = []
    yield group


def _stored_during(rows: list[Content]) -> Counter[tuple[object, ...]]:
    if not (times := [row.time for row in rows if row.time]):
        return Counter()
    attempts = Attempt.objects.counted().filter(
        learner__in={row.learner for row in rows}, has_time=True, answered_at__range=(min(times), max(times))
    )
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

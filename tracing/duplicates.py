"""Which of a file's answers a classroom already has."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef

from classroom.models import Classroom
from tracing import bulk
from tracing.models import Attempt, ImportBatch

_GROUP_LEARNERS = 500
_CONTENT = ["learner", "concept", "correct", "item_label", "answered_at"]


class Content(NamedTuple):
    learner: int
    concept: int
    correct: bool
    item: str
    time: datetime | None


class Sifted(NamedTuple):
    new: list[Content]
    continued: set[int]  # The ids of the imports whose rows without times the file repeats.


def without_duplicates(classroom: Classroom, rows: list[Content]) -> Sifted:
    """A timed row that the file has three times and the classroom twice is new once.

    Next week's quiz may well repeat some of this week's rows without times, so those are duplicates only
    where the file holds the whole of an earlier one.
    The new rows come learner by learner: only the order within a learner matters, and rows stored together
    are far quicker to index and read.
    """
    earlier = _EarlierFiles(classroom, rows)
    new = []
    for group in _groups_of_learners(rows):
        stored = _stored_during(group)
        for row in group:
            counts, key = (stored, row) if row.time else (earlier.repeated, _question(row))
            if counts.get(key):
                counts[key] -= 1
            else:
                new.append(row)
    return Sifted(new, earlier.found)


class _EarlierFiles:
    """Finds the earlier imports that a file begins with, for each learner and question.

    So a sheet sorted by student, skill or item is the same file, and one with its answers swapped is not.
    """

    def __init__(self, classroom: Classroom, rows: list[Content]) -> None:
        self.found: set[int] = set()
        self.repeated: Counter[tuple[object, ...]] = Counter()  # How many rows, by `_question`.
        if all(row.time for row in rows) or not (files := _files_up_to(classroom, len(rows))):
            return
        self._timed = {row for row in rows if row.time}
        self._results: dict[tuple[object, ...], list[bool]] = defaultdict(list)
        for row in rows:
            if not row.time:
                self._results[_question(row)].append(row.correct)
        # Several files may have been pasted together, in any order.
        while any(self._take(batches - self.found) for batches in files if not batches <= self.found):
            pass

    def _take(self, batches: set[int]) -> bool:
        """Count these imports as repeated, if all their answers come next in the file."""
        taken: Counter[tuple[object, ...]] = Counter()
        attempts = Attempt.objects.filter(batch__in=batches).order_by("sequence")
        for *content, has_time in attempts.values_list(*_CONTENT, "has_time").iterator():
            row = Content(*content)
            if has_time:
                if row not in self._timed:
                    return False
                continue
            question = _question(row)
            place = self.repeated[question] + taken[question]
            if self._results.get(question, [])[place : place + 1] != [row.correct]:
                return False
            taken[question] += 1
        self.repeated.update(taken)
        self.found |= batches
        return True


def _question(row: Content) -> tuple[object, ...]:
    return row.learner, row.concept, row.item


def _files_up_to(classroom: Classroom, size: int) -> list[set[int]]:
    """For each earlier file with rows without times, the imports that hold its rows. The longest is first."""
    untimed = Attempt.objects.filter(batch=OuterRef("pk"), has_time=False)
    batches = (
        classroom.import_batches.alias(size=F("imported") + F("duplicates"))
        .filter(Exists(untimed), status=ImportBatch.Status.COMPLETE, size__lte=size)
        .order_by("-size", "pk")
    )
    files: dict[int, set[int]] = {}
    for batch, continued in batches.values_list("pk", "continues"):
        files.setdefault(batch, {batch}).add(continued or batch)
    return list(files.values())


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
    return Counter(attempts.values_list(*_CONTENT).iterator())

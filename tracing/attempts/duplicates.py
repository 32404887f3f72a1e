"""Which of a file's answers a classroom already has."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from pathlib import PurePath
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from rapidfuzz.distance import Levenshtein

from classroom.models import Classroom
from core.errors import Conflict
from tracing.attempts import bulk
from tracing.attempts.files import AttemptFile
from tracing.attempts.files.reading import some_of
from tracing.models import Attempt, ImportBatch

# Pupils who sit a quiz again repeat most of their right answers, but only about half of their mistakes.
# A file that repeats this many of both for each answer that differs is an edited copy.
REPEATS_PER_CHANGE = 4
# With fewer rows than this, one difference is as likely in another day's file as in a copy.
FEW_ROWS = 9
_GROUP_LEARNERS = 500
_CONTENT = ["learner", "concept", "correct", "item_label", "answered_at"]

Question = tuple[int, int, str]


class Content(NamedTuple):
    learner: int
    concept: int
    correct: bool
    item: str
    time: datetime | None
    choices: int | None = None

    @property
    def answer(self) -> tuple[object, ...]:
        """What makes it a duplicate, which the number of choices has no part in."""
        return self[:-1]

    @property
    def question(self) -> Question:
        return self.learner, self.concept, self.item


class Sifted(NamedTuple):
    new: list[Content]
    continued: set[int]  # The ids of the imports that hold the other rows.


class EditedCopy(Conflict):
    """Importing it whole would count answers twice, and importing the rest would ignore its corrections."""

    def __init__(self, batches: Collection[int], changes: int) -> None:
        in_the_way = ImportBatch.objects.filter(
            Q(pk__in=batches) | Q(continues__in=batches), status=ImportBatch.Status.COMPLETE
        )
        message = _(
            "This file repeats an earlier import, but with answers changed or left out (%(count)d). "
            "If it is the corrected file, undo %(imports)s and import it again. "
            "If these are another day's answers, give them that date."
        )
        imports = [f"“{batch}”" for batch in in_the_way.defer("queued_rows").distinct().order_by("-pk")]
        super().__init__(message % {"count": changes, "imports": some_of(imports)})


def contents_of(file: AttemptFile, learners: Mapping[str, int], concepts: Mapping[str, int]) -> list[Content]:
    """A learner or a concept that does not exist yet gets the id 0."""
    return [
        Content(learners.get(student, 0), concepts.get(skill, 0), correct, item, time, choices)
        for _line, student, skill, correct, item, time, choices in file.rows
    ]


def without_duplicates(classroom: Classroom, rows: list[Content], file_name: str) -> Sifted:
    """A timed row that the file has three times and the classroom twice is new once.

    Next week's quiz may well repeat some of this week's rows without times, so those are duplicates only
    where the file holds the whole of an earlier one. An edited copy of an earlier file is refused.
    The new rows come learner by learner: only the order within a learner matters, and rows stored together
    are far quicker to index and read.
    """
    untimed, timed = _EarlierFiles(classroom, rows, file_name), _EarlierAnswers()
    new = []
    for group in _groups_of_learners(rows):
        new += [row for row in timed.sift(group) if row.time or not untimed.has(row)]
    timed.refuse_an_edited_copy()
    # An import with untimed rows is continued only as a whole, which is how `_files_of` reads the link.
    overlapped = timed.found and timed.found - set(_with_untimed_rows(classroom).values_list("pk", flat=True))
    return Sifted(new, untimed.found | overlapped)


class _EarlierAnswers:
    """Finds the stored answers that a file's timed rows repeat, or contradict."""

    def __init__(self) -> None:
        self.found: set[int] = set()
        self._repeated: Counter[bool] = Counter()  # By result.
        self._corrected: list[int] = []  # The import of each answer.

    def sift(self, rows: list[Content]) -> list[Content]:
        stored, rest = _stored_during(rows), []
        for row in rows:
            if batches := stored.get(row.answer):
                if batch := batches.pop():
                    self.found.add(batch)
                    self._repeated[row.correct] += 1
            else:
                rest.append(row)
        if stored:
            opposites = (stored.get(row._replace(correct=not row.correct).answer) for row in rest)
            self._corrected += filter(None, (batches.pop() for batches in opposites if batches))
        return rest

    def refuse_an_edited_copy(self) -> None:
        if 0 < REPEATS_PER_CHANGE * len(self._corrected) <= min(self._repeated[True], self._repeated[False]):
            raise EditedCopy(set(self._corrected), len(self._corrected))


class _EarlierFiles:
    """Finds the earlier imports that a file begins with, for each learner and question.

    So a sheet sorted by student, skill or item is the same file, and one with its answers swapped is not.
    """

    def __init__(self, classroom: Classroom, rows: list[Content], name: str) -> None:
        self.found: set[int] = set()
        self._repeated: Counter[Question] = Counter()
        if all(row.time for row in rows) or not (files := _files_of(classroom)):
            return
        self._size, self._timed = len(rows), {row.answer for row in rows if row.time}
        self._results: dict[Question, list[bool]] = defaultdict(list)
        for row in rows:
            if not row.time:
                self._results[row.question].append(row.correct)
        # Several files may have been pasted together, in any order.
        while any(self._take(batches - self.found) for batches in files if not batches <= self.found):
            pass
        if self._repeated.total() < sum(map(len, self._results.values())):
            # API imports all share one name, with no extension, so a matching name says nothing about them.
            namesakes = classroom.import_batches.filter(file_name=name) if PurePath(name).suffix else []
            for batches in files:
                if not batches <= self.found:
                    self._refuse_an_edited_copy(batches, any(each.pk in batches for each in namesakes))

    def has(self, row: Content) -> bool:
        """Ask once for each row, in the file's order."""
        if is_repeated := self._repeated.get(row.question, 0) > 0:
            self._repeated[row.question] -= 1
        return is_repeated

    def _take(self, batches: set[int]) -> bool:
        """Count these imports as repeated, if all their answers come next in the file."""
        taken: Counter[Question] = Counter()
        for row in _rows_of(batches):
            if row.time:
                if row.answer not in self._timed:
                    return False
                continue
            place = self._repeated[row.question] + taken[row.question]
            if self._results.get(row.question, [])[place : place + 1] != [row.correct]:
                return False
            taken[row.question] += 1
        self._repeated.update(taken)
        self.found |= batches
        return True

    def _refuse_an_edited_copy(self, batches: set[int], has_same_name: bool) -> None:
        earlier: dict[Question, list[bool]] = defaultdict(list)
        shared: Counter[bool] = Counter()  # The earlier results of the questions that the file has too.
        missing = edited = at_stake = 0
        for row in _rows_of(batches - self.found):
            if not (row.answer in self._timed if row.time else row.question in self._results):
                missing += 1
                continue
            shared[row.correct] += 1
            if not row.time:
                earlier[row.question].append(row.correct)
        for question, results in earlier.items():
            edits = _edits_to_begin_with(self._results[question][self._repeated[question] :], results)
            edited += edits
            at_stake += len(results) - edits
        if not at_stake:
            return
        shared.update(row.correct for row in _rows_of(batches & self.found))

        rarer = min(shared[True], shared[False]) - edited
        # An absent pupil leaves many rows out, and that says little either way.
        is_copy = rarer >= REPEATS_PER_CHANGE * (edited + min(missing, 2))
        if edited + missing == 1 and self._size > shared.total() + missing > 2:  # The new file is longer.
            is_copy |= has_same_name if shared.total() <= FEW_ROWS else rarer > 1
        if is_copy:
            raise EditedCopy(batches - self.found, edited + missing)


def _edits_to_begin_with(results: list[bool], earlier: list[bool]) -> int:
    """How many of the earlier results must be corrected, deleted or added for `results` to begin so."""
    lengths = range(max(0, len(earlier) - 2), len(earlier) + 3)
    return min(Levenshtein.distance(bytes(earlier), bytes(results[:length])) for length in lengths)


def _rows_of(batches: set[int]) -> Iterator[Content]:
    attempts = Attempt.objects.filter(batch__in=batches).order_by("sequence")
    for learner, concept, correct, item, time, has_time in attempts.values_list(
        *_CONTENT, "has_time"
    ).iterator():
        yield Content(learner, concept, correct, item, time if has_time else None)


def _with_untimed_rows(classroom: Classroom) -> QuerySet[ImportBatch]:
    untimed = Attempt.objects.filter(batch=OuterRef("pk"), has_time=False)
    return classroom.import_batches.filter(Exists(untimed), status=ImportBatch.Status.COMPLETE)


def _files_of(classroom: Classroom) -> list[set[int]]:
    """For each earlier file with rows without times, the imports that hold them. The longest is first."""
    links = _with_untimed_rows(classroom).order_by("pk").values_list("pk", "continues", "imported")
    files: dict[int, set[int]] = {batch: {batch} for batch, _continued, _size in links}
    sizes = {batch: size for batch, _continued, size in links}
    for batch, continued, _size in links:
        if continued in files:
            files[batch].add(continued)
    return sorted(files.values(), key=lambda batches: -sum(sizes[batch] for batch in batches))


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


def _stored_during(rows: list[Content]) -> dict[tuple[object, ...], list[int | None]]:
    """By content, the import of each stored answer."""
    stored: dict[tuple[object, ...], list[int | None]] = {}
    if times := [row.time for row in rows if row.time]:
        attempts = Attempt.objects.counted().filter(
            learner__in={row.learner for row in rows},
            has_time=True,
            answered_at__range=(min(times), max(times)),
        )
        for answer in attempts.values_list(*_CONTENT, "batch").iterator():
            stored.setdefault(answer[:-1], []).append(answer[-1])
    return stored

"""Writing a batch's attempts in short transactions, so that they count all at once or not at all."""

from datetime import timedelta

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.models import Classroom
from classroom.people.actions.classrooms import remove_unused_learners
from core.errors import Conflict
from knowledge.curricula.actions.curricula import carry_concepts
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Concept
from tracing.attempts import bulk
from tracing.attempts.duplicates import Content, without_duplicates
from tracing.attempts.events import Kind
from tracing.attempts.selectors import choices_by_label, last_sequence
from tracing.models import Attempt, ImportBatch

Status = ImportBatch.Status
UNFINISHED = [Status.QUEUED, Status.WRITING]

ABANDONED_AFTER = timedelta(minutes=5)
_COLUMNS = [
    "classroom_id", "batch_id", "sequence", "learner_id", "concept_id", "correct", "item_label",
    "choices", "answered_at", "has_time",
]  # fmt: skip


class Replaced(Conflict):
    """Another worker has taken the batch over, or has given it up as abandoned."""

    def __init__(self) -> None:
        super().__init__(_interrupted())


def write_batch(batch: ImportBatch, rows: list[Content]) -> None:
    """Imports into one classroom may overlap. The one that finishes second looks for duplicates again.

    So does one whose classroom changes its curriculum, or undoes an import, meanwhile.
    """
    finished = batch.classroom.import_batches.filter(status=Status.COMPLETE, imported__gt=0)
    while batch.status != Status.COMPLETE:
        before = set(finished.values_list("pk")), curriculum_of(batch.classroom)
        rows = _in_current_curriculum(batch.classroom, rows)
        first = _set_sequences_aside(batch, len(rows))
        bulk.delete(batch.attempts.filter(sequence__lt=first))  # Left by an earlier try.
        new, continued = without_duplicates(batch.classroom, rows, batch.file_name)
        choices = choices_by_label(batch.classroom)
        for start in range(0, len(new), bulk.CHUNK_ROWS):
            _write_chunk(batch, new[start : start + bulk.CHUNK_ROWS], first + start, choices)
        with transaction.atomic():
            events.lock(batch.classroom)
            if (set(finished.values_list("pk")), curriculum_of(batch.classroom)) == before:
                batch.continues.set(continued if new else [])
                _complete(batch, imported=len(new), duplicates=len(rows) - len(new))


def fail_batches(batches: QuerySet[ImportBatch], problems: list[str] | None = None) -> None:
    unfinished = batches.filter(status__in=UNFINISHED)
    unfinished.update(status=Status.FAILED, queued_rows=None, problems=problems or [_interrupted()])


@transaction.atomic
def remove_added_learners(batch: ImportBatch) -> None:
    """Remove a failed or undone import's new learners, except any who have since gained records."""
    classroom = events.lock(batch.classroom)
    if is_importing(classroom):  # That import may be about to write their answers.
        return
    if removed := remove_unused_learners(classroom, batch.added_learners):
        events.record(classroom, Kind.IMPORTED_LEARNERS_REMOVED, None, batch=batch.pk, learners=removed)


def is_importing(classroom: Classroom) -> bool:
    return classroom.import_batches.filter(status__in=UNFINISHED).exclude(pk__in=_abandoned()).exists()


def discard_unfinished() -> None:
    """Remove what crashed, failed and undone imports wrote."""
    fail_batches(_abandoned())
    void = ImportBatch.objects.filter(status__in=[Status.FAILED, Status.UNDONE])
    bulk.delete(Attempt.objects.filter(batch__in=void))


def _abandoned() -> QuerySet[ImportBatch]:
    """Stalled batches, except uploads: an upload's job resumes it after a crash."""
    return ImportBatch.objects.filter(queued_rows=None, touched_at__lt=timezone.now() - ABANDONED_AFTER)


def _in_current_curriculum(classroom: Classroom, rows: list[Content]) -> list[Content]:
    concepts = Concept.objects.in_bulk({row.concept for row in rows}).values()
    current = curriculum_of(classroom).pk
    if not (left_behind := [concept for concept in concepts if concept.curriculum_id != current]):
        return rows
    carried = carry_concepts(classroom, left_behind)
    return [row._replace(concept=carried.get(row.concept, row.concept)) for row in rows]


def _interrupted() -> str:
    return _("The import was interrupted and nothing of it was kept; import the file again.")


@transaction.atomic
def _set_sequences_aside(batch: ImportBatch, count: int) -> int:
    """Reserve sequence numbers and return the first. A spare makes `last_sequence` change even for none."""
    first = last_sequence(events.lock(batch.classroom)) + 1
    _update(batch, status=Status.WRITING, last_sequence=first + count)
    return first


def _write_chunk(
    batch: ImportBatch, rows: list[Content], first: int, choices: dict[tuple[int, str], int | None]
) -> None:
    adapt = connection.ops.adapt_datetimefield_value
    owners, imported_at = (batch.classroom_id, batch.pk), adapt(batch.created_at)
    values = [
        (
            *owners, sequence, learner, concept, correct, item, count or choices.get((concept, item)),
            adapt(time) if time else imported_at, bool(time),
        )
        for sequence, (learner, concept, correct, item, time, count) in enumerate(rows, first)
    ]  # fmt: skip
    with bulk.short_transaction():
        _update(batch)
        bulk.insert(Attempt, _COLUMNS, values)


def _complete(batch: ImportBatch, **counts: int) -> None:
    _update(batch, status=Status.COMPLETE, queued_rows=None, **counts)
    events.record(
        batch.classroom,
        Kind.ATTEMPTS_IMPORTED,
        batch.created_by,
        batch=batch.pk,
        skipped=batch.skipped,
        **counts,
    )


def _update(batch: ImportBatch, **fields: object) -> None:
    mine = ImportBatch.objects.filter(pk=batch.pk, status__in=UNFINISHED, last_sequence=batch.last_sequence)
    if not mine.update(touched_at=timezone.now(), **fields):
        raise Replaced
    for name, value in fields.items():
        setattr(batch, name, value)

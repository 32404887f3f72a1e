"""From a file of answers to mastery, at once for a command or as a job for an upload."""

from collections.abc import Callable
from itertools import islice
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from classroom import events
from classroom.actions.people import create_classroom, ensure_learners
from classroom.learner_codes import LearnerIndex
from classroom.models import Classroom, User
from classroom.name_columns import are_roll_numbers
from classroom.selectors.people import find_classroom
from core.errors import Conflict
from core.jobs import Lane, enqueue
from core.tables import CellError, RowError, TableError, clean
from core.tables.reader import MAX_ERRORS
from knowledge.actions import assign_curriculum, get_or_create_curriculum, resolve_concepts
from knowledge.models import DEFAULT_CURRICULUM
from knowledge.selectors import curriculum_of
from tracing.actions.batches import UNFINISHED, discard_unfinished, fail_batches, write_batch
from tracing.actions.versions import refresh_mastery
from tracing.attempt_files import AttemptFile, read_attempts
from tracing.duplicates import Content
from tracing.events import Kind
from tracing.models import ImportBatch
from tracing.uploads import check_upload

IMPORT_JOB = "tracing.import_upload"


def import_attempts(
    data: bytes,
    *,
    classroom_name: str,
    curriculum_name: str | None = None,
    file_name: str = "",
    warn: Callable[[str], None] | None = None,
) -> ImportBatch:
    """Import a file, creating whatever it names that is missing. A refused file leaves nothing behind.

    `warn` is told how the file's layout was understood, as a preview would be.
    """
    file = read_for(find_classroom(classroom_name), data, name=file_name)
    if warn:
        for warning in file.warnings:
            warn(warning)
    with transaction.atomic():
        classroom = find_classroom(classroom_name) or create_classroom(clean(classroom_name))
        if curriculum_name is not None:
            _follow_curriculum(classroom, curriculum_name)
        batch = _create_batch(
            classroom,
            file_name,
            skipped=file.skipped,
            has_roll_numbers=are_roll_numbers(file.students),
            status=ImportBatch.Status.WRITING,
        )
        learners, concepts = _resolve(batch, file)
    discard_unfinished()
    try:
        write_batch(batch, _contents(file, learners, concepts))
    except BaseException:
        fail_batches(ImportBatch.objects.filter(pk=batch.pk))
        discard_unfinished()
        raise
    del file  # A million rows, which the fit should not have to share memory with.
    refresh_mastery(curriculum_of(classroom))
    return batch


def queue_upload(classroom: Classroom, data: bytes, *, file_name: str, by: User) -> ImportBatch:
    """Check a file now, and leave the writing and fitting to a job."""
    upload = check_upload(data, name=file_name, zone=classroom.zone, kept_ids=_kept_ids(classroom))
    with transaction.atomic():
        batch = _create_batch(
            classroom,
            file_name,
            skipped=upload.skipped,
            has_roll_numbers=upload.has_roll_numbers,
            queued_rows=upload.packed_rows,
            created_by=by,
        )
        events.record(classroom, Kind.ATTEMPTS_UPLOADED, by, batch=batch.pk)
        enqueue(IMPORT_JOB, Lane.HEAVY, {"batch": batch.pk, "language": get_language()})
    return batch


def import_upload(batch: ImportBatch) -> None:
    """Carry a queued upload through. After a crash it can run again, from whatever point it had reached."""
    discard_unfinished()
    if batch.status in UNFINISHED and batch.queued_rows:
        file = AttemptFile.unpack(bytes(batch.queued_rows))
        learners, concepts = _resolve(batch, file)
        write_batch(batch, _contents(file, learners, concepts))
        del file
    refresh_mastery(curriculum_of(batch.classroom))


def read_for(
    classroom: Classroom | None, data: bytes, *, name: str, stop_after: int | None = None
) -> AttemptFile:
    if classroom is None:
        return read_attempts(data, name=name, zone=ZoneInfo(settings.TIME_ZONE), stop_after=stop_after)
    kept_ids = _kept_ids(classroom)
    return read_attempts(data, name=name, zone=classroom.zone, stop_after=stop_after, kept_ids=kept_ids)


def spell_students(file: AttemptFile, index: LearnerIndex) -> dict[str, str]:
    """Each learner's code in the classroom, by what the file calls the learner."""
    codes, problems, column = {}, {}, set(file.students)
    for student in file.students:
        try:
            codes[student] = index.spell(student, column)
        except CellError as error:
            problems[student] = str(error)
    refuse_cells(file, "student", problems)
    return codes


def refuse_cells(file: AttemptFile, column: str, problems: dict[str, str]) -> None:
    if problems:
        cells = ((row.line, getattr(row, column)) for row in file.rows)
        errors = (RowError(line, problems[cell]) for line, cell in cells if cell in problems)
        raise TableError.from_rows(sorted(set(islice(errors, MAX_ERRORS)))).in_file(file.name)


def _kept_ids(classroom: Classroom) -> set[str]:
    answered = curriculum_of(classroom).concepts.filter(
        is_placeholder=True, pk__in=classroom.attempts.values("concept")
    )
    return set(answered.values_list("code", flat=True))


def _follow_curriculum(classroom: Classroom, name: str) -> None:
    current, wanted = curriculum_of(classroom), get_or_create_curriculum(name)
    if current != wanted and current.name != DEFAULT_CURRICULUM:
        message = _("The classroom “%(classroom)s” follows the curriculum “%(current)s”, not “%(wanted)s”.")
        raise Conflict(
            message % {"classroom": classroom.name, "current": current.name, "wanted": wanted.name}
        )
    assign_curriculum(classroom, wanted)


@transaction.atomic
def _resolve(batch: ImportBatch, file: AttemptFile) -> tuple[dict[str, int], dict[str, int]]:
    """The ids of the file's learners and concepts, by what the file calls them."""
    classroom = events.lock(batch.classroom)
    known = set(classroom.learners.all())
    codes = spell_students(file, LearnerIndex(known))
    learners = ensure_learners(classroom, codes.values(), by=batch.created_by)
    batch.added_learners += [learner.pk for learner in learners.values() if learner not in known]
    batch.save(update_fields=["added_learners"])
    resolved = resolve_concepts(curriculum_of(classroom), file.skills, classroom=classroom)
    refuse_cells(file, "skill", resolved.errors)
    return (
        {student: learners[code].pk for student, code in codes.items()},
        {label: concept.pk for label, concept in resolved.concepts.items()},
    )


def _contents(file: AttemptFile, learners: dict[str, int], concepts: dict[str, int]) -> list[Content]:
    return [
        Content(learners[row.student], concepts[row.skill], row.correct, row.item, row.time)
        for row in file.rows
    ]


def _create_batch(classroom: Classroom, file_name: str, **fields: object) -> ImportBatch:
    return ImportBatch.objects.create(classroom=classroom, file_name=file_name[:255], **fields)

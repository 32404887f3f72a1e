"""From a file of answers to mastery, at once for a command or as a job for an upload."""

from collections.abc import Callable
from itertools import islice
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.utils.translation import get_language

from classroom import events
from classroom.models import Classroom, User
from classroom.people.actions.classrooms import create_classroom, ensure_learners
from classroom.people.learner_codes import LearnerIndex
from classroom.people.name_columns import are_roll_numbers
from classroom.people.selectors import find_classroom
from core.jobs import Lane, enqueue
from core.tables import CellError, RowError, TableError, clean
from core.tables.reader import MAX_ERRORS
from knowledge.curricula.actions.curricula import (
    assign_curriculum,
    get_or_create_curriculum,
    resolve_concepts,
)
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import DEFAULT_CURRICULUM, Curriculum
from tracing.attempts.actions.batches import (
    UNFINISHED,
    discard_unfinished,
    fail_batches,
    remove_added_learners,
    write_batch,
)
from tracing.attempts.duplicates import contents_of
from tracing.attempts.events import Kind
from tracing.attempts.files import AttemptFile, read_attempts
from tracing.attempts.reused_ids import check_followed, earlier_ids_in
from tracing.attempts.unnamed_learners import continue_codes
from tracing.attempts.uploads import check_upload
from tracing.models import ImportBatch
from tracing.versions.actions.activation import refresh_mastery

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
        stated = None if curriculum_name is None else get_or_create_curriculum(curriculum_name)
        if stated and curriculum_of(classroom).name == DEFAULT_CURRICULUM:
            assign_curriculum(classroom, stated)
        batch = _create_batch(
            classroom,
            file_name,
            skipped=file.skipped,
            has_roll_numbers=are_roll_numbers(file.students),
            status=ImportBatch.Status.WRITING,
        )
        learners, concepts = _resolve(batch, file, stated)
    discard_unfinished()
    try:
        write_batch(batch, contents_of(file, learners, concepts))
    except BaseException:
        fail_batches(ImportBatch.objects.filter(pk=batch.pk))
        discard_unfinished()
        remove_added_learners(batch)
        raise
    del file  # A million rows, which the fit should not have to share memory with.
    refresh_mastery(curriculum_of(classroom))
    return batch


def queue_upload(
    classroom: Classroom, data: bytes, *, file_name: str, by: User, curriculum: Curriculum | None = None
) -> ImportBatch:
    """Check a file now, and leave the writing and fitting to a job. `curriculum` says whose ids it has."""
    if curriculum:
        check_followed(classroom, curriculum)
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
        stated = curriculum.pk if curriculum else None
        enqueue(IMPORT_JOB, Lane.HEAVY, {"batch": batch.pk, "language": get_language(), "curriculum": stated})
    return batch


def import_upload(batch: ImportBatch, stated: Curriculum | None) -> None:
    """Carry a queued upload through. After a crash it can run again, from whatever point it had reached."""
    discard_unfinished()
    if batch.status in UNFINISHED and batch.queued_rows:
        file = AttemptFile.unpack(bytes(batch.queued_rows))
        learners, concepts = _resolve(batch, file, stated)
        write_batch(batch, contents_of(file, learners, concepts))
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


@transaction.atomic
def _resolve(
    batch: ImportBatch, file: AttemptFile, stated: Curriculum | None
) -> tuple[dict[str, int], dict[str, int]]:
    """The ids of the file's learners and concepts, by what the file calls them.

    The concepts may be an earlier curriculum's, which `write_batch` carries over.
    """
    classroom = events.lock(batch.classroom)
    known = set(classroom.learners.all())
    codes = continue_codes(file, classroom, spell_students(file, LearnerIndex(known)))
    learners = ensure_learners(classroom, codes.values(), by=batch.created_by)
    batch.added_learners += [learner.pk for learner in learners.values() if learner not in known]
    batch.save(update_fields=["added_learners"])
    ids = {student: learners[code].pk for student, code in codes.items()}
    concepts = earlier.concepts if (earlier := earlier_ids_in(file, classroom, ids, stated)) else {}
    others = [label for label in file.skills if label not in concepts]
    resolved = resolve_concepts(curriculum_of(classroom), others, classroom=classroom)
    refuse_cells(file, "skill", resolved.errors)
    return ids, {label: concept.pk for label, concept in (concepts | resolved.concepts).items()}


def _create_batch(classroom: Classroom, file_name: str, **fields: object) -> ImportBatch:
    return ImportBatch.objects.create(classroom=classroom, file_name=file_name[:255], **fields)

"""Taking an import of answers or marks back."""

from django.db import transaction
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor
from core.errors import Conflict
from core.jobs import Lane, enqueue
from knowledge.curricula.selectors import curriculum_of
from tracing.assignments.actions.paper_files import restore_grid
from tracing.attempts.actions.batches import discard_unfinished, remove_added_learners
from tracing.attempts.events import Kind
from tracing.attempts.selectors import attempts_in
from tracing.mastery.actions.replay import forget_mastery
from tracing.mastery.live import notify_learners
from tracing.models import ImportBatch
from tracing.versions.actions.activation import refresh_mastery

UNDO_JOB = "tracing.finish_undo"

Status = ImportBatch.Status


@transaction.atomic
def undo_import(batch: ImportBatch, *, by: Actor = None) -> None:
    """Its answers stop counting at once. A job deletes them, and works mastery out again."""
    classroom = events.lock(batch.classroom)
    batch.refresh_from_db(fields=["status"])
    if batch.status != Status.COMPLETE:
        raise Conflict(_("Only an import that is complete can be undone, and only once."))
    if later := batch.continued_by.filter(status=Status.COMPLETE).order_by("pk").last():
        raise Conflict(_("“%(later)s” continues this import. Undo that one first.") % {"later": later})
    if batch.paper_test:
        restore_grid(batch.paper_test, batch.grid_changes, by=by)
    else:
        forget_mastery(classroom.learners.filter(pk__in=batch.attempts.values("learner")))
    batch.status = Status.UNDONE
    batch.save(update_fields=["status"])
    events.record(classroom, Kind.IMPORT_UNDONE, by, batch=batch.pk)
    enqueue(UNDO_JOB, Lane.HEAVY, {"batch": batch.pk})


def finish_undo(batch: ImportBatch) -> None:
    curriculum = curriculum_of(batch.classroom)
    if not attempts_in(curriculum).exists():  # There is nothing to fit again, and the old fit must not stay.
        curriculum.model_versions.filter(is_default=True, attempts__gt=0).update(is_default=False)
    refresh_mastery(curriculum)
    discard_unfinished()
    remove_added_learners(batch)
    notify_learners(batch.classroom)

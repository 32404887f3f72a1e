from django.utils import translation

from core.errors import Refusal
from core.jobs import Lease, handler
from core.tables import TableError
from knowledge.models import Curriculum
from tracing.attempts.actions.batches import fail_batches, remove_added_learners
from tracing.attempts.actions.imports import IMPORT_JOB, import_upload
from tracing.attempts.actions.undo import UNDO_JOB, finish_undo
from tracing.models import ImportBatch


def _explain_failure(lease: Lease, error: Exception) -> None:
    with translation.override(lease.payload["language"]):
        problems = [str(error)] if isinstance(error, Refusal) else []
        if isinstance(error, TableError) and error.errors:
            problems = [str(row_error) for row_error in error.errors]
        batches = ImportBatch.objects.filter(pk=lease.payload["batch"])
        fail_batches(batches, problems)
    for batch in batches.filter(status=ImportBatch.Status.FAILED):
        remove_added_learners(batch)


@handler(IMPORT_JOB, on_failure=_explain_failure)
def run_import(lease: Lease) -> None:
    with translation.override(lease.payload["language"]):
        stated = Curriculum.objects.filter(pk=pk).first() if (pk := lease.payload.get("curriculum")) else None
        import_upload(ImportBatch.objects.get(pk=lease.payload["batch"]), stated)


@handler(UNDO_JOB)
def run_undo(lease: Lease) -> None:
    finish_undo(ImportBatch.objects.get(pk=lease.payload["batch"]))

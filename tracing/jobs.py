from django.utils import translation

from core.errors import Refusal
from core.jobs import Lease, handler
from core.tables import TableError
from knowledge.models import Curriculum
from tracing.actions.batches import fail_batches
from tracing.actions.carry_over import REFRESH_JOB
from tracing.actions.imports import IMPORT_JOB, import_upload
from tracing.actions.versions import refresh_mastery
from tracing.models import ImportBatch


def _explain_failure(lease: Lease, error: Exception) -> None:
    with translation.override(lease.payload["language"]):
        problems = [str(error)] if isinstance(error, Refusal) else []
        if isinstance(error, TableError) and error.errors:
            problems = [str(row_error) for row_error in error.errors]
        fail_batches(ImportBatch.objects.filter(pk=lease.payload["batch"]), problems)


@handler(IMPORT_JOB, on_failure=_explain_failure)
def run_import(lease: Lease) -> None:
    with translation.override(lease.payload["language"]):
        import_upload(ImportBatch.objects.get(pk=lease.payload["batch"]))


@handler(REFRESH_JOB)
def run_refresh(lease: Lease) -> None:
    refresh_mastery(Curriculum.objects.get(pk=lease.payload["curriculum"]))

from django.utils import translation
from django.utils.translation import gettext as _

from core.errors import Refusal
from core.jobs import Lease, handler
from research.export.actions import EXPORT_JOB, build_requested, fail_export
from research.export.models import Archive


def _explain_failure(lease: Lease, error: Exception) -> None:
    with translation.override(lease.payload["language"]):
        unexpected = _("The export stopped unexpectedly. The server's log says why.")
        problem = str(error) if isinstance(error, Refusal) else unexpected
        fail_export(Archive.objects.get(pk=lease.payload["archive"]), problem)


@handler(EXPORT_JOB, on_failure=_explain_failure)
def run_export(lease: Lease) -> None:
    with translation.override(lease.payload["language"]):
        build_requested(Archive.objects.get(pk=lease.payload["archive"]), lease)

from django.utils import translation
from django.utils.translation import gettext as _

from classroom.models import Classroom, Learner, User
from core.errors import Refusal
from core.jobs import Lease, handler
from core.tables import TableError
from knowledge.models import Curriculum
from tracing.actions.attempts import UPDATE_JOB, update_in_worker
from tracing.actions.batches import fail_batches, remove_added_learners
from tracing.actions.imports import IMPORT_JOB, import_upload
from tracing.actions.inferences import FORGET_JOB, INFERENCE_JOB, forget, forget_expired, infer_in_worker
from tracing.actions.training import TRAINING_JOB, fail_training, train
from tracing.actions.undo import UNDO_JOB, finish_undo
from tracing.actions.versions import ACTIVATION_JOB, REFRESH_JOB, activate_version, refresh_mastery
from tracing.insight.actions import CURVES_JOB, draw_curves, fail_curves
from tracing.models import ImportBatch, ModelVersion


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


@handler(REFRESH_JOB)
def run_refresh(lease: Lease) -> None:
    refresh_mastery(Curriculum.objects.get(pk=lease.payload["curriculum"]))


def _explain_failed_training(lease: Lease, error: Exception) -> None:
    with translation.override(lease.payload["language"]):
        unexpected = _("Training stopped unexpectedly. The server's log says why.")
        fail_training(lease.payload["version"], str(error) if isinstance(error, Refusal) else unexpected)


@handler(TRAINING_JOB, on_failure=_explain_failed_training)
def run_training(lease: Lease) -> None:
    with translation.override(lease.payload["language"]):
        train(ModelVersion.objects.get(pk=lease.payload["version"]), lease)


@handler(ACTIVATION_JOB)
def run_activation(lease: Lease) -> None:
    activate_version(
        Classroom.objects.get(pk=lease.payload["classroom"]),
        ModelVersion.objects.filter(pk=lease.payload["version"]).first(),
        by=User.objects.filter(pk=lease.payload["by"]).first(),
    )


def _learner_of(lease: Lease) -> Learner | None:
    """None if a merge or an undone import has removed the learner since."""
    return Learner.objects.select_related("classroom").filter(pk=lease.payload["learner"]).first()


@handler(UPDATE_JOB)
def run_update(lease: Lease) -> None:
    if learner := _learner_of(lease):
        update_in_worker(learner)


def _stop_waiting_for_curves(lease: Lease, error: Exception) -> None:
    if learner := _learner_of(lease):
        fail_curves(learner)


@handler(CURVES_JOB, on_failure=_stop_waiting_for_curves)
def run_curves(lease: Lease) -> None:
    if learner := _learner_of(lease):
        draw_curves(learner)


@handler(INFERENCE_JOB, on_failure=lambda lease, _error: forget(lease.payload["inference"]))
def run_inference(lease: Lease) -> None:
    infer_in_worker(lease.payload["inference"], lease)


@handler(FORGET_JOB)
def run_forgetting(lease: Lease) -> None:
    if inference := lease.payload.get("inference"):  # By its id, since the clock may have been set back.
        forget(inference)
    forget_expired()

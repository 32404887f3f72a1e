from django.utils import translation
from django.utils.translation import gettext as _

from classroom.models import Classroom, User
from core.errors import Refusal
from core.jobs import Lease, handler
from knowledge.models import Curriculum
from tracing.models import ModelChoice, ModelVersion
from tracing.versions.actions.activation import ACTIVATION_JOB, REFRESH_JOB, activate_version, refresh_mastery
from tracing.versions.actions.offers import RECOUNT_JOB, REVIEW_JOB, recount, review_offers
from tracing.versions.actions.training import TRAINING_JOB, fail_training, train
from tracing.versions.histories import read_histories


@handler(REFRESH_JOB)
def run_refresh(lease: Lease) -> None:
    refresh_mastery(Curriculum.objects.get(pk=lease.payload["curriculum"]))


@handler(REVIEW_JOB)
def run_review(lease: Lease) -> None:
    if curriculum := Curriculum.objects.filter(pk=lease.payload["curriculum"]).first():
        review_offers(curriculum, read_histories(curriculum))


@handler(RECOUNT_JOB)
def run_recount(lease: Lease) -> None:
    if choice := ModelChoice.objects.filter(pk=lease.payload["choice"]).first():
        recount(choice)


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

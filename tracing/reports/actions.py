"""A transformer's curves: asked for by a page, and drawn by the tracing worker."""

from django.db import transaction

from classroom.models import Learner
from core.jobs import Lane, enqueue
from core.live import notify
from tracing.models import ModelVersion, StoredCurves
from tracing.reports.curves import Curves, History, history_of, trace_curves
from tracing.versions.selectors import chosen_version

CURVES_JOB = "tracing.draw_curves"


@transaction.atomic
def request_curves(learner: Learner) -> None:
    enqueue(CURVES_JOB, Lane.TRACING, {"learner": learner.pk}, once=True)


def draw_curves(learner: Learner) -> None:
    if version := chosen_version(learner.classroom):
        history = history_of(learner, version)
        _store(learner, version, history, trace_curves(history, version))


def fail_curves(learner: Learner) -> None:
    """The page then stops waiting, and asks again only once the answers have changed."""
    if version := chosen_version(learner.classroom):
        _store(learner, version, history_of(learner, version), None)


@transaction.atomic
def _store(learner: Learner, version: ModelVersion, history: History, curves: Curves | None) -> None:
    StoredCurves.objects.update_or_create(
        learner=learner, defaults={"version": version, "fingerprint": history.fingerprint(), "steps": curves}
    )
    notify(learner.classroom.topic)

"""Fitting a model to a curriculum's answers and registering the version."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from core.errors import Conflict, Refusal
from core.jobs import Lane, Lease, enqueue
from core.jobs.models import Job
from knowledge.curricula.actions.curricula import lock
from knowledge.models import Curriculum
from tracing.attempts.selectors import attempts_in
from tracing.bkt import ClassicBKT, model_class
from tracing.models import ConceptParameters, ModelVersion, StoredModel
from tracing.versions.actions.offers import request_review
from tracing.versions.evaluation import evaluate
from tracing.versions.histories import Histories, read_histories
from tracing.versions.selectors import versions_in_use

TRAINING_JOB = "tracing.train"
MAX_SEED = 2**31 - 1

Status = ModelVersion.Status


@transaction.atomic
def request_training(
    curriculum: Curriculum, kind: str, *, preset: str = ModelVersion.Preset.SMALL, seed: int = 0
) -> tuple[ModelVersion, Job]:
    """Register a version and queue its training. No classroom uses it until someone activates it."""
    lock(curriculum)
    if not 0 <= seed <= MAX_SEED:
        raise Refusal(_("The seed must be between 0 and %(limit)d.") % {"limit": MAX_SEED})
    if not attempts_in(curriculum).exists():
        raise Refusal(_("The curriculum “%(name)s” has no answers to train on.") % {"name": curriculum.name})
    if curriculum.model_versions.filter(status=Status.TRAINING).exists():
        raise Conflict(_("A model for “%(name)s” is already being trained.") % {"name": curriculum.name})
    version = curriculum.model_versions.create(
        kind=kind,
        preset=preset if kind == ModelVersion.Kind.TRANSFORMER else "",
        seed=seed,
        status=Status.TRAINING,
    )
    return version, enqueue(TRAINING_JOB, Lane.HEAVY, {"version": version.pk, "language": get_language()})


def train(version: ModelVersion, lease: Lease) -> None:
    version.created_at = timezone.now()
    histories = read_histories(version.curriculum)
    if not histories.answers:
        raise Refusal(
            _("The curriculum “%(name)s” has no answers to train on.") % {"name": version.curriculum.name}
        )
    fit(version, histories, rivals=versions_in_use(version.curriculum), lease=lease)
    request_review(version.curriculum)


def fail_training(version_id: int, problem: str) -> None:
    ModelVersion.objects.filter(pk=version_id).update(status=Status.FAILED, problem=problem)


def fit(
    version: ModelVersion,
    histories: Histories,
    *,
    rivals: Iterable[ModelVersion] = (),
    lease: Lease | None = None,
) -> None:
    """Fit without the held-out learners, score on them, and save the version as ready."""
    answers, held_out = histories.answers, histories.held_out_rows()
    if held_out.all():
        held_out[:] = False
    options: dict[str, Any] = {"preset": version.preset} if version.preset else {}
    if version.pk:
        options["progress"] = _ProgressWriter(version)
    scored = model_class(version.kind).fit(answers.select(~held_out), seed=version.seed, **options)
    results = evaluate(scored, histories, held_out, rivals)
    is_classic = version.kind == ModelVersion.Kind.CLASSIC
    running = ClassicBKT.fit(answers, seed=version.seed) if is_classic else scored

    results |= {
        "status": Status.READY,
        "progress": 1,
        "attempts": len(answers),
        "fingerprint": answers.fingerprint(),
        "parameter_count": running.parameter_count,
    }
    counts = dict(zip(answers.skills, np.bincount(answers.skill).tolist(), strict=True))
    stored = scored.to_bytes()
    with transaction.atomic():
        if lease:
            lease.finish()
        for field, value in results.items():
            setattr(version, field, value)
        version.save()
        StoredModel.objects.create(version=version, data=stored)
        # A graph import may have merged some concepts away during the fit.
        remaining = set(version.curriculum.concepts.values_list("pk", flat=True))
        ConceptParameters.objects.bulk_create(
            ConceptParameters(
                version=version, concept_id=pk, skill=skill, attempts=counts[skill], **static._asdict()
            )
            for skill, static in running.parameters.items()
            if (pk := histories.concept_ids[skill]) in remaining
        )


class _ProgressWriter:
    """Stores progress in whole percents, however often the model reports it."""

    def __init__(self, version: ModelVersion) -> None:
        self._row = ModelVersion.objects.filter(pk=version.pk, status=Status.TRAINING)
        self._percent = 0

    def __call__(self, done: float) -> None:
        if (percent := int(100 * done)) > self._percent:
            self._percent = percent
            self._row.update(progress=percent / 100)

"""Keeping each classroom on one version, so that nothing done elsewhere moves its levels."""

from typing import Any

from django.db import transaction

from classroom import events
from classroom.models import Classroom
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Concept, Curriculum
from tracing.bkt.transformer.model import SHIPPED_WEIGHTS, BKTransformer
from tracing.models import Mastery, ModelChoice, ModelVersion, StoredModel
from tracing.versions.histories import shipped_fingerprint
from tracing.versions.selectors import version_for

Kind = ModelVersion.Kind


def version_in_use(classroom: Classroom) -> ModelVersion:
    """A classroom that has none yet starts on the pretrained model."""
    if version := version_for(classroom):
        return version
    with transaction.atomic():
        first = pretrained_version(curriculum_of(events.lock(classroom)))
        return ModelChoice.objects.get_or_create(classroom=classroom, defaults={"version": first})[0].version


@transaction.atomic
def pretrained_version(curriculum: Curriculum, like: ModelVersion | None = None) -> ModelVersion:
    """This release's weights, or those of `like`. They are stored, since a later release may ship others."""
    version, is_new = curriculum.model_versions.get_or_create(
        kind=Kind.PRETRAINED,
        fingerprint=like.fingerprint if like else shipped_fingerprint(),
        defaults={
            "progress": 1,
            "parameter_count": (like or BKTransformer.pretrained()).parameter_count,
        },
    )
    if is_new:
        data = like.stored.data if like else SHIPPED_WEIGHTS.read_bytes()
        StoredModel.objects.create(version=version, data=data)
    return version


def automatic_version(curriculum: Curriculum) -> ModelVersion:
    """Before any fit, a version with no parameters stands for classic BKT's defaults."""
    return curriculum.model_versions.get_or_create(is_default=True)[0]


def follow_curriculum(classroom: Classroom, curriculum: Curriculum) -> None:
    """Pretrained weights suit any curriculum, and come along. A fit knows only its own, and is left."""
    version = version_for(classroom)
    if version is None or version.curriculum_id == curriculum.pk:
        return
    like = version if version.kind == Kind.PRETRAINED else None
    ModelChoice.objects.filter(classroom=classroom).delete()
    ModelChoice.objects.create(classroom=classroom, version=pretrained_version(curriculum, like))


def hold_through_merge(placeholder: Concept, into: Concept, **_signal: Any) -> None:
    """A classroom that answered only the placeholder keeps its levels, under the other concept's name.

    Where a fit tells the two apart, such classrooms go on with a copy of it that takes one for the other.
    """
    choices = ModelChoice.objects.filter(classroom__in=placeholder.attempts.values("classroom"))
    copies: dict[ModelVersion, ModelVersion] = {}
    for choice in choices.exclude(classroom__in=into.attempts.values("classroom")).order_by("classroom"):
        events.lock(choice.classroom)
        version = choice.version
        masteries = Mastery.objects.filter(learner__classroom=choice.classroom)
        masteries.exclude(version=version).delete()
        if version.parameters.filter(concept__in=[placeholder, into]).exists():
            choice.version = copies[version] = copies.get(version) or _copy(version, placeholder, into)
            choice.save(update_fields=["version"])
            masteries.update(version=choice.version)
        masteries.filter(concept=placeholder).update(concept=into)


def _copy(version: ModelVersion, placeholder: Concept, into: Concept) -> ModelVersion:
    copy = ModelVersion.objects.get(pk=version.pk)
    copy.pk, copy.is_default = None, False
    copy.save(force_insert=True)
    StoredModel.objects.create(version=copy, data=version.stored.data)
    fits = list(version.parameters.exclude(concept=into))
    for fit in fits:
        fit.pk, fit.version = None, copy
        if fit.concept_id == placeholder.pk:
            fit.concept = into
    copy.parameters.bulk_create(fits)
    return copy

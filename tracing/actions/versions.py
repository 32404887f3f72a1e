"""Fitting a model to a curriculum's answers, and putting a version to use."""

from sys import intern
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor
from classroom.models import Classroom
from core.errors import Refusal
from knowledge.actions.curricula import lock
from knowledge.models import Concept, Curriculum
from tracing import bulk
from tracing.actions.replay import catch_up
from tracing.bkt import Answers, ClassicBKT
from tracing.events import Kind
from tracing.live import notify_learners
from tracing.models import ConceptParameters, Mastery, ModelVersion
from tracing.selectors import active_version, attempts_in, learners_behind


def train_classic(curriculum: Curriculum, *, seed: int = 0) -> ModelVersion:
    """Register a new version, fitted to all of the curriculum's answers. It is not yet in use."""
    version, answers = _read_answers(curriculum, seed)
    if not answers:
        raise Refusal(_("The curriculum “%(name)s” has no answers to train on.") % {"name": curriculum.name})
    return _fit(version, answers)


def refresh_mastery(curriculum: Curriculum) -> None:
    """Bring mastery up to date with the stored answers, fitting again unless a version was chosen by hand."""
    active = active_version(curriculum)
    if not (active and active.is_pinned):
        version, answers = _read_answers(curriculum, active.seed if active else 0)
        is_fitted = active and active.fingerprint == version.fingerprint
        if answers and not is_fitted and activate_version(_fit(version, answers)):
            return
    if (active := active_version(curriculum)) and catch_up(active):
        for classroom in _classrooms_of(active):
            notify_learners(classroom)


def activate_version(version: ModelVersion, *, pin: bool = False, by: Actor = None) -> bool:
    """Put a version to use, and say whether it was. Only `pin` displaces a pinned or a newer one."""
    if not (pin or _may_replace_active(version)):
        return False
    catch_up(version)  # Before the switch, so that no page ever shows half of it.
    with transaction.atomic():
        lock(version.curriculum)
        if not (pin or _may_replace_active(version)):
            return False
        version.curriculum.model_versions.filter(is_active=True).update(is_active=False, is_pinned=False)
        version.is_active, version.is_pinned = True, pin
        version.save(update_fields=["is_active", "is_pinned"])
    # Recording waits for each classroom's answers in flight, which the second catch-up then sees.
    classrooms = _classrooms_of(version)
    for classroom in classrooms:
        events.record(classroom, Kind.MODEL_VERSION_ACTIVATED, by, version=version.pk, pinned=pin)
    catch_up(version)
    for classroom in classrooms:
        notify_learners(classroom)
    older = version.curriculum.model_versions.filter(is_active=False, created_at__lt=version.created_at)
    bulk.delete(Mastery.objects.filter(version__in=older))
    return True


def refresh_after_merge(concept: Concept, **_signal: Any) -> None:
    def refresh() -> None:
        # One graph can merge many concepts. The first refresh covers them all.
        if (active := active_version(concept.curriculum)) and learners_behind(active):
            refresh_mastery(concept.curriculum)

    transaction.on_commit(refresh)


def _may_replace_active(version: ModelVersion) -> bool:
    active = active_version(version.curriculum)
    if active is None:
        return True
    return not active.is_pinned and (active.created_at <= version.created_at or not active.attempts)


def _classrooms_of(version: ModelVersion) -> list[Classroom]:
    return list(Classroom.objects.filter(pk__in=version.masteries.values("learner__classroom")))


def _read_answers(curriculum: Curriculum, seed: int) -> tuple[ModelVersion, Answers]:
    """The curriculum's answers, and an unsaved version that describes them."""
    started = timezone.now()
    rows = attempts_in(curriculum).as_histories().values_list("learner", "concept__code", "correct")
    learners, skills, correct = [], [], []
    for learner, skill, answer in rows.iterator(bulk.CHUNK_ROWS):
        learners.append(learner)
        skills.append(intern(skill))
        correct.append(answer)
    answers = Answers.from_columns(learners, skills, correct)
    version = ModelVersion(
        curriculum=curriculum,
        attempts=len(answers),
        fingerprint=answers.fingerprint(),
        seed=seed,
        created_at=started,
    )
    return version, answers


def _fit(version: ModelVersion, answers: Answers) -> ModelVersion:
    fits = ClassicBKT.fit(answers, seed=version.seed).parameters
    counts = dict(zip(answers.skills, np.bincount(answers.skill).tolist(), strict=True))
    with transaction.atomic():
        version.save()
        ConceptParameters.objects.bulk_create(
            ConceptParameters(version=version, concept_id=pk, attempts=counts[code], **fits[code]._asdict())
            for pk, code in version.curriculum.concepts.values_list("pk", "code")
            if code in fits
        )
    return version

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor
from classroom.models import Classroom, Learner
from core.errors import Refusal
from core.jobs import Lane, enqueue
from core.live import notify
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Concept, Curriculum
from tracing.attempts.events import Kind
from tracing.attempts.selectors import last_sequence
from tracing.bkt import DEFAULT_PARAMETERS
from tracing.mastery.actions.replay import lock_learners, replay
from tracing.models import Attempt, ModelVersion
from tracing.versions.histories import running_model
from tracing.versions.selectors import chosen_version, parameters_of

UPDATE_JOB = "tracing.update_mastery"


@transaction.atomic
def record_attempt(
    learner: Learner,
    concept: Concept,
    correct: bool,
    *,
    item_label: str = "",
    answered_at: datetime | None = None,
    by: Actor = None,
) -> Attempt:
    """Store one answer. Classic mastery is updated here, in constant time; a transformer's by a job."""
    classroom = events.lock(learner.classroom)
    lock_learners([learner.pk])
    curriculum = curriculum_of(classroom)
    if concept.curriculum_id != curriculum.pk:
        raise Refusal(_("That concept is not in this classroom's curriculum."))
    attempt = Attempt.objects.create(
        classroom=classroom,
        sequence=last_sequence(classroom) + 1,
        learner=learner,
        concept=concept,
        item_label=item_label,
        correct=correct,
        answered_at=answered_at or timezone.now(),
    )
    is_backdated = learner.attempts.filter(answered_at__gt=attempt.answered_at).exists()
    for version in _versions_serving(classroom, curriculum):
        if version.needs_worker or is_backdated:
            _replay(version, [learner.pk])
        else:
            _advance(version, attempt)
    events.record(
        classroom, Kind.ATTEMPT_RECORDED, by, attempt=attempt.pk, learner=learner.pk, concept=concept.pk
    )
    notify(classroom.topic, learner.topic)
    return attempt


def recompute_mastery(classroom: Classroom, learners: Iterable[Learner]) -> None:
    """Part of a transaction that corrected these learners' attempts, or added some in bulk."""
    learners = list(learners)
    for version in _versions_serving(classroom, curriculum_of(classroom)):
        _replay(version, [learner.pk for learner in learners])
    notify(classroom.topic, *(learner.topic for learner in learners))


def update_in_worker(learner: Learner) -> None:
    """The tracing worker's half of `record_attempt`."""
    if version := chosen_version(learner.classroom):
        replay(version, running_model(version), [learner.pk])
        notify(learner.classroom.topic, learner.topic)


def _versions_serving(classroom: Classroom, curriculum: Curriculum) -> set[ModelVersion]:
    """The automatic version is kept current too, so that going back to it is instant."""
    # Before any fit, a version with no parameters stands for the defaults.
    default = ModelVersion.objects.get_or_create(curriculum=curriculum, is_default=True)[0]
    return {default, chosen_version(classroom) or default}


def _replay(version: ModelVersion, learner_ids: list[int]) -> None:
    if version.needs_worker:
        for learner_id in learner_ids:
            enqueue(UPDATE_JOB, Lane.TRACING, {"learner": learner_id}, once=True)
    else:
        replay(version, running_model(version), learner_ids)


def _advance(version: ModelVersion, attempt: Attempt) -> None:
    fit = parameters_of(version, concept=attempt.concept).get(attempt.concept_id, DEFAULT_PARAMETERS)
    mastery, _created = version.masteries.get_or_create(
        learner=attempt.learner,
        concept=attempt.concept,
        defaults={
            "attempts": 0,
            "p_know": fit.prior,
            "p_learn": fit.learn,
            "p_forget": fit.forget,
            "p_guess": fit.guess,
            "p_slip": fit.slip,
        },
    )
    mastery.attempts += 1
    mastery.p_know = fit.update(mastery.p_know, attempt.correct)
    mastery.save(update_fields=["attempts", "p_know"])

from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor
from classroom.models import Learner
from core.errors import Refusal
from core.live import notify
from knowledge.models import Concept
from knowledge.selectors import curriculum_of
from tracing.actions.replay import lock_learners, replay
from tracing.bkt import DEFAULT_PARAMETERS
from tracing.events import Kind
from tracing.models import Attempt, ModelVersion
from tracing.selectors import last_sequence, parameters_of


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
    """Store one answer and update mastery, in time that does not grow with the learner's history."""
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
    # Before any fit, a version with no parameters stands for the defaults.
    version = ModelVersion.objects.get_or_create(curriculum=curriculum, is_active=True)[0]
    if learner.attempts.filter(answered_at__gt=attempt.answered_at).exists():
        replay(version, parameters_of(version), [learner.pk])  # It belongs in the middle of the history.
    else:
        _advance(version, attempt)
    events.record(
        classroom, Kind.ATTEMPT_RECORDED, by, attempt=attempt.pk, learner=learner.pk, concept=concept.pk
    )
    notify(classroom.topic, learner.topic)
    return attempt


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

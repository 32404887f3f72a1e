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
from knowledge.models import Concept
from tracing.attempts.events import Kind
from tracing.attempts.models import FEWEST_CHOICES, MAX_CHOICES
from tracing.attempts.selectors import choices_by_label, last_sequence
from tracing.bkt.levels import advance
from tracing.mastery.actions.replay import lock_learners, replay
from tracing.mastery.models import STALE
from tracing.mastery.tracks import parameters_for
from tracing.models import Attempt, Mastery, ModelVersion
from tracing.versions.actions.choices import version_in_use

CATCH_UP_JOB = "tracing.catch_up"
# More answers than this take too long to replay while a request holds the write lock.
MOST_REPLAYED_AT_ONCE = 10_000


@transaction.atomic
def record_attempt(
    learner: Learner,
    concept: Concept,
    correct: bool,
    *,
    item_label: str = "",
    choices: int | None = None,
    answered_at: datetime | None = None,
    by: Actor = None,
) -> Attempt:
    """Store one answer and update mastery.

    `choices` is how many the learner had to pick from. It is looked up if `item_label` is an item's id.
    """
    if choices is not None and not FEWEST_CHOICES <= choices <= MAX_CHOICES:
        message = _("The number of choices must be between %(fewest)d and %(most)d.")
        raise Refusal(message % {"fewest": FEWEST_CHOICES, "most": MAX_CHOICES})
    classroom = events.lock(learner.classroom)
    lock_learners([learner.pk])
    if concept.curriculum_id != curriculum_of(classroom).pk:
        raise Refusal(_("That concept is not in this classroom's curriculum."))
    if item_label and not choices:
        choices = choices_by_label(classroom, concept=concept).get((concept.pk, item_label))
    attempt = Attempt.objects.create(
        classroom=classroom,
        sequence=last_sequence(classroom) + 1,
        learner=learner,
        concept=concept,
        item_label=item_label,
        correct=correct,
        choices=choices,
        answered_at=answered_at or timezone.now(),
    )
    _update_mastery(version_in_use(classroom), attempt)
    events.record(
        classroom, Kind.ATTEMPT_RECORDED, by, attempt=attempt.pk, learner=learner.pk, concept=concept.pk
    )
    notify(classroom.topic, learner.topic)
    return attempt


def recompute_mastery(classroom: Classroom, learners: Iterable[Learner]) -> None:
    """Part of a transaction that corrected these learners' attempts, or added some in bulk."""
    learners = list(learners)
    ids = [learner.pk for learner in learners]
    lock_learners(ids)
    # Under every version, since the classroom may be halfway through a switch.
    Mastery.objects.filter(learner__in=ids).update(recent=STALE)
    if Attempt.objects.filter(learner__in=ids).count() > MOST_REPLAYED_AT_ONCE:
        enqueue(CATCH_UP_JOB, Lane.TRACING, {"classroom": classroom.pk}, once=True)
    else:
        replay(version_in_use(classroom), ids)
    notify(classroom.topic, *(learner.topic for learner in learners))


def _update_mastery(version: ModelVersion, attempt: Attempt) -> None:
    """One step on from the stored row, if that is where the learner stood just before this answer."""
    masteries, attempts = (
        version.masteries.filter(learner=attempt.learner),
        attempt.learner.attempts.counted(),
    )
    stored = masteries.filter(concept=attempt.concept).first()
    track = stored.track if stored else None
    is_next = (
        attempts.filter(concept=attempt.concept).count() == (track.attempts if track else 0) + 1
        and not (track and track.recent == STALE)
        and not attempts.filter(answered_at__gt=attempt.answered_at).exists()
    )
    if not is_next:
        replay(version, [attempt.learner_id])
        return
    after = advance(track, parameters_for(attempt, version), attempt.correct, attempt.choices)._asdict()
    if not masteries.filter(concept=attempt.concept).update(**after):
        version.masteries.create(learner=attempt.learner, concept=attempt.concept, **after)

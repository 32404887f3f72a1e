"""Switching a classroom to another version, and keeping the automatic one fitted."""

from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor
from classroom.models import Classroom, User
from core.errors import Refusal
from core.jobs import Lane, enqueue
from core.jobs.queue import open_jobs
from core.live import notify
from knowledge.curricula.actions.curricula import lock
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Concept, Curriculum
from tracing.attempts import bulk
from tracing.attempts.selectors import attempts_in
from tracing.mastery.actions.replay import catch_up, catch_up_classroom
from tracing.mastery.live import notify_learners
from tracing.models import Mastery, ModelChoice, ModelVersion
from tracing.versions.actions.choices import automatic_version
from tracing.versions.actions.offers import review_offers
from tracing.versions.actions.training import fit
from tracing.versions.events import Kind
from tracing.versions.histories import read_histories
from tracing.versions.selectors import default_version, version_for

ACTIVATION_JOB = "tracing.activate_version"
REFRESH_JOB = "tracing.refresh_mastery"


@transaction.atomic
def request_activation(classroom: Classroom, version: ModelVersion | None, *, by: User | None) -> None:
    """Queue a switch to `version`, which is also how to roll back. None is today's automatic version."""
    version = version or automatic_version(curriculum_of(classroom))
    _check_usable(version, classroom)
    payload = {"classroom": classroom.pk, "version": version.pk, "by": by.pk if by else None}
    enqueue(ACTIVATION_JOB, Lane.TRACING, payload)
    notify(classroom.topic)


def is_switching(classroom: Classroom) -> bool:
    jobs = open_jobs().filter(name=ACTIVATION_JOB, payload__classroom=classroom.pk)
    # A page is redrawn when the switch is made, which is a moment before its job ends.
    current = version_for(classroom)
    return (jobs.exclude(payload__version=current.pk) if current else jobs).exists()


def activate_version(classroom: Classroom, version: ModelVersion | None, *, by: Actor = None) -> None:
    version = version or automatic_version(curriculum_of(classroom))
    catch_up(version, classroom)  # Before the switch, so that no page ever shows half of it.
    with transaction.atomic():
        events.lock(classroom)
        _check_usable(version, classroom)
        if (left := version_for(classroom)) != version:
            ModelChoice.objects.update_or_create(
                classroom=classroom,
                defaults={"version": version, "previous": left, "declined": left, "offered": None},
            )
            events.record(classroom, Kind.MODEL_VERSION_ACTIVATED, by, version=version.pk)
    catch_up(version, classroom)  # Answers given meanwhile.
    notify_learners(classroom)
    # Not all but `version`'s, since another switch may have overtaken this one.
    in_use = ModelChoice.objects.filter(classroom=classroom).values("version")
    bulk.delete(Mastery.objects.filter(learner__classroom=classroom).exclude(version__in=in_use))


def refresh_mastery(curriculum: Curriculum) -> None:
    """Bring each classroom's mastery up to its own answers. Then refit, and offer whatever is better."""
    for classroom in Classroom.objects.filter(pk__in=attempts_in(curriculum).values("classroom")):
        catch_up_classroom(classroom)
    started, histories = timezone.now(), read_histories(curriculum)
    default = default_version(curriculum)
    if histories.answers and not (default and default.fingerprint == histories.answers.fingerprint()):
        version = ModelVersion(curriculum=curriculum, created_at=started)
        fit(version, histories)
        make_default(version)
    review_offers(curriculum, histories)


@transaction.atomic
def make_default(version: ModelVersion) -> None:
    """Make a classic fit the automatic version, unless one that saw more answers got there first."""
    default = default_version(lock(version.curriculum))
    if default is None or default.created_at <= version.created_at or not default.attempts:
        version.curriculum.model_versions.filter(is_default=True).update(is_default=False)
        version.is_default = True
        version.save(update_fields=["is_default"])


def refresh_after_merge(concept: Concept, **_signal: Any) -> None:
    request_refresh(concept.curriculum)


def request_refresh(curriculum: Curriculum) -> None:
    enqueue(REFRESH_JOB, Lane.HEAVY, {"curriculum": curriculum.pk}, once=True)


def _check_usable(version: ModelVersion, classroom: Classroom) -> None:
    if version.status != ModelVersion.Status.READY:
        raise Refusal(_("%(version)s has not finished training.") % {"version": version})
    if version.curriculum != curriculum_of(classroom):
        message = _("%(classroom)s does not follow the curriculum that %(version)s was trained on.")
        raise Refusal(message % {"classroom": classroom, "version": version})

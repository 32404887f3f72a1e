"""Which version a classroom uses: the curriculum's automatic one, or one activated by hand."""

from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor
from classroom.models import Classroom, User
from core.errors import Refusal
from core.jobs import Lane, enqueue
from core.jobs.queue import open_jobs
from knowledge.curricula.actions.curricula import lock
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Concept, Curriculum
from tracing.attempts import bulk
from tracing.mastery.actions.replay import catch_up
from tracing.mastery.live import notify_learners
from tracing.models import Mastery, ModelChoice, ModelVersion
from tracing.versions.actions.training import fit
from tracing.versions.events import Kind
from tracing.versions.histories import read_histories
from tracing.versions.selectors import default_version

ACTIVATION_JOB = "tracing.activate_version"
REFRESH_JOB = "tracing.refresh_mastery"


def request_activation(classroom: Classroom, version: ModelVersion | None, *, by: User | None) -> None:
    """Queue a switch to `version`, which is also how to roll back. None is the automatic version."""
    if version:
        _check_usable(version, classroom)
    payload = {
        "classroom": classroom.pk,
        "version": version.pk if version else None,
        "by": by.pk if by else None,
    }
    enqueue(ACTIVATION_JOB, Lane.TRACING, payload)


def is_switching(classroom: Classroom) -> bool:
    return open_jobs().filter(name=ACTIVATION_JOB, payload__classroom=classroom.pk).exists()


def activate_version(classroom: Classroom, version: ModelVersion | None, *, by: Actor = None) -> None:
    if version:
        catch_up(version, classroom)  # Before the switch, so that no page ever shows half of it.
    with transaction.atomic():
        events.lock(classroom)
        ModelChoice.objects.filter(classroom=classroom).delete()
        if version:
            _check_usable(version, classroom)
            ModelChoice.objects.create(classroom=classroom, version=version)
        events.record(classroom, Kind.MODEL_VERSION_ACTIVATED, by, version=version.pk if version else None)
    if version:
        catch_up(version, classroom)  # Answers given meanwhile.
    notify_learners(classroom)
    unused = Mastery.objects.filter(learner__classroom=classroom, version__is_default=False)
    bulk.delete(unused.exclude(version=version) if version else unused)


def refresh_mastery(curriculum: Curriculum) -> None:
    """Refit the automatic version if the answers have changed, and bring all mastery in use up to date."""
    started, histories = timezone.now(), read_histories(curriculum)
    default = default_version(curriculum)
    if histories.answers and not (default and default.fingerprint == histories.answers.fingerprint()):
        version = ModelVersion(curriculum=curriculum, created_at=started)
        fit(version, histories)
        del histories
        make_default(version)
    if (default := default_version(curriculum)) and catch_up(default):
        for classroom in _classrooms_on(default):
            notify_learners(classroom)
    for choice in ModelChoice.objects.filter(version__curriculum=curriculum).select_related(
        "classroom", "version"
    ):
        if catch_up(choice.version, choice.classroom):
            notify_learners(choice.classroom)


def make_default(version: ModelVersion) -> None:
    """Make a classic fit the automatic version, unless one that saw more answers got there first."""
    if not _is_newest(version):
        return
    catch_up(version)
    with transaction.atomic():
        lock(version.curriculum)
        if not _is_newest(version):
            return
        version.curriculum.model_versions.filter(is_default=True).update(is_default=False)
        version.is_default = True
        version.save(update_fields=["is_default"])
    # Recording locks each classroom, so it waits for answers being stored. The next catch-up sees those.
    classrooms = _classrooms_on(version)
    for classroom in classrooms:
        events.record(classroom, Kind.MODEL_VERSION_REFITTED, None, version=version.pk)
    catch_up(version)
    for classroom in classrooms:
        notify_learners(classroom)
    older = version.curriculum.model_versions.filter(
        kind=ModelVersion.Kind.CLASSIC, created_at__lt=version.created_at
    )
    chosen = Mastery.objects.filter(version=F("learner__classroom__model_choice__version"))
    bulk.delete(Mastery.objects.filter(version__in=older.filter(is_default=False)).exclude(pk__in=chosen))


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


def _is_newest(version: ModelVersion) -> bool:
    default = default_version(version.curriculum)
    return default is None or default.created_at <= version.created_at or not default.attempts


def _classrooms_on(default: ModelVersion) -> list[Classroom]:
    return list(
        Classroom.objects.filter(pk__in=default.masteries.values("learner__classroom"), model_choice=None)
    )

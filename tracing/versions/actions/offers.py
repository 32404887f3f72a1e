"""Offering a teacher a better version, with what it would do to her classroom's levels."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from classroom import events
from classroom.events import Actor
from classroom.models import Classroom
from core.jobs import Lane, enqueue
from core.live import notify
from knowledge.models import Curriculum
from tracing.mastery.selectors import level_changes
from tracing.models import ModelChoice, ModelVersion
from tracing.versions.actions.choices import pretrained_version
from tracing.versions.contest import Contest
from tracing.versions.events import Kind
from tracing.versions.histories import Histories

REVIEW_JOB = "tracing.review_offers"
RECOUNT_JOB = "tracing.recount_offer"
RECOUNT_AFTER = timedelta(minutes=1)


def request_review(curriculum: Curriculum) -> None:
    enqueue(REVIEW_JOB, Lane.HEAVY, {"curriculum": curriculum.pk}, once=True)


def review_offers(curriculum: Curriculum, histories: Histories) -> None:
    """Give each classroom the best offer that there now is, or take back one that no longer holds."""
    choices = ModelChoice.objects.filter(version__curriculum=curriculum)
    if not choices.exists():
        return
    fits = curriculum.model_versions.filter(status=ModelVersion.Status.READY, attempts__gt=0)
    newest = (
        fits.filter(kind=kind).order_by("-created_at", "pk").first() for kind in ModelVersion.TRAINED_KINDS
    )
    rivals = [*filter(None, newest), pretrained_version(curriculum)]
    contest = Contest(histories)
    for choice in choices.select_related("classroom", "version", "offered", "declined"):
        best = contest.best(choice.version, rivals)
        if best and _is_declined(best, choice.declined, contest):
            best = None
        if best != choice.offered or _may_be_miscounted(choice):
            _offer(choice, best)


def request_recount(choice: ModelChoice) -> None:
    """For a page that shows the offer. Answers keep coming in a lesson, so it is counted once a minute."""
    if choice.counted_at and _may_be_miscounted(choice):
        due = choice.counted_at + RECOUNT_AFTER
        enqueue(RECOUNT_JOB, Lane.TRACING, {"choice": choice.pk}, not_before=due, once=True)


def recount(choice: ModelChoice) -> None:
    if choice.offered:
        _offer(choice, choice.offered)


@transaction.atomic
def decline_offer(classroom: Classroom, version: ModelVersion, *, by: Actor) -> None:
    events.lock(classroom)
    if ModelChoice.objects.filter(classroom=classroom, offered=version).update(
        offered=None, declined=version
    ):
        events.record(classroom, Kind.MODEL_VERSION_DECLINED, by, version=version.pk)
        notify(classroom.topic)


def _is_declined(version: ModelVersion, declined: ModelVersion | None, contest: Contest) -> bool:
    """Every import makes a new fit. One that is no better than the fit she turned down is the same offer."""
    return declined is not None and declined.kind == version.kind and not contest.best(declined, [version])


def _may_be_miscounted(choice: ModelChoice) -> bool:
    """Whatever changes a classroom's answers or thresholds is in its log."""
    if not (choice.offered_id and choice.counted_at):
        return False
    last = choice.classroom.events.order_by("-serial").values_list("created_at", flat=True).first()
    return last is not None and last > choice.counted_at


def _offer(choice: ModelChoice, version: ModelVersion | None) -> None:
    started = timezone.now()
    raised, lowered = level_changes(choice.classroom, version) if version else (0, 0)
    # The teacher may have taken or declined an offer while the levels were being counted.
    unchanged = ModelChoice.objects.filter(
        pk=choice.pk, version=choice.version_id, offered=choice.offered_id, declined=choice.declined_id
    )
    with transaction.atomic():
        if unchanged.update(
            offered=version, levels_raised=raised, levels_lowered=lowered, counted_at=started
        ):
            notify(choice.classroom.topic)

"""The teacher's three decisions. None of them takes a prompt's text, so none can change it."""

from collections.abc import Collection, Iterable
from copy import copy
from datetime import datetime, timedelta
from typing import Any, NoReturn

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor, Kind
from classroom.gate.actions.answers import request_answer
from classroom.gate.actions.reasons import accept_return
from classroom.gate.live import notify_card, notify_decided
from classroom.labelling import screen_by_rules
from classroom.models import Classroom, PromptVersion, Review, Submission, User
from classroom.safety.actions.flags import act_on_screening
from classroom.safety.selectors import teams_that_called_for_help
from core.errors import Conflict, Forbidden, Refusal
from core.jobs import Lane, enqueue

APPLY_REVIEW_JOB = "classroom.apply_review"
# Several times a class.
MAX_AT_ONCE = 200

Decision, Status = Review.Decision, PromptVersion.Status
_OUTCOMES = {
    Decision.PASS: (Status.PASSED, Kind.PROMPT_PASSED),
    Decision.RETURN: (Status.RETURNED, Kind.PROMPT_RETURNED),
    Decision.BLOCK: (Status.BLOCKED, Kind.PROMPT_BLOCKED),
}


@transaction.atomic
def review_prompt(
    prompt: PromptVersion,
    decision: str,
    *,
    by: User,
    tags: Iterable[str] = (),
    reason: str = "",
    starter: str = "",
) -> Review:
    classroom = events.lock(prompt.team.classroom)
    if decision not in Decision.values:
        raise Refusal(_("A prompt can be passed, returned or blocked, and nothing else."))
    # Words sent with a pass or a block are dropped: they would be coaching, even in a control classroom.
    grounds = {}
    if decision == Decision.RETURN:
        if not classroom.allows_returns:
            raise Refusal(_("In a control classroom a prompt can only be passed or blocked."))
        grounds = accept_return(prompt.submission.run.lesson, tags, reason, starter)

    prompt.refresh_from_db(fields=["status", "is_projected"])
    if prompt.status != Status.PENDING or prompt.reviews.filter(taken_back_at=None).exists():
        raise Conflict(_("This prompt is no longer waiting for a decision."))
    return _decide(prompt, decision, classroom, _end_of_grace(classroom), by, **grounds)


@transaction.atomic
def pass_prompts(classroom: Classroom, prompt_ids: Collection[int], *, by: User) -> list[Review]:
    """Pass exactly these, less any that is decided by now, is not cleared, or follows a call for help.

    The decisions share their `effective_at`, by which the desk knows them as one.
    """
    classroom = events.lock(classroom)
    if classroom.study_id:
        raise Forbidden(_("In a study each prompt is decided by itself."))
    _check_count(prompt_ids)
    pending = PromptVersion.objects.filter(
        team__classroom=classroom, pk__in=prompt_ids, status=Status.PENDING
    )
    prompts = pending.select_related("team__classroom", "submission__run__lesson").prefetch_related("reviews")
    prompts = prompts.order_by("pk")
    callers = {run: teams_that_called_for_help(run) for run in {each.submission.run for each in prompts}}
    effective_at = _end_of_grace(classroom)
    return [
        _decide(prompt, Decision.PASS, classroom, effective_at, by)
        for prompt in prompts
        if prompt.is_clear and not prompt.review and prompt.team_id not in callers[prompt.submission.run]
    ]


def _check_count(ids: Collection[int]) -> None:
    if not 1 <= len(ids) <= MAX_AT_ONCE:
        raise Refusal(_("Choose at least one, and at most %(limit)d.") % {"limit": MAX_AT_ONCE})


def _end_of_grace(classroom: Classroom) -> datetime:
    return timezone.now() + timedelta(seconds=classroom.grace_seconds)


def _decide(
    prompt: PromptVersion,
    decision: str,
    classroom: Classroom,
    effective_at: datetime,
    by: User,
    **grounds: Any,
) -> Review:
    review = Review(prompt=prompt, teacher=by, decision=decision, effective_at=effective_at, **grounds)
    review.take(screen_by_rules(review.reason))  # Her own words wait for nothing. The models follow.
    review.save()
    events.record(
        classroom,
        Kind.REVIEW_DECIDED,
        by,
        prompt=prompt.pk,
        review=review.pk,
        decision=decision,
        reason_class=review.reason_class,
        starter=review.starter,
        digest=review.digest,
    )
    act_on_screening(review)
    if classroom.grace_seconds:
        enqueue(APPLY_REVIEW_JOB, Lane.GATE, {"review": review.pk}, not_before=review.effective_at)
        notify_card(prompt.team)
    else:
        review.prompt = copy(prompt)  # The caller's own prompt stays as it was.
        _take_effect(review, classroom)
    return review


@transaction.atomic
def apply_review(review: Review) -> None:
    """Let a decision take effect. Does nothing if it already has, or was taken back."""
    classroom = events.lock(review.prompt.team.classroom)
    review.refresh_from_db(from_queryset=Review.objects.select_related("prompt__team__classroom", "teacher"))
    if not review.taken_back_at and review.prompt.status == Status.PENDING:
        _take_effect(review, classroom)


def _take_effect(review: Review, classroom: Classroom) -> None:
    prompt = review.prompt
    prompt.status, kind = _OUTCOMES[Decision(review.decision)]
    prompt.sent_text = prompt.text if review.decision == Decision.PASS else None
    prompt.save(update_fields=["status", "sent_text"])
    events.record(classroom, kind, review.teacher, prompt=prompt.pk, review=review.pk, tags=review.tags)
    if review.decision == Decision.PASS:
        request_answer(prompt)
    elif review.decision == Decision.RETURN:
        Submission.objects.filter(pk=prompt.submission_id).update(return_count=F("return_count") + 1)
    notify_decided(prompt)


@transaction.atomic
def take_back_review(review: Review, *, by: User | None) -> None:
    classroom = events.lock(review.prompt.team.classroom)
    review = Review.objects.select_related("prompt").get(pk=review.pk)
    if review.taken_back_at:
        return
    if review.prompt.status != Status.PENDING:
        raise Conflict(_("Too late: the team has already seen this decision."))
    review.taken_back_at = timezone.now()
    review.save(update_fields=["taken_back_at"])
    events.record(classroom, Kind.REVIEW_TAKEN_BACK, by, prompt=review.prompt_id, review=review.pk)
    notify_card(review.prompt.team)


@transaction.atomic
def take_back_reviews(classroom: Classroom, review_ids: Collection[int], *, by: User) -> list[int]:
    """Take back all that can be. Returns the ids of those that have already taken effect."""
    events.lock(classroom)
    _check_count(review_ids)
    standing = Review.objects.filter(prompt__team__classroom=classroom, pk__in=review_ids, taken_back_at=None)
    too_late = []
    for review in standing.select_related("prompt__team__classroom").order_by("pk"):
        if review.prompt.status == Status.PENDING:
            take_back_review(review, by=by)
        else:
            too_late.append(review.pk)
    return too_late


def refuse_edit(classroom: Classroom, prompt: PromptVersion | None, *, by: Actor) -> NoReturn:
    """Log an attempt to send other words than the team's. A surrounding transaction would roll that back."""
    events.record(
        classroom,
        Kind.INVARIANT_VIOLATION,
        by,
        prompt=prompt.pk if prompt else None,
        field="edited_prompt",
        refused=True,
    )
    raise Forbidden(_("A team's prompt cannot be edited. The attempt has been logged."))

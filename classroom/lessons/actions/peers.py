"""Teams return each other's prompts."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor, Kind
from classroom.gate.actions.reasons import accept_return
from classroom.gate.live import notify_everyone, notify_team
from classroom.labelling import Screening
from classroom.lessons.actions.runs import begin_work
from classroom.lessons.dealing import deal
from classroom.lessons.selectors.runs import current_run
from classroom.models import LessonRun, Mode, PeerReturn, PromptVersion, Team
from classroom.safety.actions.flags import act_on_screening
from classroom.safety.context import context_of
from classroom.safety.screening import screen_text
from core.errors import Conflict, Refusal


@transaction.atomic
def deal_prompts(run: LessonRun, *, by: Actor, absent: Collection[int] = ()) -> None:
    """Deal among the teams that have handed a prompt in, less the `absent` numbers.

    Dealing again keeps every finished return. The rest are of each team's newest version.
    """
    classroom = events.lock(run.classroom)
    if run.mode != Mode.PEER:
        raise Conflict(_("That is not part of this lesson."))
    present = [team for team in classroom.teams.exclude(number__in=absent) if current_run(team) == run]
    prompts = PromptVersion.objects.filter(submission__run=run, team__in=present)
    newest = {prompt.team_id: prompt for prompt in prompts.order_by("team__number", "number")}
    # If a team's newest version is held or erased, an older one must not go out in its place.
    newest = {
        team: prompt
        for team, prompt in newest.items()
        if prompt.status == PromptVersion.Status.STORED and not prompt.redacted_at
    }
    if len(newest) < 2:
        raise Refusal(_("At least two teams must hand in a prompt first."))

    dealt = PeerReturn.objects.filter(submission__run=run).select_related("submission", "prompt")
    rows = {(row.submission.team_id, row.prompt.team_id): row for row in dealt}
    finished = {pair for pair, row in rows.items() if row.returned_at}
    pairs = deal(
        list(newest), run.lesson.peer_return_count, finished=finished, started=rows.keys() - finished
    )

    kept = {
        (reader, author)
        for reader, author in pairs & rows.keys()
        if rows[reader, author].prompt == newest[author]
    }
    PeerReturn.objects.filter(pk__in=[rows[pair].pk for pair in rows.keys() - finished - kept]).delete()
    PeerReturn.objects.bulk_create(
        PeerReturn(submission_id=newest[reader].submission_id, prompt=newest[author])
        for reader, author in sorted(pairs - kept)
    )
    events.record(classroom, Kind.PEER_PROMPTS_DEALT, by, run=run.pk, pairs=sorted(pairs))
    notify_everyone(classroom)


def return_to_peer(
    team: Team, dealt: PeerReturn, *, tags: Iterable[str], reason: str, starter: str = ""
) -> None:
    lesson = dealt.submission.run.lesson
    grounds = accept_return(lesson, tags, reason, starter)
    _store_return(team, dealt, grounds, screen_text(grounds["reason"], context_of(lesson)))


@transaction.atomic
def _store_return(team: Team, dealt: PeerReturn, grounds: dict[str, Any], screening: Screening) -> None:
    row = begin_work(team, dealt.submission.run).peer_returns.filter(pk=dealt.pk)
    is_held = not screening.is_clear
    if not row.filter(returned_at=None).update(returned_at=timezone.now(), is_held=is_held, **grounds):
        if row.filter(reason=grounds["reason"]).exists():
            return  # A repeated request.
        raise Conflict(_("Your team has already returned this prompt."))

    dealt.refresh_from_db()
    dealt.take(screening)
    dealt.save()
    events.record(
        team.classroom,
        Kind.PEER_RETURNED,
        team,
        prompt=dealt.prompt_id,
        peer_return=dealt.pk,
        tags=dealt.tags,
        reason_class=dealt.reason_class,
        starter=dealt.starter,
        digest=dealt.digest,
    )
    act_on_screening(dealt)
    notify_team(team)
    notify_team(dealt.prompt.team)


@transaction.atomic
def release_peer_return(held: PeerReturn, *, by: Actor) -> None:
    classroom = events.lock(held.submission.team.classroom)
    if PeerReturn.objects.filter(pk=held.pk, is_held=True).update(is_held=False):
        events.record(classroom, Kind.PEER_RETURN_RELEASED, by, peer_return=held.pk)
        notify_everyone(classroom)

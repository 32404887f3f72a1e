from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from functools import cached_property
from itertools import groupby

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery

from classroom.lessons.selectors.drafts import Turn, Writing
from classroom.lessons.selectors.runs import is_chat, published_demonstrations, reopened_run_ids, runs_of
from classroom.lessons.selectors.work import TeamWork, work_on_screens
from classroom.models import (
    Classroom,
    Demonstration,
    LessonRun,
    PromptVersion,
    Review,
    Submission,
    Team,
)

AFTER_ANY_WAIT = 10**10  # Later than any timestamp.
# Of a conversation, on a card. The rest is a link away.
EARLIER_TURNS_SHOWN = 8


class Need(IntEnum):
    """Why a card needs the teacher, the most pressing first."""

    HELP = 0
    FLAGGED = 1
    HELD = 2
    FAILED = 3
    DECISION = 4
    NONE = 5


@dataclass
class DeskCard:
    team: Team
    work: TeamWork | None
    # Where it stands while it needs nothing: by a team's number, or by a learner's code.
    seat: int = 0
    has_alert: bool = False

    @cached_property
    def is_chat(self) -> bool:
        return bool(self.work and self.work.is_chat)

    @cached_property
    def writing(self) -> Writing | None:
        return Writing(self.work) if self.work else None

    @property
    def earlier_turns(self) -> list[Turn]:
        return self.writing.turns[-EARLIER_TURNS_SHOWN - 1 : -1] if self.writing else []

    @property
    def in_grace(self) -> Review | None:
        """A decision that can still be taken back."""
        prompt = self.work.latest if self.work else None
        return prompt.review if prompt and prompt.needs_teacher else None

    @cached_property
    def waiting(self) -> PromptVersion | None:
        prompt = self.work.latest if self.work else None
        return prompt if prompt and prompt.needs_teacher and not prompt.review else None

    @cached_property
    def waiting_since(self) -> datetime | None:
        """When the team began to wait for her, on a prompt or on an answer that is held."""
        if self.waiting:
            return self.waiting.created_at
        return answer.finished_at if self.work and (answer := self.work.held_answer) else None

    @cached_property
    def need(self) -> Need:
        """Outside a chat there are only a few cards, and after a call for help the wait alone decides."""
        has_called = self.work and self.work.has_called_for_help
        if self.has_alert or (self.waiting and (self.waiting.shows_distress or has_called)):
            return Need.HELP
        if self.work and self.is_chat:
            if self.waiting and self.waiting.is_flagged:
                return Need.FLAGGED
            if self.work.held_answer or (self.waiting and self.waiting.status == PromptVersion.Status.HELD):
                return Need.HELD
            if self.work.failed_answer:
                return Need.FAILED
        return Need.DECISION if self.waiting_since else Need.NONE

    @property
    def needs_teacher(self) -> bool:
        return self.need != Need.NONE

    @property
    def order(self) -> float:
        """By need, and then the longest wait on top. The page sorts by it too."""
        within = self.waiting_since.timestamp() if self.waiting_since else self.seat
        return self.need * AFTER_ANY_WAIT + within


def desk_cards(
    classroom: Classroom, run: LessonRun | None, *, team_ids: Collection[str] | None = None
) -> list[DeskCard]:
    """A card for every team, or for those named, in the desk's order."""
    teams = Team.with_solo.filter(classroom=classroom).select_related("learner")
    teams = teams if team_ids is None else teams.filter(pk__in=team_ids)
    reopened, teams_by_run = reopened_run_ids(classroom.pk), defaultdict(list)
    for team in teams.order_by():
        if team.pk in reopened or (run.lesson.is_for(team) if run else not team.is_solo):
            teams_by_run[reopened.get(team.pk)].append(team)
    cards = []
    for reopened_run, group in teams_by_run.items():
        if its_run := runs_of(classroom).get(pk=reopened_run) if reopened_run else run:
            cards += [DeskCard(w.team, w, w.team.number or 0) for w in work_on_screens(its_run, group)]
        else:
            cards += [DeskCard(team, None, team.number or 0) for team in group]
    if chats := [card for card in cards if card.is_chat]:
        _add_seats_and_alerts(chats, classroom)
    return sorted(cards, key=lambda card: card.order)


def _add_seats_and_alerts(cards: list[DeskCard], classroom: Classroom) -> None:
    seats = {pk: seat for seat, pk in enumerate(teams_in_order(classroom).values_list("pk", flat=True), 1)}
    alerted = {
        alert.writer for alert in classroom.alerts.filter(seen_at=None).select_related("team", "learner")
    }
    for card in cards:
        card.seat, card.has_alert = seats[card.team.pk], card.team.writer in alerted


def decisions_in_grace(classroom: Classroom) -> list[list[Review]]:
    """Those on chats, the oldest first. Prompts that were passed at once make one list."""
    reviews = Review.objects.filter(
        prompt__team__classroom=classroom, prompt__status=PromptVersion.Status.PENDING, taken_back_at=None
    ).select_related(
        "prompt__team__learner", "prompt__submission__run__lesson", "prompt__submission__run__classroom"
    )
    on_chats = (review for review in reviews.order_by("pk") if is_chat(review.prompt.submission.run))
    together = groupby(on_chats, key=lambda review: (review.effective_at, review.teacher_id, review.decision))
    return [list(group) for _key, group in together]


def teams_in_order(classroom: Classroom) -> QuerySet[Team]:
    """Numbered teams, and then solo ones."""
    teams = Team.with_solo.filter(classroom=classroom).select_related("learner")
    return teams.order_by(F("number").asc(nulls_last=True), "learner__sort_key", "pk")


def teams_for(run: LessonRun) -> list[Team]:
    return [team for team in teams_in_order(run.classroom) if run.lesson.is_for(team)]


def teams_with_portfolios(classroom: Classroom) -> QuerySet[Team]:
    has_worked = Exists(Submission.objects.filter(team=OuterRef("pk")))
    return teams_in_order(classroom).filter(Q(learner=None) | has_worked)


def projected_prompts(classroom: Classroom, run: LessonRun | None) -> list[PromptVersion]:
    """Those chosen in the open lesson. A prompt blocked or redacted since then drops out."""
    if run is None:
        return []
    chosen = PromptVersion.objects.filter(team__classroom=classroom, submission__run=run, is_projected=True)
    return [prompt for prompt in chosen.order_by("team__number", "pk") if prompt.may_be_projected]


def demonstrations_in(classroom: Classroom) -> QuerySet[Demonstration]:
    """Newest first. `shown_id` names the one that teams see in the same lesson."""
    same_lesson = {
        path: OuterRef(path) for path in ("run__classroom", "run__lesson__course", "run__lesson__number")
    }
    return (
        Demonstration.objects.filter(run__classroom=classroom)
        .annotate(shown_id=Subquery(published_demonstrations().filter(**same_lesson).values("pk")[:1]))
        .select_related("answer")
        .order_by("-pk")
    )

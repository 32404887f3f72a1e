from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import OuterRef, QuerySet, Subquery

from classroom.lessons.selectors.runs import published_demonstrations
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
from core.database.prepared import prepared
from core.live import presence


@dataclass(frozen=True)
class DeskCard:
    team: Team
    work: TeamWork | None

    @property
    def in_grace(self) -> Review | None:
        """A decision that can still be taken back."""
        prompt = self.work.latest if self.work else None
        return prompt.review if prompt and prompt.needs_teacher else None

    @property
    def waiting(self) -> PromptVersion | None:
        prompt = self.work.latest if self.work else None
        return prompt if prompt and prompt.needs_teacher and not prompt.review else None

    @property
    def waiting_since(self) -> datetime | None:
        """When the team began to wait for her, on a prompt or on an answer that is held."""
        if self.waiting:
            return self.waiting.created_at
        return answer.finished_at if self.work and (answer := self.work.held_answer) else None

    @property
    def devices(self) -> int:
        return presence.device_count(self.team.topic)


def desk_cards(classroom: Classroom, run: LessonRun | None) -> list[DeskCard]:
    """A card for every team: those waiting for the teacher first, the longest wait on top."""
    own_runs = {row.team_id: row.run for row in _reopened(classroom)}
    teams = teams_of(classroom)
    teams_by_run = defaultdict(list)
    for team in teams:
        team.classroom = classroom
        teams_by_run[own_runs.get(team.pk, run)].append(team)
    work = {
        each.team: each
        for its_run, group in teams_by_run.items()
        if its_run
        for each in work_on_screens(its_run, group)
    }
    cards = [DeskCard(team, work.get(team)) for team in teams]
    return sorted(
        cards, key=lambda card: (0, card.waiting_since) if card.waiting_since else (1, card.team.number)
    )


@prepared
def teams_of(classroom: Classroom) -> QuerySet[Team]:
    return Team.objects.filter(classroom=classroom)


@prepared
def _reopened(classroom: Classroom) -> QuerySet[Submission]:
    reopened = Submission.objects.filter(team__classroom=classroom, is_reopened=True)
    return reopened.select_related("run__lesson", "run__classroom")


def projected_prompts(classroom: Classroom, run: LessonRun | None) -> list[PromptVersion]:
    """Those chosen in the open lesson. A prompt blocked or redacted since then drops out."""
    return [prompt for prompt in _chosen(classroom, run) if prompt.may_be_projected] if run else []


@prepared
def _chosen(classroom: Classroom, run: LessonRun) -> QuerySet[PromptVersion]:
    chosen = PromptVersion.objects.filter(team__classroom=classroom, submission__run=run, is_projected=True)
    return chosen.order_by("team__number", "number")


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

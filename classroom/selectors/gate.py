from dataclasses import dataclass

from django.db.models import QuerySet

from classroom.models import Classroom, LessonRun, PromptVersion, Team


def open_run(classroom: Classroom) -> LessonRun | None:
    return classroom.runs.filter(closed_at=None).select_related("lesson").first()


def prompts_in(run: LessonRun) -> QuerySet[PromptVersion]:
    """Oldest first, with everything that a page shows about each."""
    return (
        PromptVersion.objects.filter(submission__run=run)
        .select_related("team", "answer", "submission__run__lesson")
        .prefetch_related("reviews")
        .order_by("pk")
    )


@dataclass(frozen=True)
class TeamWork:
    """A team's prompts in one lesson."""

    team: Team
    prompts: list[PromptVersion]

    @property
    def latest(self) -> PromptVersion | None:
        return self.prompts[-1] if self.prompts else None

    @property
    def pending(self) -> PromptVersion | None:
        return self.latest if self.latest and self.latest.status == PromptVersion.Status.PENDING else None


def work_of(team: Team, run: LessonRun) -> TeamWork:
    return TeamWork(team, list(prompts_in(run).filter(team=team)))


def work_by_wait(classroom: Classroom, run: LessonRun) -> list[TeamWork]:
    """Every team's work: those waiting for the teacher first, the longest wait on top."""
    prompts = list(prompts_in(run))
    teams = [TeamWork(team, [p for p in prompts if p.team_id == team.pk]) for team in classroom.teams.all()]
    return sorted(teams, key=lambda work: (0, work.pending.pk) if work.pending else (1, work.team.number))

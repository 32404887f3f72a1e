from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db.models import OuterRef, QuerySet, Subquery

from classroom.lessons.selectors.runs import published_demonstrations, reopened_run_ids, runs_of
from classroom.lessons.selectors.work import TeamWork, work_on_screens
from classroom.models import (
    Classroom,
    Demonstration,
    LessonRun,
    PromptVersion,
    Review,
    Team,
)

AFTER_ANY_WAIT = 10**12  # Later than any timestamp.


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
    def order(self) -> float:
        """Those waiting for the teacher come first, the longest wait on top. The page sorts by it too."""
        return self.waiting_since.timestamp() if self.waiting_since else AFTER_ANY_WAIT + self.team.pk


def desk_cards(
    classroom: Classroom, run: LessonRun | None, *, team_ids: Collection[str] | None = None
) -> list[DeskCard]:
    """A card for every team, or for those named, in the desk's order."""
    teams = Team.with_solo.filter(classroom=classroom).prefetch_related("learner")
    teams = teams if team_ids is None else teams.filter(pk__in=team_ids)
    reopened, teams_by_run = reopened_run_ids(classroom.pk), defaultdict(list)
    for team in teams.order_by():
        if team.pk in reopened or (run.lesson.is_for(team) if run else not team.is_solo):
            teams_by_run[reopened.get(team.pk)].append(team)
    cards = []
    for reopened_run, group in teams_by_run.items():
        if its_run := runs_of(classroom).get(pk=reopened_run) if reopened_run else run:
            cards += [DeskCard(work.team, work) for work in work_on_screens(its_run, group)]
        else:
            cards += [DeskCard(team, None) for team in group]
    return sorted(cards, key=lambda card: card.order)


def projected_prompts(classroom: Classroom, run: LessonRun | None) -> list[PromptVersion]:
    """Those chosen in the open lesson. A prompt blocked or redacted since then drops out."""
    if run is None:
        return []
    chosen = PromptVersion.objects.filter(team__classroom=classroom, submission__run=run, is_projected=True)
    return [prompt for prompt in chosen.order_by("team__number", "number") if prompt.may_be_projected]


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

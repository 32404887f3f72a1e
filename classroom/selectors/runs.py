from django.db.models import QuerySet

from classroom.models import Classroom, Demonstration, LessonRun, Team
from core.prepared import prepared


def runs_of(classroom: Classroom) -> QuerySet[LessonRun]:
    return classroom.runs.select_related("lesson").order_by("opened_at")


@prepared
def _open_runs(classroom: Classroom) -> QuerySet[LessonRun]:
    return LessonRun.objects.filter(classroom=classroom, closed_at=None).select_related("lesson")


@prepared
def _reopened_runs(team: Team) -> QuerySet[LessonRun]:
    reopened = LessonRun.objects.filter(submissions__team=team, submissions__is_reopened=True)
    return reopened.select_related("lesson").order_by("opened_at")


def open_run(classroom: Classroom) -> LessonRun | None:
    return _in(classroom, _open_runs.first(classroom))


def current_run(team: Team) -> LessonRun | None:
    """The lesson on a team's screen: one reopened for it, or else the class's."""
    return _in(team.classroom, _reopened_runs.first(team)) or open_run(team.classroom)


def _in(classroom: Classroom, run: LessonRun | None) -> LessonRun | None:
    if run:
        run.classroom = classroom  # Spares a query.
    return run


def published_demonstration(run: LessonRun) -> Demonstration | None:
    published = run.demonstrations.exclude(published_at=None).filter(
        answer__hidden_at=None, answer__redacted_at=None
    )
    return published.select_related("answer").order_by("published_at").last()

from django.db.models import QuerySet

from classroom.models import Classroom, Demonstration, LessonRun, Team


def runs_of(classroom: Classroom) -> QuerySet[LessonRun]:
    return classroom.runs.select_related("lesson").order_by("opened_at")


def open_run(classroom: Classroom) -> LessonRun | None:
    return runs_of(classroom).filter(closed_at=None).first()


def current_run(team: Team) -> LessonRun | None:
    """The lesson on a team's screen: one reopened for it, or else the class's."""
    reopened = runs_of(team.classroom).filter(submissions__team=team, submissions__is_reopened=True)
    return reopened.first() or open_run(team.classroom)


def published_demonstration(run: LessonRun) -> Demonstration | None:
    published = run.demonstrations.exclude(published_at=None).filter(
        answer__hidden_at=None, answer__redacted_at=None
    )
    return published.select_related("answer").order_by("published_at").last()

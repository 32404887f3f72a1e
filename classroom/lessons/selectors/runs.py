from django.db.models import Q, QuerySet

from classroom.models import Classroom, Demonstration, LessonRun, Team
from core.database.rows import one_or_none


def runs_of(classroom: Classroom) -> QuerySet[LessonRun]:
    return classroom.runs.select_related("lesson").order_by("opened_at")


def other_runs_of_lesson(run: LessonRun) -> list[LessonRun]:
    """Those of the lesson's other versions, oldest first. There are seldom any."""
    others = set(run.of_all_versions().values_list("pk", flat=True)) - {run.pk}
    return list(runs_of(run.classroom).filter(pk__in=others).order_by("pk")) if others else []


def open_run(classroom: Classroom) -> LessonRun | None:
    return one_or_none(classroom.runs.filter(closed_at=None).select_related("lesson"))


def current_run(team: Team) -> LessonRun | None:
    """The lesson on a team's screen: one reopened for it, or else the class's."""
    reopened = team.submissions.filter(is_reopened=True).values_list("run", flat=True)
    return runs_of(team.classroom).get(pk=reopened[0]) if reopened else open_run(team.classroom)


def is_any_lesson_open(classroom: Classroom) -> bool:
    """For the class, or for a single team."""
    return classroom.runs.filter(Q(closed_at=None) | Q(submissions__is_reopened=True)).exists()


def published_demonstration(run: LessonRun) -> Demonstration | None:
    """It stays through an edit of the lesson. A closed run keeps the one that its teams saw."""
    published = published_demonstrations().filter(run__in=run.of_all_versions())
    if run.closed_at:
        published = published.filter(Q(run=run) | Q(published_at__lte=run.closed_at))
    return published.select_related("answer").first()


def published_demonstrations() -> QuerySet[Demonstration]:
    """Those whose answers may be read, the latest first. Teams see only a lesson's latest."""
    readable = {"answer__is_held": False, "answer__hidden_at": None, "answer__redacted_at": None}
    published = Demonstration.objects.filter(published_at__isnull=False, **readable)
    return published.order_by("-published_at", "-pk")

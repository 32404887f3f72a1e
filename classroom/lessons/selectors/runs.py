from django.db.models import Q, QuerySet

from classroom.models import Classroom, Demonstration, LessonRun, Team
from core.database.prepared import prepared


def runs_of(classroom: Classroom) -> QuerySet[LessonRun]:
    return classroom.runs.select_related("lesson").order_by("opened_at")


@prepared
def _open_runs(classroom: Classroom) -> QuerySet[LessonRun]:
    return LessonRun.objects.filter(classroom=classroom, closed_at=None).select_related("lesson")


@prepared
def _reopened_runs(team: Team) -> QuerySet[LessonRun]:
    reopened = LessonRun.objects.filter(submissions__team=team, submissions__is_reopened=True)
    return reopened.select_related("lesson").order_by("opened_at")


@prepared
def _runs_of_lesson(classroom: int, course: int, number: int) -> QuerySet[LessonRun]:
    runs = LessonRun.objects.filter(classroom=classroom, lesson__course=course, lesson__number=number)
    return runs.select_related("lesson").order_by("pk")


def other_runs_of_lesson(run: LessonRun) -> list[LessonRun]:
    """The rest of `run.of_all_versions()`, oldest first, read cheaply enough for every live page."""
    runs = _runs_of_lesson(run.classroom_id, run.lesson.course_id, run.lesson.number)
    return [each for each in runs if each != run]


def open_run(classroom: Classroom) -> LessonRun | None:
    return _in(classroom, _open_runs.first(classroom))


def current_run(team: Team) -> LessonRun | None:
    """The lesson on a team's screen: one reopened for it, or else the class's."""
    return _in(team.classroom, _reopened_runs.first(team)) or open_run(team.classroom)


def _in(classroom: Classroom, run: LessonRun | None) -> LessonRun | None:
    if run:
        run.classroom = classroom  # Spares a query.
    return run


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

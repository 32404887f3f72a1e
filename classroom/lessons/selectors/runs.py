from django.db.models import Q, QuerySet

from classroom.models import Classroom, Demonstration, Gate, Learner, LessonRun, Mode, Team
from core.database.rows import fetch, one_or_none


def runs_of(classroom: Classroom) -> QuerySet[LessonRun]:
    return classroom.runs.select_related("lesson").order_by("opened_at")


def other_runs_of_lesson(run: LessonRun) -> list[LessonRun]:
    """Those of the lesson's other versions, oldest first. There are seldom any."""
    others = fetch(
        "SELECT run.id FROM classroom_lessonrun run JOIN classroom_lesson lesson ON lesson.id = run.lesson_id"
        " WHERE run.classroom_id = %s AND lesson.course_id = %s AND lesson.number = %s AND run.id <> %s"
        " ORDER BY run.id",
        *(run.classroom_id, run.lesson.course_id, run.lesson.number, run.pk),
    )
    return [runs_of(run.classroom).get(pk=pk) for (pk,) in others]


def open_run(classroom: Classroom) -> LessonRun | None:
    return one_or_none(classroom.runs.filter(closed_at=None).select_related("lesson"))


def last_closed_run(classroom: Classroom) -> LessonRun | None:
    return runs_of(classroom).exclude(closed_at=None).order_by("closed_at").last()


def run_around(team: Team) -> LessonRun | None:
    """One reopened for the team, or else the class's, which may be for the other kind of card."""
    reopened = reopened_run_ids(team.classroom_id).get(team.pk)
    return runs_of(team.classroom).get(pk=reopened) if reopened else open_run(team.classroom)


def current_run(team: Team) -> LessonRun | None:
    """The lesson on a team's screen."""
    run = run_around(team)
    return run if run and run.lesson.is_for(team) else None


def solo_team_of(learner: Learner) -> Team | None:
    return Team.with_solo.filter(learner=learner).select_related("classroom", "learner").first()


def solo_run(learner: Learner) -> LessonRun | None:
    """The lesson that she can work on by herself now."""
    team = solo_team_of(learner)
    return current_run(team) if team else None


def is_chat(run: LessonRun) -> bool:
    """Whether its screens show messages and replies. Otherwise they show the versions of a team's prompt."""
    has_own_flow = run.lesson.is_individual or {run.lesson.gate, run.gate} != {Gate.EVERY}
    return run.mode == Mode.LOOP and (has_own_flow or not run.is_prompt_only)


def reopened_run_ids(classroom_id: int) -> dict[int, int]:
    """By the id of each team that has had a lesson reopened."""
    rows = fetch(
        "SELECT team_id, run_id FROM classroom_submission JOIN classroom_team team ON team.id = team_id"
        " WHERE team.classroom_id = %s AND is_reopened",
        classroom_id,
    )
    return dict(rows)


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

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import itemgetter

from django.db.models import Count

from classroom.models import Classroom, Learner, LessonRun, Membership, Mode, Team
from research.consent.selectors import learners_with_consent
from research.export.columns import DERIVED, Column, Record, Type
from research.export.origins import PATHS, Paths
from research.export.scope import Scope
from research.export.tables.base import LEARNER, RUN, table


@table(
    "classrooms",
    "A classroom, at its creation",
    "학급(만든 시각)",
    [
        Column("school_id", Type.ID, "School id", "학교 번호", "school"),
        Column("teacher_ids", Type.LIST, "Teachers' pseudonymous ids", "교사 가명 번호", DERIVED),
        Column("language", Type.TEXT, "Language", "언어"),
        Column("time_zone", Type.TEXT, "Time zone", "시간대"),
        Column("enrolled", Type.INTEGER, "Learners enrolled", "전체 학습자 수"),
        Column("consenting", Type.INTEGER, "Learners who consent", "동의한 학습자 수", DERIVED),
    ],
    never=["team", "lesson"],
)
def classrooms(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    consenting = defaultdict(set)
    for origin, _row in scope.values(Learner.objects.all(), PATHS[Learner]):
        if scope.admits(origin):
            consenting[origin.classroom].add(origin.learner)
    rows = Classroom.objects.annotate(enrolled=Count("learners"))
    for record in scope.records(rows, Paths("pk", "created_at"), columns):
        teachers = scope.classrooms[record["pk"]].teachers.order_by("pk").values_list("pk", flat=True)
        yield record | {
            "teacher_ids": list(teachers),
            "consenting": len(consenting[record["pk"]]),
        }


@table(
    "teams",
    "A team",
    "조",
    [Column("team_id", Type.ID, "Team id, as in events", "조 고유 번호", "pk")],
    never=["lesson", "time"],
)
def teams(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    return scope.records(Team.objects.all(), Paths("classroom", team="pk"), columns)


@table(
    "learners",
    "A consenting learner, in today's team",
    "동의한 학습자(오늘의 조)",
    [*LEARNER, Column("consent_date", Type.DATE, "Date on the consent form", "동의서 날짜")],
    never=["lesson", "time"],
)
def learners(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    records = scope.records(learners_with_consent(scope.study), PATHS[Learner], columns, "sort_key")
    yield from sorted(records, key=itemgetter("classroom_id", "sort_key"))


@table(
    "memberships",
    "A learner's stay in a team",
    "학습자가 한 조에 속한 기간",
    [
        *LEARNER,
        Column("starts_on", Type.DATE, "First day", "첫날"),
        Column("ends_on", Type.DATE, "First day no longer in the team", "조를 떠난 날"),
        Column("started_at", Type.TIME, "Joined (UTC)", "조에 들어온 시각(UTC)"),
        Column("ended_at", Type.TIME, "Left (UTC)", "조를 떠난 시각(UTC)"),
    ],
    never=["lesson", "time"],
)
def memberships(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    return scope.records(Membership.objects.all(), Paths("team__classroom", "", "team", "learner"), columns)


@table(
    "lesson_runs",
    "A classroom's run of a lesson, at its opening",
    "학급의 차시 진행(연 시각)",
    [
        RUN,
        Column("course_id", Type.ID, "Course id", "과정 번호", "lesson__course"),
        Column("lesson_version", Type.ID, "Lesson version", "차시 판", "lesson__version"),
        Column("title", Type.TEXT, "Title", "제목", "lesson__title_ko"),
        Column("mode", Mode, "Mode", "진행 방식"),
        Column("closed_at", Type.TIME, "Closed (UTC)", "닫은 시각(UTC)"),
    ],
    never=["team"],
)
def lesson_runs(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    return scope.records(LessonRun.objects.all(), PATHS[LessonRun], columns)

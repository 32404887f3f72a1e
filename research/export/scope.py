"""Which rows an export holds, and the columns that every row carries."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from classroom.models import Condition, LessonRun, Membership, Study, Team
from research.analysis.summaries import summaries_by_arm
from research.consent.selectors import SharedWork, exportable_learners
from research.export.columns import DERIVED, Column, Record, Table, Type
from research.export.origins import Origin, Paths
from research.export.texts import Texts
from research.fidelity.selectors import fidelity
from research.protocol.selectors import counted_classrooms

SHARED = [
    Column("study", Type.TEXT, "Study", "연구", DERIVED),
    Column("arm", Condition, "Arm", "조건", DERIVED),
    Column("classroom_id", Type.ID, "Classroom id", "학급 번호", DERIVED),
    Column("classroom", Type.TEXT, "Classroom name", "학급 이름", DERIVED),
    Column(
        "team", Type.ID, "Team number; a learner's is that of the time", "조(학습자는 그때의 조)", DERIVED
    ),
    Column("lesson", Type.ID, "Lesson number", "차시", DERIVED),
    Column("time", Type.TIME, "Time (UTC)", "시각(UTC)", DERIVED),
    Column("date", Type.DATE, "Date in the classroom's time zone", "학급 시간대의 날짜", DERIVED),
]
LEARNER = [
    Column("learner_id", Type.ID, "Learner id", "학습자 번호", DERIVED),
    Column("learner", Type.TEXT, "Learner's code", "학습자 코드", DERIVED),
]
RUN = Column("run_id", Type.ID, "Id in lesson_runs", "차시 진행 번호", DERIVED)
Reader = Callable[["Scope", Sequence[Column]], Iterable[Record]]


def table(
    name: str, english: str, korean: str, columns: list[Column], *, never: Sequence[str] = ()
) -> Callable[[Reader], Table]:
    """Declare a table over its reader. `english` and `korean` say what one row is."""
    empty = (*never, "date") if "time" in never and "date" not in never else tuple(never)
    return lambda read: Table(name, english, korean, [*SHARED, *columns], lambda s: read(s, columns), empty)


class Scope:
    """A study less its rehearsals and less those who have not consented."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.taken_at = timezone.now()
        self.classrooms = counted_classrooms(study).order_by("pk").in_bulk()
        consenting = exportable_learners(study).filter(classroom__in=self.classrooms)
        self.learners: dict[int, str] = dict(consenting.values_list("pk", "code"))
        self.shared_work = SharedWork(study)
        self._teams = dict(Team.objects.filter(classroom__study=study).values_list("pk", "number"))
        runs = LessonRun.objects.filter(classroom__study=study)
        self._lessons = dict(runs.values_list("pk", "lesson__number"))
        self._memberships: dict[int, list[Membership]] = defaultdict(list)
        for membership in Membership.objects.filter(team__classroom__study=study):
            self._memberships[membership.learner_id].append(membership)

    @cached_property
    def texts(self) -> Texts:
        return Texts(self)

    @cached_property
    def summaries(self) -> dict[str, Any]:
        return summaries_by_arm(self.study)

    @cached_property
    def fidelity(self) -> dict[str, Any]:
        return fidelity(self.study)

    def admits(self, origin: Origin) -> bool:
        if origin.learner:
            return origin.learner in self.learners
        if origin.team and origin.time:
            return self.shared_work.may_use_counts(origin.team, origin.time)
        return True

    def values(self, rows: QuerySet[Any], paths: Paths, *lookups: str) -> Iterator[tuple[Origin, Record]]:
        """The study's rows, admitted or not, oldest first."""
        rows = rows.filter(**{f"{paths.classroom}__in": self.classrooms}).order_by("pk")
        for values in rows.values(*{"pk", *filter(None, paths), *lookups}).iterator():
            yield paths.origin(values), values

    def records(
        self, rows: QuerySet[Any], paths: Paths, columns: Sequence[Column], *also: str
    ) -> Iterator[Record]:
        """The admitted rows with their stored columns filled in, their `origin`, and `also` as looked up."""
        stored = {column.name: column.lookup for column in columns if column.source != DERIVED}
        for origin, values in self.values(rows, paths, *stored.values(), *also):
            if self.admits(origin):
                own = {name: values[lookup] for name, lookup in stored.items()}
                yield {**values, **self.place(origin), **own, "origin": origin}

    def place(self, origin: Origin) -> Record:
        classroom = self.classrooms[origin.classroom]
        day = origin.time.astimezone(classroom.zone).date() if origin.time else None
        team = origin.team or self._team_of(origin.learner, origin.time or self.taken_at)
        return {
            "study": self.study.name,
            "arm": classroom.condition,
            "classroom_id": classroom.pk,
            "classroom": classroom.name,
            "team": self._teams[team] if team else None,
            "lesson": self._lessons[origin.run] if origin.run else None,
            "run_id": origin.run,
            "time": origin.time,
            "date": day,
            "learner_id": origin.learner,
            "learner": self.learners[origin.learner] if origin.learner else None,
        }

    def _team_of(self, learner: int | None, moment: datetime) -> int | None:
        stays = self._memberships[learner] if learner else ()
        return next((stay.team_id for stay in stays if stay.covers(moment)), None)

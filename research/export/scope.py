"""What the tables of one export are read from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from classroom.models import LessonRun, Membership, Study, Team
from research.analysis.summaries import summaries_by_arm
from research.export.admission import Admission
from research.export.columns import DERIVED, Column, Record
from research.export.origins import Origin, Paths
from research.export.texts import Texts
from research.fidelity.selectors import fidelity


class Scope(Admission):
    """The admitted rows, each with its arm, classroom, team and lesson, and the study's results."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.taken_at = timezone.now()
        super().__init__(study)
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

"""Which rows an export may hold."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from classroom.models import Study
from research.consent.selectors import SharedWork, exportable_learners
from research.export.columns import Record
from research.export.origins import Origin, Paths
from research.protocol.selectors import counted_classrooms


class Admission:
    """Decides which rows an export includes: no rehearsals, and nobody without consent."""

    def __init__(self, study: Study) -> None:
        self.classrooms = counted_classrooms(study).order_by("pk").in_bulk()
        consenting = exportable_learners(study).filter(classroom__in=self.classrooms)
        self.learners: dict[int, str] = dict(consenting.values_list("pk", "code"))
        self.shared_work = SharedWork(study)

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

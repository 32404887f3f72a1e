from collections import Counter
from typing import Any

from django.db.models import Case, Count, F, FloatField, QuerySet, Sum, Value, When
from django.db.models.functions import Coalesce

from classroom.models import Classroom, Learner
from tracing.attempts.selectors import attempts_in
from tracing.mastery.models import STALE
from tracing.mastery.tracks import in_chunks, tracks_from
from tracing.models import Level, Mastery, ModelVersion, Thresholds
from tracing.versions.histories import rows_of, running_model
from tracing.versions.selectors import version_for


def masteries_in_use() -> QuerySet[Mastery]:
    """`masteries_in`, for lists that span classrooms."""
    return Mastery.objects.filter(version=F("learner__classroom__model_choice__version"))


def masteries_in(classroom: Classroom) -> QuerySet[Mastery]:
    """What the version that the classroom uses believes about its learners."""
    return masteries_under(version_for(classroom), classroom)


def masteries_under(version: ModelVersion | None, classroom: Classroom) -> QuerySet[Mastery]:
    # With a join instead, SQLite may read the version's rows for every classroom.
    return Mastery.objects.filter(version=version, learner__in=classroom.learners.all())


def masteries_of(learner: Learner) -> QuerySet[Mastery]:
    """A row for each concept that the learner has answered, in the order of the concepts' ids."""
    masteries = masteries_in(learner.classroom).filter(learner=learner)
    return masteries.select_related("concept").order_by("concept__code")


def thresholds_of(classroom: Classroom) -> Thresholds:
    return Thresholds.objects.filter(classroom=classroom).first() or Thresholds()


def with_levels(masteries: QuerySet[Mastery], thresholds: Thresholds | None = None) -> QuerySet[Mastery]:
    """Add `level`: `Thresholds.level` in SQL. Without `thresholds`, each row's classroom gives its own."""

    def threshold(name: str) -> Coalesce | float:
        if thresholds:
            return getattr(thresholds, name)
        return Coalesce(
            f"learner__classroom__thresholds__{name}", getattr(Thresholds(), name), output_field=FloatField()
        )

    return masteries.annotate(
        level=Case(
            When(attempts__lt=threshold("min_attempts"), then=Value(Level.UNKNOWN.value)),
            When(p_know__lt=threshold("low_below"), then=Value(Level.LOW.value)),
            When(p_know__gte=threshold("high_from"), is_proven=True, then=Value(Level.HIGH.value)),
            default=Value(Level.MID.value),
        )
    )


def levels_in(classroom: Classroom) -> QuerySet[Any]:
    """`masteries_in`, each with its `level`."""
    return with_levels(masteries_in(classroom), thresholds_of(classroom))


def level_changes(classroom: Classroom, version: ModelVersion) -> tuple[int, int]:
    """How many of the classroom's levels `version` would raise, and how many it would lower."""
    level_of, model, steps = thresholds_of(classroom).level, running_model(version), Counter[bool]()
    levels = levels_in(classroom).exclude(level=Level.UNKNOWN)
    for learner_ids in in_chunks(_attempt_counts(version, classroom)):
        tracks = tracks_from(rows_of(learner_ids), version, model)
        for learner, concept, now in levels.filter(learner__in=learner_ids).values_list(
            "learner", "concept", "level"
        ):
            track = tracks.get((learner, concept))
            if track and (then := level_of(track.attempts, track.p_know, track.is_proven)) != now:
                steps[Level.values.index(then) > Level.values.index(now)] += 1
    return steps[True], steps[False]


def learners_behind(version: ModelVersion, classroom: Classroom) -> dict[int, int]:
    """The learners whose mastery does not reflect their attempts, and how many attempts each has."""
    stored, masteries = _attempt_counts(version, classroom), masteries_under(version, classroom)
    reflected = dict(masteries.values_list("learner").annotate(Sum("attempts")))
    behind = {learner for learner in stored | reflected if stored.get(learner) != reflected.get(learner)}
    behind.update(masteries.filter(recent=STALE).values_list("learner", flat=True))
    return {learner: stored.get(learner, 0) for learner in behind}


def _attempt_counts(version: ModelVersion, classroom: Classroom) -> dict[int, int]:
    attempts = attempts_in(version.curriculum).filter(classroom=classroom)
    return dict(attempts.values_list("learner").annotate(Count("pk")))

from django.db.models import Case, Count, F, FloatField, Q, QuerySet, Sum, Value, When
from django.db.models.functions import Coalesce

from classroom.models import Classroom, Learner
from tracing.attempts.selectors import attempts_in
from tracing.models import Level, Mastery, ModelVersion, Thresholds
from tracing.versions.selectors import version_for


def masteries_in_use() -> QuerySet[Mastery]:
    """`masteries_in`, for lists that span classrooms."""
    chosen = Q(version=F("learner__classroom__model_choice__version"))
    return Mastery.objects.filter(chosen | Q(version__is_default=True, learner__classroom__model_choice=None))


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


def with_levels(masteries: QuerySet[Mastery]) -> QuerySet[Mastery]:
    """Add `level`: `Thresholds.level` in SQL, for lists that span classrooms."""

    def threshold(name: str) -> Coalesce:
        return Coalesce(
            f"learner__classroom__thresholds__{name}", getattr(Thresholds(), name), output_field=FloatField()
        )

    return masteries.annotate(
        level=Case(
            When(attempts__lt=threshold("min_attempts"), then=Value(Level.UNKNOWN.value)),
            When(p_know__lt=threshold("low_below"), then=Value(Level.LOW.value)),
            When(p_know__gte=threshold("high_from"), then=Value(Level.HIGH.value)),
            default=Value(Level.MID.value),
        )
    )


def learners_behind(version: ModelVersion, classroom: Classroom | None = None) -> dict[int, int]:
    """The learners with attempts that their mastery does not reflect, and how many attempts each has."""
    attempts, masteries = attempts_in(version.curriculum), version.masteries.all()
    if classroom:
        attempts, masteries = attempts.filter(classroom=classroom), masteries_under(version, classroom)
    stored = attempts.values_list("learner").annotate(Count("pk"))
    reflected = dict(masteries.values_list("learner").annotate(Sum("attempts")))
    return {learner: count for learner, count in stored if reflected.get(learner) != count}

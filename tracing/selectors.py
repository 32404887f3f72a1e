from django.db.models import Case, Count, F, FloatField, Max, Q, QuerySet, Sum, Value, When
from django.db.models.functions import Coalesce

from classroom.models import Classroom, Learner
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Curriculum
from tracing.bkt import Parameters
from tracing.models import Attempt, Level, Mastery, ModelVersion, Thresholds
from tracing.models.attempts import AttemptQuerySet


def default_version(curriculum: Curriculum) -> ModelVersion | None:
    """The newest classic fit, which serves every classroom that has not chosen a version."""
    return curriculum.model_versions.filter(is_default=True).first()


def chosen_version(classroom: Classroom) -> ModelVersion | None:
    return ModelVersion.objects.filter(choices__classroom=classroom).first()


def version_for(classroom: Classroom) -> ModelVersion | None:
    return chosen_version(classroom) or default_version(curriculum_of(classroom))


def versions_in_use(curriculum: Curriculum) -> QuerySet[ModelVersion]:
    return curriculum.model_versions.filter(Q(is_default=True) | Q(choices__isnull=False)).distinct()


def parameters_of(version: ModelVersion, **filters: object) -> dict[int, Parameters]:
    """The fitted parameters, by concept id."""
    rows = version.parameters.filter(**filters).values_list("concept", *Parameters._fields)
    return {concept: Parameters(*values) for concept, *values in rows}


def attempts_in(curriculum: Curriculum) -> AttemptQuerySet:
    return Attempt.objects.counted().filter(concept__curriculum=curriculum)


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


def last_sequence(classroom: Classroom) -> int:
    """The highest sequence number used or set aside. Lock the classroom before taking the next."""
    used = classroom.attempts.aggregate(last=Max("sequence", default=0))
    set_aside = classroom.import_batches.aggregate(last=Max("last_sequence", default=0))
    return max(used["last"], set_aside["last"])

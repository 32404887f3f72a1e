from django.db.models import Q, QuerySet

from classroom.models import Classroom
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Curriculum
from tracing.bkt import Parameters
from tracing.models import ModelVersion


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

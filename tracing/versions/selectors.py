from django.db.models import Q, QuerySet

from classroom.models import Classroom
from knowledge.models import Curriculum
from tracing.bkt import Parameters
from tracing.models import ModelChoice, ModelVersion


def default_version(curriculum: Curriculum) -> ModelVersion | None:
    """The automatic version: the classic fit made after the last import."""
    return curriculum.model_versions.filter(is_default=True).first()


def version_for(classroom: Classroom) -> ModelVersion | None:
    """None until the classroom's first answer, when it starts on the pretrained model."""
    return ModelVersion.objects.filter(choices__classroom=classroom).first()


def choice_of(classroom: Classroom) -> ModelChoice | None:
    choices = ModelChoice.objects.filter(classroom=classroom)
    return choices.select_related("version", "previous", "offered").first()


def versions_in_use(curriculum: Curriculum) -> QuerySet[ModelVersion]:
    return curriculum.model_versions.filter(Q(is_default=True) | Q(choices__isnull=False)).distinct()


def parameters_of(version: ModelVersion, **filters: object) -> dict[int, Parameters]:
    """The fitted parameters, by concept id."""
    rows = version.parameters.filter(**filters).values_list("concept", *Parameters._fields)
    return {concept: Parameters(*values) for concept, *values in rows}

from django.db.models import QuerySet
from django_filters.rest_framework import CharFilter, ChoiceFilter, FilterSet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin

from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from classroom.people.access import within_classrooms
from core.api.fields import IdFilter
from tracing.mastery.selectors import masteries_in_use, with_levels
from tracing.models import Level, Mastery


class MasterySerializer(serializers.ModelSerializer[Mastery]):
    """It has no id, because the row is derived from attempts."""

    classroom = serializers.IntegerField(source="learner.classroom_id")
    learner_code = serializers.CharField(source="learner.code")
    concept_code = serializers.CharField(source="concept.code")
    level = serializers.ChoiceField(
        Level.choices, help_text="By the classroom's thresholds. `high` needs `is_proven`."
    )
    is_proven = serializers.BooleanField(
        help_text="Whether the latest answers are evidence enough for `high`."
    )
    p_model = serializers.FloatField(help_text="The model's own mastery, which `p_know` follows.")
    model_version = serializers.IntegerField(source="version_id")

    class Meta:
        model = Mastery
        fields = [
            "classroom", "learner", "learner_code", "concept", "concept_code", "attempts", "level", "p_know",
            "p_learn", "p_forget", "p_guess", "p_slip", "model_version", "is_proven", "p_model",
        ]  # fmt: skip


class MasteryFilters(FilterSet):
    classroom = IdFilter("learner__classroom")
    learner = IdFilter()
    learner_code = CharFilter("learner__code")
    concept = IdFilter()
    concept_code = CharFilter("concept__code")
    level = ChoiceFilter(choices=Level.choices)


@extend_schema_view(list=extend_schema(summary="List mastery"))
class Masteries(ListModelMixin, Resource):
    """Where each learner stands on each concept after the newest answer, by the classroom's model version."""

    area = Area.LEARNING
    queryset = with_levels(masteries_in_use()).select_related("learner", "concept")
    serializer_class = MasterySerializer
    filterset_class = MasteryFilters

    def get_queryset(self) -> QuerySet[Mastery]:
        own = within_classrooms(super().get_queryset(), "learner__classroom", self.user)
        return own.order_by("learner_id", "concept_id")

from django.db.models import QuerySet
from django_filters.rest_framework import BooleanFilter, ChoiceFilter, FilterSet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from core.api.fields import IdFilter
from knowledge.curricula.access import concepts_of, curricula_of
from tracing.models import ConceptParameters, ModelVersion


class ModelVersionSerializer(serializers.ModelSerializer[ModelVersion]):
    preset = serializers.CharField(help_text="A transformer's size. Empty for classic BKT.")

    class Meta:
        model = ModelVersion
        fields = [
            "id", "curriculum", "kind", "preset", "status", "progress", "problem", "is_default", "attempts",
            "fingerprint", "seed", "parameter_count", "held_out_auc", "held_out_rmse", "created_at",
        ]  # fmt: skip
        read_only_fields = fields


class ConceptParametersSerializer(serializers.ModelSerializer[ConceptParameters]):
    concept_code = serializers.CharField(source="concept.code")

    class Meta:
        model = ConceptParameters
        fields = ["concept", "concept_code", "attempts", "prior", "learn", "forget", "guess", "slip"]


class ModelVersionFilters(FilterSet):
    curriculum = IdFilter()
    kind = ChoiceFilter(choices=ModelVersion.Kind.choices)
    status = ChoiceFilter(choices=ModelVersion.Status.choices)
    is_default = BooleanFilter()


@extend_schema_view(
    list=extend_schema(summary="List model versions"), retrieve=extend_schema(summary="Read a model version")
)
class ModelVersions(ListModelMixin, RetrieveModelMixin, Resource):
    """Fits of classic BKT and of the transformer to the caller's curricula, newest first."""

    area = Area.LEARNING
    queryset = ModelVersion.objects.defer("report").order_by("-pk")
    serializer_class = ModelVersionSerializer
    filterset_class = ModelVersionFilters

    def get_queryset(self) -> QuerySet[ModelVersion]:
        return super().get_queryset().filter(curriculum__in=curricula_of(self.user))

    @extend_schema(summary="List a version's parameters", responses=ConceptParametersSerializer(many=True))
    @action(["get"], detail=True, filter_backends=[])
    def parameters(self, request: Request, pk: int) -> Response:
        """The static parameters of each concept that it was fitted on. Any other runs on the defaults."""
        fits = self.get_object().parameters.filter(concept__in=concepts_of(self.user))
        page = self.paginate_queryset(fits.select_related("concept").order_by("concept_id"))
        return self.get_paginated_response(ConceptParametersSerializer(page, many=True).data)

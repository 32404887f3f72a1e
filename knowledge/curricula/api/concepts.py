from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django_filters.rest_framework import BooleanFilter, CharFilter, FilterSet
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.filters import SearchFilter
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from core.api.fields import IdFilter, OwnRow
from core.api.tables import Label
from knowledge import graph
from knowledge.curricula.access import concepts_of, curricula_of
from knowledge.curricula.actions.graph_edits import (
    add_prerequisite,
    create_concept,
    remove_prerequisite,
    save_concept,
)
from knowledge.curricula.models import CONCEPT_DETAILS
from knowledge.generators import GENERATORS
from knowledge.models import MAX_LABEL_LENGTH, Concept, Prerequisite


class ConceptSerializer(serializers.ModelSerializer[Concept]):
    curriculum = OwnRow(curricula_of)
    code = Label(max_length=MAX_LABEL_LENGTH, help_text="What files call it. Unique in its curriculum.")
    name = Label(max_length=MAX_LABEL_LENGTH)
    name_en = Label(max_length=MAX_LABEL_LENGTH, required=False, allow_blank=True)
    generator = serializers.ChoiceField(
        sorted(GENERATORS), required=False, allow_blank=True, help_text="Makes new questions on it."
    )

    class Meta:
        model = Concept
        fields = ["id", "curriculum", "code", *CONCEPT_DETAILS, "is_placeholder"]
        read_only_fields = ["is_placeholder"]
        validators: list[Any] = []  # The action checks the code, as a placeholder's may be reused.

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for field in ("curriculum", "code"):
            if self.instance and field in attrs and attrs[field] != getattr(self.instance, field):
                raise serializers.ValidationError({field: _("This cannot be changed.")})
        return attrs


class DepthSerializer(serializers.Serializer):
    depth = serializers.IntegerField(default=1, min_value=0, help_text="How many steps. 0 goes all the way.")


class GraphNodeSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="pk")
    code = serializers.CharField()
    name = serializers.CharField()
    name_en = serializers.CharField()


class FoundConceptSerializer(serializers.Serializer):
    concept = GraphNodeSerializer(source="node")
    path = GraphNodeSerializer(many=True, help_text="The shortest, from the concept asked about to this one.")


class ConceptFilters(FilterSet):
    curriculum = IdFilter()
    code = CharFilter()
    grade = CharFilter()
    semester = CharFilter()
    unit = CharFilter()
    is_placeholder = BooleanFilter()


def _graph_query(summary: str, *parameters: Any) -> Callable[[Any], Any]:
    described = extend_schema(
        summary=summary, parameters=list(parameters), responses=FoundConceptSerializer(many=True)
    )
    return lambda method: described(action(["get"], detail=True, filter_backends=[])(method))


@extend_schema_view(
    list=extend_schema(summary="List concepts"), retrieve=extend_schema(summary="Read a concept")
)
class Concepts(ListModelMixin, RetrieveModelMixin, Resource):
    """The nodes of the caller's curricula. A placeholder was named by answers before any graph listed it."""

    area = Area.CONTENT
    queryset = Concept.objects.all()
    serializer_class = ConceptSerializer
    filter_backends = [*Resource.filter_backends, SearchFilter]
    filterset_class = ConceptFilters
    search_fields = ["code", "name", "name_en", "standard"]

    def get_queryset(self) -> QuerySet[Concept]:
        return concepts_of(self.user).order_by("pk")

    @extend_schema(
        summary="Add a concept",
        examples=[
            OpenApiExample("Concept", {"curriculum": 3, "code": "m1", "name": "약분"}, request_only=True)
        ],
    )
    def create(self, request: Request) -> Response:
        """It takes over a placeholder with its code or name, and that one's answers."""
        concept = Concept(**self.validated(ConceptSerializer))
        return self.show(create_concept(concept, by=self.user), HTTPStatus.CREATED)

    @extend_schema(summary="Change a concept")
    def partial_update(self, request: Request, pk: int) -> Response:
        """Its curriculum and its code stay as they are."""
        return self.show(save_concept(self.edited(), by=self.user))

    @_graph_query("What is learned before a concept", DepthSerializer)
    def prerequisites(self, request: Request, pk: int) -> Response:
        """Feedback's query at the low level. Nearest first, and each concept once."""
        return self._page_of(graph.get_prerequisites(self.get_object().pk, depth=self._depth()))

    @_graph_query("The concept itself")
    def current(self, request: Request, pk: int) -> Response:
        """Feedback's query at the mid level, in the shape of the other two."""
        return self._page_of(graph.get_current_concept(self.get_object().pk))

    @_graph_query("What builds on a concept", DepthSerializer)
    def advanced(self, request: Request, pk: int) -> Response:
        """Feedback's query at the high level. Nearest first, and each concept once."""
        return self._page_of(graph.get_advanced_concepts(self.get_object().pk, depth=self._depth()))

    def _depth(self) -> int | None:
        asked = DepthSerializer(data=self.request.query_params)
        asked.is_valid(raise_exception=True)
        return asked.validated_data["depth"] or None

    def _page_of(self, found: list[graph.Found]) -> Response:
        return self.get_paginated_response(
            FoundConceptSerializer(self.paginate_queryset(found), many=True).data
        )


def _graph_concepts_of(user: Any) -> QuerySet[Concept]:
    return concepts_of(user).filter(is_placeholder=False)


class EdgeSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    prerequisite = OwnRow(_graph_concepts_of, help_text="The concept that is learned first.")
    concept = OwnRow(_graph_concepts_of)


class EdgeFilters(FilterSet):
    curriculum = IdFilter("concept__curriculum")
    prerequisite = IdFilter()
    concept = IdFilter()


@extend_schema_view(list=extend_schema(summary="List edges"), retrieve=extend_schema(summary="Read an edge"))
class Edges(ListModelMixin, RetrieveModelMixin, Resource):
    """`prerequisite` is learned before `concept`. Real graphs have cycles, so they are allowed."""

    area = Area.CONTENT
    queryset = Prerequisite.objects.order_by("pk")
    serializer_class = EdgeSerializer
    filterset_class = EdgeFilters

    def get_queryset(self) -> QuerySet[Prerequisite]:
        return super().get_queryset().filter(concept__curriculum__in=curricula_of(self.user))

    @extend_schema(summary="Add an edge")
    def create(self, request: Request) -> Response:
        """Adding one that exists gives the stored edge."""
        return self.show(add_prerequisite(**self.validated(EdgeSerializer), by=self.user), HTTPStatus.CREATED)

    @extend_schema(summary="Remove an edge")
    def destroy(self, request: Request, pk: int) -> Response:
        remove_prerequisite(self.get_object(), by=self.user)
        return Response(status=HTTPStatus.NO_CONTENT)

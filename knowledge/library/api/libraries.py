from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django_filters import CharFilter, FilterSet
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.resources import JobSerializer, Resource
from classroom.integrations.scopes import Area
from classroom.models import Classroom
from classroom.people.access import classrooms_of
from core.api.fields import IdFilter, OwnRow
from knowledge.library import actions, finding
from knowledge.library.access import libraries_of, may_change, require_may_change
from knowledge.library.health import health_of
from knowledge.library.models import Library

LONGEST_QUERY = 1000


class LibrarySerializer(serializers.ModelSerializer[Library]):
    owner = serializers.CharField(source="owner.username", read_only=True, allow_null=True)
    classrooms = OwnRow(
        classrooms_of,
        many=True,
        required=False,
        help_text="The caller's classrooms that it is open to. Others are neither shown nor changed.",
    )
    may_change = serializers.SerializerMethodField()

    class Meta:
        model = Library
        fields = ["id", "name", "owner", "classrooms", "may_change", "revision"]
        extra_kwargs: dict[str, Any] = {"name": {"validators": []}}
        validators: list[Any] = []  # The action checks that the name is free.

    def get_may_change(self, library: Library) -> bool:
        return may_change(self.context["request"].user, library)


class HealthEntrySerializer(serializers.Serializer):
    document = serializers.IntegerField(source="document.pk")
    file = serializers.CharField(source="document.name")
    is_unusable = serializers.BooleanField(source="document.is_unusable")
    chunks = serializers.IntegerField()
    characters = serializers.IntegerField()
    note = serializers.CharField(help_text="The cause and the cure. Empty if all is well.")


class LibraryHealthSerializer(serializers.Serializer):
    statuses = serializers.DictField(child=serializers.IntegerField(), help_text="Documents in each status.")
    queued = serializers.IntegerField(help_text="Documents that are still to be read.")
    unusable = serializers.IntegerField()
    pages = serializers.IntegerField(help_text="Of the documents that are searched.")
    chunks = serializers.IntegerField(help_text="Of the documents that are searched.")
    documents = HealthEntrySerializer(source="entries", many=True, help_text="The unusable ones first.")


class SearchSerializer(serializers.Serializer):
    q = serializers.CharField(max_length=LONGEST_QUERY, help_text="A question, or some words.")


class CandidateSerializer(serializers.Serializer):
    title = serializers.CharField()
    documents = serializers.ListField(source="document_ids", child=serializers.IntegerField())
    summary = serializers.CharField()
    score = serializers.FloatField()


class HitSerializer(serializers.Serializer):
    chunk = serializers.IntegerField(source="chunk_id")
    document = serializers.IntegerField(source="document_id")
    file = serializers.CharField()
    page = serializers.IntegerField(allow_null=True)
    heading = serializers.CharField()
    paragraph = serializers.IntegerField(allow_null=True)
    quote = serializers.CharField(help_text="The part of `text` that fits best.")
    text = serializers.CharField()
    score = serializers.FloatField()


class FindingsSerializer(serializers.Serializer):
    answerable = serializers.BooleanField(help_text="Whether the documents seem to answer at all.")
    topics = CandidateSerializer(source="candidates", many=True, help_text="Products or topics, best first.")
    passages = HitSerializer(source="hits", many=True, help_text="Best first.")


class LibraryFilters(FilterSet):
    name = CharFilter(lookup_expr="icontains")
    classroom = IdFilter(method="open_to", help_text="Those open to this classroom of the caller's.")

    def open_to(self, libraries: QuerySet[Library], name: str, value: int) -> QuerySet[Library]:
        return libraries.filter(classrooms__in=classrooms_of(self.request.user).filter(pk=value))


@extend_schema_view(
    list=extend_schema(summary="List libraries"), retrieve=extend_schema(summary="Read a library")
)
class Libraries(ListModelMixin, RetrieveModelMixin, Resource):
    """The caller's own, and those open to one of her classrooms. Only its owner changes a library."""

    area = Area.LIBRARY
    queryset = Library.objects.select_related("owner").order_by("name", "pk")
    serializer_class = LibrarySerializer
    filterset_class = LibraryFilters

    def get_queryset(self) -> QuerySet[Library]:
        own_classrooms = Prefetch("classrooms", classrooms_of(self.user))
        return super().get_queryset().filter(pk__in=libraries_of(self.user)).prefetch_related(own_classrooms)

    @extend_schema(
        summary="Create a library",
        examples=[OpenApiExample("Open to one", {"name": "용돈 교실", "classrooms": [1]}, request_only=True)],
    )
    def create(self, request: Request) -> Response:
        given = self.validated(LibrarySerializer)
        return self._save(Library(name=given["name"]), given.get("classrooms", []), HTTPStatus.CREATED)

    @extend_schema(summary="Rename a library, or open or close it to classrooms")
    def partial_update(self, request: Request, pk: int) -> Response:
        library = self._changeable()
        body = self.get_serializer(data=request.data, partial=True)
        body.is_valid(raise_exception=True)
        library.name = body.validated_data.get("name", library.name)
        return self._save(library, body.validated_data.get("classrooms", library.classrooms.all()))

    @extend_schema(summary="Delete a library with its documents")
    def destroy(self, request: Request, pk: int) -> Response:
        """Refused once pupils have a conversation with it."""
        actions.delete_library(self._changeable())
        return Response(status=HTTPStatus.NO_CONTENT)

    @extend_schema(summary="What a library holds, and what needs a person", responses=LibraryHealthSerializer)
    @action(detail=True)
    def health(self, request: Request, pk: int) -> Response:
        return Response(LibraryHealthSerializer(health_of(self.get_object())).data)

    @extend_schema(summary="Search a library", parameters=[SearchSerializer], responses=FindingsSerializer)
    @action(detail=True)
    def search(self, request: Request, pk: int) -> Response:
        """It answers at once, stores nothing and calls no provider."""
        library, query = self.get_object(), SearchSerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        return Response(FindingsSerializer(finding.look_up(library, query.validated_data["q"])).data)

    @extend_schema(summary="Read every document again", request=None, responses={202: JobSerializer})
    @action(["post"], detail=True)
    def reindex(self, request: Request, pk: int) -> Response:
        """Corrected summaries are kept. The job's result is the library's health."""
        library = self._changeable()

        def start() -> str:
            actions.reindex_library(library)
            return reverse("api:library-health", args=[pk])

        return self.accepted(start)

    def _changeable(self) -> Library:
        # Not `get_object`, whose row knows only the caller's own classrooms.
        library = get_object_or_404(libraries_of(self.user), pk=self.kwargs["pk"])
        require_may_change(self.user, library)
        return library

    def _save(
        self, library: Library, open_to: Iterable[Classroom], status: HTTPStatus = HTTPStatus.OK
    ) -> Response:
        actions.save_library(library, open_to, by=self.user)
        return self.show(self.get_queryset().get(pk=library.pk), status)

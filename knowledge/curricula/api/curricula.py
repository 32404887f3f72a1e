from http import HTTPStatus

from django.db.models import QuerySet
from django_filters.rest_framework import CharFilter, FilterSet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from classroom.people.access import classrooms_of
from core.api.fields import IdFilter, OwnRow
from core.api.tables import Label, TableFile, errors_by_row
from knowledge.curricula.access import curricula_of, may_change
from knowledge.curricula.actions.curricula import assign_curriculum, create_curriculum, rename_curriculum
from knowledge.curricula.actions.graph_edits import copy_curriculum
from knowledge.curricula.actions.graph_import import import_graph
from knowledge.models import DEFAULT_CURRICULUM, MAX_NAME_LENGTH, Curriculum


class CurriculumSerializer(serializers.ModelSerializer[Curriculum]):
    name = Label(max_length=MAX_NAME_LENGTH)
    is_shared = serializers.SerializerMethodField(help_text="Every teacher can follow it.")
    can_change = serializers.SerializerMethodField(help_text="Whether the caller may change its graph.")

    class Meta:
        model = Curriculum
        fields = ["id", "name", "is_shared", "can_change"]

    def get_is_shared(self, curriculum: Curriculum) -> bool:
        return curriculum.owner_id is None

    def get_can_change(self, curriculum: Curriculum) -> bool:
        return may_change(self.context["request"].user, curriculum)


class AssignmentSerializer(serializers.Serializer):
    classroom = OwnRow(classrooms_of)


class GraphFilesSerializer(serializers.Serializer):
    name = Label(max_length=MAX_NAME_LENGTH, help_text="A new name makes a new curriculum.")
    concepts = TableFile(help_text="Columns: id, name, and optionally description, grade, standard.")
    edges = TableFile(help_text="Columns: prerequisite, concept.")
    replace_edges = serializers.BooleanField(default=False, help_text="Remove edges that the file lacks.")


class GraphReportSerializer(serializers.Serializer):
    curriculum = CurriculumSerializer()
    concepts = serializers.IntegerField(help_text="In the file.")
    edges = serializers.IntegerField(help_text="In the file.")
    cycles = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="The codes in each group of concepts that lead back to themselves.",
    )
    warnings = serializers.ListField(child=serializers.CharField())


class CurriculumFilters(FilterSet):
    name = CharFilter()
    classroom = IdFilter(method="followed_by", help_text="The one that this classroom follows.")

    def followed_by(self, curricula: QuerySet[Curriculum], _name: str, pk: int) -> QuerySet[Curriculum]:
        classroom = classrooms_of(self.request.user).filter(pk=pk)
        if classroom.filter(curriculum_link=None).exists():
            return curricula.filter(name=DEFAULT_CURRICULUM)
        return curricula.filter(classroom_links__classroom__in=classroom)


@extend_schema_view(
    list=extend_schema(summary="List curricula"), retrieve=extend_schema(summary="Read a curriculum")
)
class Curricula(ListModelMixin, RetrieveModelMixin, Resource):
    """The shared curricula, the caller's own, and those that her classrooms follow."""

    area = Area.CONTENT
    queryset = Curriculum.objects.all()
    serializer_class = CurriculumSerializer
    filterset_class = CurriculumFilters

    def get_queryset(self) -> QuerySet[Curriculum]:
        return curricula_of(self.user).order_by("pk")

    @extend_schema(summary="Add an empty curriculum")
    def create(self, request: Request) -> Response:
        """A teacher's is her own. An administrator's is shared."""
        name = self.validated(CurriculumSerializer)["name"]
        return self.show(create_curriculum(name, by=self.user), HTTPStatus.CREATED)

    @extend_schema(summary="Rename a curriculum")
    def partial_update(self, request: Request, pk: int) -> Response:
        curriculum = self.get_object()
        changes = self.get_serializer(curriculum, request.data, partial=True)
        changes.is_valid(raise_exception=True)
        rename_curriculum(curriculum, changes.validated_data.get("name", curriculum.name), by=self.user)
        return self.show(curriculum)

    @extend_schema(summary="Copy a curriculum", request=None, responses={201: CurriculumSerializer})
    @action(["post"], detail=True)
    def copy(self, request: Request, pk: int) -> Response:
        """The copy, with its concepts, edges and items, is the caller's to change."""
        return self.show(copy_curriculum(self.get_object(), by=self.user), HTTPStatus.CREATED)

    @extend_schema(summary="Make a classroom follow a curriculum", request=AssignmentSerializer)
    @action(["post"], detail=True)
    def assign(self, request: Request, pk: int) -> Response:
        """The classroom's answers, chosen concepts and quizzes move with it, matched by concept name."""
        curriculum = self.get_object()
        assign_curriculum(self.validated(AssignmentSerializer)["classroom"], curriculum, by=self.user)
        return self.show(curriculum)

    @extend_schema(summary="Import a graph", request=GraphFilesSerializer, responses=GraphReportSerializer)
    @action(["post"], detail=False, url_path="import", parser_classes=[MultiPartParser])
    def import_files(self, request: Request) -> Response:
        """Adds or updates concepts and edges, all or nothing. The same files again change nothing."""
        given = self.validated(GraphFilesSerializer)
        with errors_by_row():
            report = import_graph(
                given["concepts"].data,
                given["edges"].data,
                curriculum_name=given["name"],
                file_names=(given["concepts"].name, given["edges"].name),
                replace_edges=given["replace_edges"],
                by=self.user,
            )
        return Response(GraphReportSerializer(report, context=self.get_serializer_context()).data)

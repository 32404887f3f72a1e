from django.db.models import Prefetch, QuerySet
from django_filters import CharFilter, FilterSet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin

from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from classroom.models import Classroom, Study
from classroom.people.api.classrooms import ArmField
from research.protocol.access import studies_of
from research.protocol.models import Protocol


class StudyClassroomSerializer(serializers.ModelSerializer[Classroom]):
    condition = ArmField()

    class Meta:
        model = Classroom
        fields = ["id", "name", "condition", "is_rehearsal"]
        read_only_fields = fields


class ProtocolSerializer(serializers.ModelSerializer[Protocol]):
    provider = serializers.CharField(read_only=True)

    class Meta:
        model = Protocol
        fields = [
            *("version", "frozen_at", "reason", "digest"),
            *("provider", "model_id", "temperature", "system_prompt_hash"),
        ]
        read_only_fields = fields


class StudySerializer(serializers.ModelSerializer[Study]):
    classrooms = StudyClassroomSerializer(many=True, read_only=True)
    protocols = ProtocolSerializer(
        many=True, read_only=True, help_text="The frozen versions. The last is in force."
    )

    class Meta:
        model = Study
        fields = ["id", "name", "description", "classrooms", "protocols", "created_at"]
        read_only_fields = fields


class StudyFilters(FilterSet):
    name = CharFilter(lookup_expr="icontains")


@extend_schema_view(
    list=extend_schema(summary="List studies"), retrieve=extend_schema(summary="Read a study")
)
class Studies(ListModelMixin, RetrieveModelMixin, Resource):
    """Those of which the caller is a researcher. Teaching one of a study's classrooms does not open it."""

    area = Area.RESEARCH
    queryset = Study.objects.none()
    serializer_class = StudySerializer
    filterset_class = StudyFilters

    def get_queryset(self) -> QuerySet[Study]:
        frozen = Prefetch("protocols", Protocol.objects.exclude(frozen_at=None))
        return studies_of(self.user).prefetch_related("classrooms", frozen)

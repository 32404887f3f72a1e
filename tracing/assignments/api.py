from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_field, extend_schema_view
from rest_framework import serializers
from rest_framework.mixins import RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from classroom.models import Classroom
from classroom.people.access import within_classrooms
from knowledge.curricula.graph_files import MAX_CONCEPTS
from tracing.assignments.actions.goals import choose_unit, set_goals
from tracing.assignments.selectors import current_unit, goals_of, units_for
from tracing.practice.selectors import practisable_concepts


class UnitSerializer(serializers.Serializer):
    grade = serializers.CharField(allow_blank=True, default="")
    semester = serializers.CharField(allow_blank=True, default="")
    name = serializers.CharField(help_text="In a request, the English name will do as well.")
    name_en = serializers.CharField(read_only=True)
    concepts = serializers.ListField(child=serializers.IntegerField(), source="ids", read_only=True)


class PracticePlanSerializer(serializers.Serializer):
    classroom = serializers.IntegerField(source="pk")
    concepts = serializers.SerializerMethodField(help_text="What the class is working on.")
    unit = serializers.SerializerMethodField(help_text="Null unless the concepts are exactly one unit.")
    units = serializers.SerializerMethodField(help_text="Those to choose from, in teaching order.")

    def get_concepts(self, classroom: Classroom) -> list[int]:
        return goals_of(classroom)

    @extend_schema_field(UnitSerializer(allow_null=True))
    def get_unit(self, classroom: Classroom) -> Any:
        return UnitSerializer(unit).data if (unit := current_unit(classroom)) else None

    @extend_schema_field(UnitSerializer(many=True))
    def get_units(self, classroom: Classroom) -> Any:
        return UnitSerializer(units_for(classroom), many=True).data


class PlanChoiceSerializer(serializers.Serializer):
    unit = UnitSerializer(required=False)
    concepts = serializers.ListField(
        child=serializers.IntegerField(), required=False, max_length=MAX_CONCEPTS
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs) != 1:
            raise serializers.ValidationError(_("Give either a unit or concepts."))
        return attrs


@extend_schema_view(retrieve=extend_schema(summary="Read what a classroom practises"))
class PracticePlans(RetrieveModelMixin, Resource):
    """A plan's id is its classroom's."""

    area = Area.LEARNING
    queryset = Classroom.objects.all()
    serializer_class = PracticePlanSerializer

    def get_queryset(self) -> QuerySet[Classroom]:
        return within_classrooms(super().get_queryset(), "pk", self.user)

    @extend_schema(
        summary="Choose what a classroom practises",
        request=PlanChoiceSerializer,
        examples=[
            OpenApiExample(
                "A unit", {"unit": {"grade": "5", "semester": "1", "name": "약분과 통분"}}, request_only=True
            )
        ],
    )
    def partial_update(self, request: Request, pk: int) -> Response:
        """Give a `unit` or `concepts`. With no concepts, each learner starts where she is placed."""
        classroom, given = self.get_object(), self.validated(PlanChoiceSerializer)
        if "unit" in given:
            self._choose_unit(classroom, **given["unit"])
        else:
            self._choose_concepts(classroom, set(given["concepts"]))
        return self.show(classroom)

    def _choose_unit(self, classroom: Classroom, grade: str, semester: str, name: str) -> None:
        for unit in units_for(classroom):
            if (unit.grade, unit.semester) == (grade, semester) and name in (unit.name, unit.name_en):
                return choose_unit(classroom, unit, by=self.user)
        raise serializers.ValidationError({"unit": _("This classroom's curriculum has no such unit.")})

    def _choose_concepts(self, classroom: Classroom, ids: set[int]) -> None:
        concepts = practisable_concepts(classroom).in_bulk()
        if missing := ids - concepts.keys():
            message = _("The concept %(id)s is not in this classroom's curriculum, or has no questions.")
            raise serializers.ValidationError({"concepts": message % {"id": min(missing)}})
        set_goals(classroom, [concepts[pk] for pk in ids], by=self.user)

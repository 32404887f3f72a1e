from functools import cache
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from classroom.models import User
from classroom.people.access import classrooms_of
from core.api.errors import ErrorSerializer
from core.api.fields import OwnRow
from core.errors import NotNow
from knowledge.curricula.access import concepts_of, curricula_of
from knowledge.curricula.labels import ambiguity_message
from knowledge.curricula.selectors import curriculum_of, skill_index
from knowledge.models import DEFAULT_CURRICULUM, Curriculum
from tracing.attempts.api_fields import AnswerSerializer
from tracing.mastery.inference import MAX_STEPS, Step, infer, version_to_run
from tracing.models import Inference, ModelVersion


def _versions_of(user: User) -> QuerySet[ModelVersion]:
    return ModelVersion.objects.filter(curriculum__in=curricula_of(user))


class HistorySerializer(serializers.Serializer):
    history = serializers.ListField(
        child=AnswerSerializer(), min_length=1, max_length=MAX_STEPS, help_text="One learner's, oldest first."
    )
    classroom = OwnRow(classrooms_of, required=False, help_text="Use the version that this classroom uses.")
    curriculum = OwnRow(curricula_of, required=False, help_text="Use this curriculum's automatic version.")
    model_version = OwnRow(_versions_of, required=False, help_text="Use this version.")
    model = serializers.ChoiceField(
        ModelVersion.Kind.choices,
        required=False,
        help_text="Insist on a kind: the automatic version, the newest transformer, or the pretrained one.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs.keys() & {"classroom", "curriculum", "model_version"}) > 1:
            raise serializers.ValidationError(_("Give only one of classroom, curriculum and model_version."))
        if "model_version" in attrs and attrs.get("model") not in (None, attrs["model_version"].kind):
            raise serializers.ValidationError({"model": _("That model version is of the other kind.")})
        return attrs


class EstimateSerializer(serializers.Serializer):
    concept = serializers.CharField(help_text="As it was sent.")
    concept_id = serializers.IntegerField(allow_null=True, help_text="Null if the curriculum lacks it.")
    is_fitted = serializers.BooleanField(help_text="False if the model never saw it, and uses its defaults.")
    p_know = serializers.FloatField()
    p_learn = serializers.FloatField()
    p_forget = serializers.FloatField()
    p_guess = serializers.FloatField()
    p_slip = serializers.FloatField()


class StepEstimateSerializer(EstimateSerializer):
    correct = serializers.BooleanField()
    p_correct = serializers.FloatField()


class FinalEstimateSerializer(EstimateSerializer):
    attempts = serializers.IntegerField()
    p_model = serializers.FloatField(help_text="The model's own mastery. `p_know` is as a teacher sees it.")


class InferenceSerializer(serializers.Serializer):
    model = serializers.ChoiceField(ModelVersion.Kind.choices)
    model_version = serializers.IntegerField(allow_null=True, help_text="Null if no stored version ran.")
    steps = StepEstimateSerializer(many=True, help_text="One for each answer, from before it was seen.")
    mastery = FinalEstimateSerializer(many=True, help_text="One for each concept, after its last answer.")
    unknown_concepts = serializers.ListField(child=serializers.CharField())


_EXAMPLE = {
    "history": [{"concept": "fractions", "correct": False}, {"concept": "fractions", "correct": True}]
}


class Infer(Resource):
    area = Area.TOOLS
    stateless_actions = ["create"]
    queryset = Inference.objects.all()
    serializer_class = InferenceSerializer
    filter_backends = ()

    def get_queryset(self) -> QuerySet[Inference]:
        return super().get_queryset().filter(user=self.user, expires_at__gt=timezone.now())

    @extend_schema(
        summary="BKT's parameters at each step of a history",
        request=HistorySerializer,
        responses={200: InferenceSerializer},
        examples=[OpenApiExample("History", _EXAMPLE, request_only=True)],
    )
    def create(self, request: Request) -> Response:
        """Records no learner, attempt or mastery. Unless told otherwise, it uses the curriculum `default`."""
        given = self.validated(HistorySerializer)
        curriculum = _curriculum_named_by(given)
        version = version_to_run(
            curriculum, given.get("classroom"), given.get("model_version"), kind=given.get("model")
        )
        return self.show(infer(self._steps(given, curriculum), version))

    @extend_schema(
        summary="Fetch the result of an inference that answered 202",
        deprecated=True,
        responses={200: InferenceSerializer, 409: ErrorSerializer},
    )
    def retrieve(self, request: Request, pk: int) -> Response:
        """Only an earlier release answered 202. Its results last for ten minutes."""
        if result := self.get_object().result:
            return self.show(result)
        raise NotNow(_("The model has not finished yet."))

    def _steps(self, given: dict[str, Any], curriculum: Curriculum | None) -> list[Step]:
        concepts = concepts_of(self.user).filter(curriculum=curriculum)
        find = cache(skill_index(concepts, given.get("classroom")).find)
        steps = []
        for index, answer in enumerate(given["history"]):
            label = answer["concept"]
            if len(found := find(label)) > 1:
                raise serializers.ValidationError(
                    {f"history.{index}.concept": ambiguity_message(label, found)}
                )
            steps.append(Step(label, found[0].pk if found else None, answer["correct"], answer["item"]))
        return steps


def _curriculum_named_by(given: dict[str, Any]) -> Curriculum | None:
    if "classroom" in given:
        return curriculum_of(given["classroom"])
    if "model_version" in given:
        return given["model_version"].curriculum
    return given.get("curriculum") or Curriculum.objects.filter(name=DEFAULT_CURRICULUM).first()

"""`GET /api/v1/fidelity/`. The serializers describe what `selectors.fidelity` returns."""

from typing import Any

from django.http import Http404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from classroom.models import Condition
from core.api.fields import LARGEST_ID
from research.fidelity.checks import CHECKS
from research.fidelity.selectors import Scope, fidelity
from research.protocol.access import studies_of


class ScopeSerializer(serializers.Serializer):
    """The filters, which the dashboard reads in the same way."""

    arm = serializers.ChoiceField(Condition.values, required=False)
    classroom = serializers.IntegerField(
        required=False, min_value=1, max_value=LARGEST_ID, help_text="Its id."
    )
    lesson = serializers.IntegerField(required=False, min_value=1, help_text="Its number in its course.")
    since = serializers.DateField(required=False, help_text="The first day, in the classroom's time zone.")
    until = serializers.DateField(required=False, help_text="The last day, included.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "since" in attrs and "until" in attrs and attrs["until"] < attrs["since"]:
            raise serializers.ValidationError({"until": _("The last day comes before the first.")})
        return attrs


class FilterSerializer(ScopeSerializer):
    study = serializers.IntegerField(required=False, min_value=1, max_value=LARGEST_ID, help_text="Its id.")


def _rate(meaning: str) -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, help_text=f"{meaning} Null if there is nothing to count.")


class RatioSerializer(serializers.Serializer):
    numerator = serializers.IntegerField()
    denominator = serializers.IntegerField()


class AnswerCountsSerializer(serializers.Serializer):
    total = serializers.IntegerField()
    checked = serializers.IntegerField()
    unchecked = serializers.IntegerField(help_text="Never seen by the guard, and in none of the rates.")
    retry_fixed = serializers.IntegerField()


class ViolationsSerializer(serializers.Serializer):
    refused_attempts = serializers.IntegerField(help_text="Edits that were refused. They changed nothing.")
    mismatches = serializers.IntegerField(help_text="Prompts that were not sent as they were written.")


class SecondsSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    median = serializers.FloatField(allow_null=True)
    mean = serializers.FloatField(allow_null=True)
    p90 = serializers.FloatField(allow_null=True)
    longest = serializers.FloatField(allow_null=True)


class MeasuresSerializer(serializers.Serializer):
    narrative_reason_rate = _rate("Of the teachers' returns, those with a narrative reason.")
    model_asked_back_rate = _rate("Of the checked answers, those whose first try asked back.")
    model_asked_back_rate_as_shown = _rate("Of the checked answers, those that asked back as shown.")
    advice_rate = _rate("Of the checked answers, those whose first try gave advice on the prompt.")
    advice_rate_as_shown = _rate("Of the checked answers, those that gave advice as shown.")
    returns_per_submission = _rate("Returns for each team's submission in a gated lesson.")
    counts = serializers.DictField(child=RatioSerializer(), help_text="What each rate was divided from.")
    answers = AnswerCountsSerializer()
    invariant_violations = ViolationsSerializer()
    models_used = serializers.DictField(
        child=serializers.IntegerField(), help_text="Replies, by the model id that each returned."
    )
    system_prompt_hashes = serializers.DictField(
        child=serializers.IntegerField(), help_text="Replies, by the SHA-256 of the base system prompt."
    )
    waiting_seconds = SecondsSerializer(help_text="From a prompt to the teacher's decision.")
    answer_seconds = SecondsSerializer(help_text="From sending a prompt to showing its answer.")
    status = serializers.DictField(child=serializers.ChoiceField(["met", "missed", "no_data"]))
    misses = serializers.ListField(child=serializers.ChoiceField(list(CHECKS)))


class ArmFidelitySerializer(MeasuresSerializer):
    arm = serializers.ChoiceField(Condition.values)


class ClassroomFidelitySerializer(ArmFidelitySerializer):
    classroom = serializers.IntegerField()
    name = serializers.CharField()


class LessonFidelitySerializer(MeasuresSerializer):
    course = serializers.CharField()
    lesson = serializers.IntegerField()
    title = serializers.CharField()


class DayFidelitySerializer(ArmFidelitySerializer):
    day = serializers.DateField()


class ExpectationSerializer(serializers.Serializer):
    title = serializers.CharField()
    value = serializers.CharField()
    if_missed = serializers.CharField()


class FidelitySerializer(MeasuresSerializer):
    study = serializers.IntegerField()
    name = serializers.CharField()
    expected = serializers.DictField(child=ExpectationSerializer(), help_text="Keyed as `status` is.")
    by_arm = ArmFidelitySerializer(many=True)
    by_classroom = ClassroomFidelitySerializer(many=True)
    by_lesson = LessonFidelitySerializer(many=True)
    by_day = DayFidelitySerializer(many=True)


class Fidelity(Resource):
    area = Area.RESEARCH
    filter_backends = ()
    serializer_class = FidelitySerializer

    @extend_schema(
        summary="Whether each of the caller's studies ran as planned",
        parameters=[FilterSerializer],
    )
    def list(self, request: Request) -> Response:
        """Lesson answers only; rehearsals are left out. A study or classroom of somebody else's is a 404."""
        filters = FilterSerializer(data=request.query_params)
        filters.is_valid(raise_exception=True)
        given = dict(filters.validated_data)
        studies = studies_of(self.user)
        if study_id := given.pop("study", None):
            studies = studies.filter(pk=study_id)
        scope = Scope(**given)
        if scope.classroom:
            studies = studies.filter(classrooms=scope.classroom)
        if (study_id or scope.classroom) and not studies.exists():
            raise Http404
        return self.get_paginated_response(
            [fidelity(each, scope) for each in self.paginate_queryset(studies)]
        )

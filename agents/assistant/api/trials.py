"""A teacher's own questions to a library."""

from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django_filters import FilterSet
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from agents.assistant.access import trial_questions_of
from agents.assistant.actions.conversations import MAX_QUESTION_LENGTH
from agents.assistant.actions.trials import ask_as_teacher
from agents.assistant.api.answers import AnsweredSerializer, CitationSerializer
from agents.models import TrialQuestion
from classroom.integrations.resources import JobSerializer, Resource
from classroom.integrations.scopes import Area
from core.api.fields import IdFilter, OwnRow
from knowledge.library.access import libraries_of


class TrialQuestionSerializer(AnsweredSerializer):
    citations = CitationSerializer(source="citations_with_state", many=True)
    library = serializers.IntegerField(source="library_id")
    follows = serializers.IntegerField(source="follows_id", allow_null=True)


class NewTrialQuestionSerializer(serializers.Serializer):
    question = serializers.CharField(max_length=MAX_QUESTION_LENGTH)
    library = OwnRow(libraries_of, required=False, help_text="For a first question.")
    follows = OwnRow(trial_questions_of, required=False, help_text="For a follow-up: the question before.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if ("library" in given) == ("follows" in given):
            raise serializers.ValidationError(_("Give either a library or the question that this follows."))
        return given


class TrialQuestionFilters(FilterSet):
    library = IdFilter()


@extend_schema_view(
    list=extend_schema(summary="List the caller's own questions"),
    retrieve=extend_schema(summary="Read one of them with its answer and citations"),
)
class TrialQuestions(ListModelMixin, RetrieveModelMixin, Resource):
    """They belong to no classroom or study, and only their author is served them. Oldest first.

    Each is deleted 30 days after its answer.
    """

    area = Area.LIBRARY
    queryset = TrialQuestion.objects.none()
    serializer_class = TrialQuestionSerializer
    filterset_class = TrialQuestionFilters

    def get_queryset(self) -> QuerySet[TrialQuestion]:
        return trial_questions_of(self.user).order_by("pk")

    @extend_schema(
        summary="Ask as the teacher",
        request=NewTrialQuestionSerializer,
        responses={202: JobSerializer},
        examples=[OpenApiExample("First", {"library": 1, "question": "적금이 뭐예요?"}, request_only=True)],
    )
    def create(self, request: Request) -> Response:
        """The library need not be open to any classroom. The job's result is the question."""
        given = self.validated(NewTrialQuestionSerializer)
        follows = given.get("follows")
        library = follows.library if follows else given["library"]

        def start() -> str:
            trial = ask_as_teacher(library, given["question"], by=self.user, follows=follows)
            return reverse("api:trial-question-detail", args=[trial.pk])

        return self.accepted(start)

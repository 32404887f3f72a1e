"""Teams' and learners' conversations with a library."""

from typing import Any

from django.db.models import Count, Prefetch, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django_filters import BooleanFilter, ChoiceFilter, FilterSet
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from agents.assistant.access import threads_taught_by
from agents.assistant.actions import conversations
from agents.assistant.api.answers import AnsweredSerializer
from agents.models import Citation, Thread, Turn
from classroom.integrations.behalf import on_behalf_of
from classroom.integrations.records import FlagVerdictSerializer, is_set
from classroom.integrations.resources import JobSerializer, Resource
from classroom.integrations.scopes import Area
from classroom.models import Learner, Team
from classroom.people.access import within_classrooms
from classroom.safety.actions import redaction
from classroom.safety.actions.flags import set_flag_mistaken
from classroom.safety.redactable import flagged
from core.api.fields import IdFilter, OwnRow
from knowledge.library.access import libraries_of
from knowledge.library.models import Status


class ThreadSerializer(serializers.ModelSerializer[Thread]):
    questions = serializers.IntegerField(read_only=True, help_text="How many. Read them at `/questions/`.")

    class Meta:
        model = Thread
        fields = ["id", "library", "classroom", "team", "learner", "questions", "created_at"]
        read_only_fields = fields


class QuestionSerializer(AnsweredSerializer):
    thread = serializers.IntegerField(source="thread_id")
    number = serializers.IntegerField(help_text="Its place in the thread, from 1.")
    is_flagged = serializers.BooleanField(help_text="Screening flagged it, so no chat model saw it.")
    shows_distress = serializers.BooleanField()
    is_harmful = serializers.BooleanField()
    hidden_at = serializers.DateTimeField(
        allow_null=True, help_text="While set, pupils do not see the answer."
    )
    erased_at = serializers.DateTimeField(source="redacted_at", allow_null=True)


class NewQuestionSerializer(serializers.Serializer):
    question = serializers.CharField(max_length=conversations.MAX_QUESTION_LENGTH)
    thread = OwnRow(threads_taught_by, required=False, help_text="For a follow-up.")
    library = OwnRow(libraries_of, required=False, help_text="With a team or a learner, to begin a thread.")
    team = OwnRow(lambda user: within_classrooms(Team.objects.all(), "classroom", user), required=False)
    learner = OwnRow(lambda user: within_classrooms(Learner.objects.all(), "classroom", user), required=False)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if given.keys() - {"question"} not in ({"thread"}, {"library", "team"}, {"library", "learner"}):
            raise serializers.ValidationError(_("Give a thread, or a library with one team or one learner."))
        return given


class ThreadFilters(FilterSet):
    library = IdFilter()
    classroom = IdFilter()
    team = IdFilter()
    learner = IdFilter()


class QuestionFilters(FilterSet):
    thread = IdFilter()
    library = IdFilter("thread__library")
    classroom = IdFilter("thread__classroom")
    team = IdFilter("thread__team")
    learner = IdFilter("thread__learner")
    status = ChoiceFilter("state", choices=Turn.State.choices)
    answerable = BooleanFilter()
    is_flagged = BooleanFilter(method="flagged")
    is_hidden = is_set("hidden_at")
    is_outdated = BooleanFilter(method="outdated")

    def outdated(self, turns: QuerySet[Turn], name: str, value: bool) -> QuerySet[Turn]:
        withdrawn = Citation.objects.filter(Q(document=None) | Q(document__status=Status.REPLACED))
        outdated = Q(pk__in=withdrawn.values("turn"))
        return turns.filter(outdated if value else ~outdated)

    def flagged(self, turns: QuerySet[Turn], name: str, value: bool) -> QuerySet[Turn]:
        return turns.filter(flagged() if value else ~flagged())


@extend_schema_view(
    list=extend_schema(summary="List conversations"), retrieve=extend_schema(summary="Read a conversation")
)
class Threads(ListModelMixin, RetrieveModelMixin, Resource):
    """Each is one team's or one learner's conversation with one library. Oldest first."""

    area = Area.LIBRARY
    queryset = Thread.objects.annotate(questions=Count("turns")).order_by("pk")
    serializer_class = ThreadSerializer
    filterset_class = ThreadFilters

    def get_queryset(self) -> QuerySet[Thread]:
        return within_classrooms(super().get_queryset(), "classroom", self.user)


@extend_schema_view(
    list=extend_schema(summary="List pupils' questions"),
    retrieve=extend_schema(summary="Read a question with its answer and citations"),
)
class Questions(ListModelMixin, RetrieveModelMixin, Resource):
    """What the caller's classrooms have asked, oldest first."""

    area = Area.LIBRARY
    queryset = Turn.objects.prefetch_related(
        Prefetch("citations", Citation.objects.select_related("document"))
    ).order_by("pk")
    serializer_class = QuestionSerializer
    filterset_class = QuestionFilters

    def get_queryset(self) -> QuerySet[Turn]:
        return within_classrooms(super().get_queryset(), "thread__classroom", self.user)

    @extend_schema(
        summary="Ask for a team or a learner",
        request=NewQuestionSerializer,
        responses={202: JobSerializer},
        examples=[
            OpenApiExample(name, body, request_only=True)
            for name, body in {
                "A first question": {"library": 1, "team": 1, "question": "적금은 누가 가입할 수 있어요?"},
                "A follow-up": {"thread": 1, "question": "금리는요?"},
            }.items()
        ],
    )
    def create(self, request: Request) -> Response:
        """The rules of their page apply, and the log names the caller. The result is the question."""
        given = self.validated(NewQuestionSerializer)
        question, earlier = given.pop("question"), given.get("thread")
        owner = earlier.owner if earlier else given.get("team") or given["learner"]

        def start() -> str:
            thread = earlier or conversations.start_thread(**given)
            return reverse("api:question-detail", args=[conversations.ask(thread, question).pk])

        with on_behalf_of(owner, request):
            return self.accepted(start)

    @extend_schema(summary="Take an answer off the pupils' screens", request=None)
    @action(["post"], detail=True)
    def hide(self, request: Request, pk: int) -> Response:
        """Its text is kept."""
        conversations.set_answer_hidden(self.get_object(), True, by=self.user)
        return self.show(self.get_object())

    @extend_schema(summary="Put a hidden answer back", request=None)
    @action(["post"], detail=True, url_path="show", url_name="show")
    def unhide(self, request: Request, pk: int) -> Response:
        """Does nothing if it is not hidden."""
        conversations.set_answer_hidden(self.get_object(), False, by=self.user)
        return self.show(self.get_object())

    @extend_schema(summary="Erase a question and its answer, for good", request=None)
    @action(["post"], detail=True)
    def erase(self, request: Request, pk: int) -> Response:
        redaction.erase(self.get_object(), by=self.user)
        return self.show(self.get_object())

    @extend_schema(summary="Mark one of screening's flags as mistaken", request=FlagVerdictSerializer)
    @action(["post"], detail=True, url_path="mark-mistaken")
    def mark_mistaken(self, request: Request, pk: int) -> Response:
        set_flag_mistaken(self.get_object(), **self.validated(FlagVerdictSerializer), by=self.user)
        return self.show(self.get_object())

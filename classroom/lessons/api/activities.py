"""What teams write besides prompts. A change of mind is a new row; the newest one stands."""

from http import HTTPStatus

from django_filters.rest_framework import BooleanFilter
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.gate.actions.reasons import MAX_REASON_LENGTH
from classroom.gate.api.prompts import GROUNDS, ReturnGroundsSerializer
from classroom.gate.api.writers import WritingTeamSerializer
from classroom.integrations.behalf import on_behalf_of
from classroom.integrations.records import (
    ClassroomRows,
    Record,
    ScreenedRecord,
    Texts,
    filters,
    is_set,
    own,
    reads,
    strings,
    verb,
)
from classroom.lessons.actions import activities, peers
from classroom.models import (
    Answer,
    Judgment,
    LessonRun,
    PeerReturn,
    PromptVersion,
    Reflection,
    SelfTagging,
)
from classroom.people.access import within_classrooms
from classroom.safety.redactable import SCREENING_FIELDS
from core.api.fields import OwnRow

_CLASSROOM = "submission__team__classroom"
_PLACES = {
    "classroom": _CLASSROOM,
    "run": "submission__run",
    "team": "submission__team",
    "learner": "submission__team__learner",
}
_PLACE = ["id", "submission", "run", "team"]


class Activity(Record):
    run = serializers.IntegerField(source="submission.run_id")
    team = serializers.IntegerField(source="submission.team_id", help_text="The team that writes it.")


class JudgmentSerializer(Activity, ScreenedRecord):
    class Meta:
        model = Judgment
        fields = [
            *_PLACE,
            "answer",
            "option",
            "verdict",
            "reason",
            "created_at",
            "redacted_at",
            *SCREENING_FIELDS,
        ]


class NewJudgmentSerializer(serializers.Serializer):
    answer = OwnRow(
        lambda user: within_classrooms(Answer.objects.exclude(prompt=None), Answer.classroom_path, user),
        help_text="An answer to a team's prompt. That team is the judge.",
    )
    option = serializers.IntegerField(min_value=1, help_text="Its place in the answer's options, from 1.")
    verdict = serializers.CharField(help_text="One of the lesson's verdicts, in Korean.")
    reason = serializers.CharField(max_length=MAX_REASON_LENGTH)


class ReflectionSerializer(Activity, ScreenedRecord):
    class Meta:
        model = Reflection
        fields = [*_PLACE, "subject", "text", "created_at", "redacted_at", *SCREENING_FIELDS]


class NewReflectionSerializer(WritingTeamSerializer):
    run = own(LessonRun, "classroom")
    text = serializers.CharField(max_length=MAX_REASON_LENGTH)


class SelfTaggingSerializer(Activity):
    tags = strings()

    class Meta:
        model = SelfTagging
        fields = [*_PLACE, "prompt", "tags", "created_at"]


class NewSelfTaggingSerializer(serializers.Serializer):
    run = own(LessonRun, "classroom", help_text="The retrace lesson.")
    prompt = own(PromptVersion, PromptVersion.classroom_path, help_text="From the lesson it looks back at.")
    tags = strings(help_text="The lesson's tags, in either language. Finding none is an answer too.")


class PeerReturnSerializer(Activity, ScreenedRecord):
    tags = strings()

    class Meta:
        model = PeerReturn
        fields = [
            *_PLACE,
            "prompt",
            *GROUNDS,
            "is_held",
            "dealt_at",
            "returned_at",
            "redacted_at",
            *SCREENING_FIELDS,
        ]


@reads("List judgments", "Read a judgment")
class Judgments(Texts):
    """Teams' verdicts on the options of their answers. The newest for each option stands."""

    classroom_path = _CLASSROOM
    queryset = Judgment.objects.select_related("submission").order_by("pk")
    serializer_class = JudgmentSerializer
    filterset_class = filters(**_PLACES, answer="answer")

    @extend_schema(
        summary="Judge an option on a team's behalf",
        request=NewJudgmentSerializer,
        examples=[
            OpenApiExample(
                "Usable",
                {"answer": 1, "option": 1, "verdict": "O", "reason": "It is free."},
                request_only=True,
            )
        ],
    )
    def create(self, request: Request) -> Response:
        """The answer must be on the team's screen."""
        given = self.validated(NewJudgmentSerializer)
        team = given["answer"].prompt.team
        with on_behalf_of(team, request):
            return self.show(activities.judge_option(team, **given), HTTPStatus.CREATED)


@reads("List reflections", "Read a reflection")
class Reflections(Texts):
    """The few lines with which a team ends a lesson. The newest stands."""

    classroom_path = _CLASSROOM
    queryset = Reflection.objects.select_related("submission").order_by("pk")
    serializer_class = ReflectionSerializer
    filterset_class = filters(**_PLACES)

    @extend_schema(summary="Write a reflection on a team's behalf", request=NewReflectionSerializer)
    def create(self, request: Request) -> Response:
        """Refused until the team's screen has a `reflection_subject`."""
        given = self.validated(NewReflectionSerializer)
        with on_behalf_of(given["team"], request):
            return self.show(activities.write_reflection(**given), HTTPStatus.CREATED)


@reads("List self-taggings", "Read a self-tagging")
class SelfTaggings(ClassroomRows):
    """The tags that teams find in their own earlier prompts. The newest for each prompt stands."""

    classroom_path = _CLASSROOM
    queryset = SelfTagging.objects.select_related("submission").order_by("pk")
    serializer_class = SelfTaggingSerializer
    filterset_class = filters(**_PLACES, prompt="prompt")

    @extend_schema(summary="Tag an earlier prompt on its team's behalf", request=NewSelfTaggingSerializer)
    def create(self, request: Request) -> Response:
        """The team's screen lists the prompts, as `looked_back_at`."""
        given = self.validated(NewSelfTaggingSerializer)
        team = given["prompt"].team
        with on_behalf_of(team, request):
            return self.show(activities.tag_own_prompt(team, **given), HTTPStatus.CREATED)


@reads("List dealt prompts and their returns", "Read a dealt prompt and its return")
class PeerReturns(Texts):
    """A prompt dealt to another team and, once `returned_at` is set, what that team said of it."""

    classroom_path = _CLASSROOM
    queryset = PeerReturn.objects.select_related("submission").order_by("pk")
    serializer_class = PeerReturnSerializer
    screening_actions = ("send",)
    filterset_class = filters(
        **_PLACES, prompt="prompt", is_returned=is_set("returned_at"), is_held=BooleanFilter()
    )

    @verb("Return the prompt on the reading team's behalf", request=ReturnGroundsSerializer)
    def send(self, request: Request, pk: int) -> Response:
        """Once only. A reason that screening does not clear is held from the other team."""
        dealt = self.get_object()
        team = dealt.submission.team
        with on_behalf_of(team, request):
            peers.return_to_peer(team, dealt, **self.validated(ReturnGroundsSerializer))
        return self.show_afresh(dealt)

    @verb("Let the other team see a held return")
    def release(self, request: Request, pk: int) -> Response:
        """Does nothing if it is not held."""
        return self.carry_out(peers.release_peer_return)

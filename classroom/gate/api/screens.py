"""What a team may see. Every other route gives the teacher's view, which holds more."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.gate.api.answers import LessonSourceSerializer
from classroom.integrations.records import strings
from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from classroom.lessons.selectors.runs import current_run, solo_team_of
from classroom.lessons.selectors.work import Version, work_on_screens
from classroom.models import Answer, Classroom, Learner, Mode, PromptVersion, Reflection, Team
from classroom.people.access import within_classrooms


class ShownAnswerSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    status = serializers.ChoiceField(Answer.Status.choices)
    is_withheld = serializers.BooleanField(help_text="Held, hidden or erased. It then has no options.")
    options = serializers.SerializerMethodField()
    sources = serializers.SerializerMethodField()

    def get_options(self, answer: Answer) -> list[str]:
        return answer.options if answer.is_readable else []

    @extend_schema_field(LessonSourceSerializer(many=True))
    def get_sources(self, answer: Answer) -> Any:
        return LessonSourceSerializer(answer.sources if answer.is_readable else [], many=True).data


class ShownReturnSerializer(serializers.Serializer):
    tags = strings()
    reason = serializers.CharField()


class ShownPromptSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="prompt.pk")
    text = serializers.CharField(source="prompt.shown_to_pupils", help_text="Empty if it shows distress.")
    is_question = serializers.BooleanField(source="prompt.is_question")
    status = serializers.ChoiceField(PromptVersion.Status.choices, source="prompt.status")
    answer = ShownAnswerSerializer(source="prompt.answer", allow_null=True)
    returns = serializers.SerializerMethodField(help_text="The teacher's once in effect, or other teams'.")

    @extend_schema_field(ShownReturnSerializer(many=True))
    def get_returns(self, version: Version) -> Any:
        is_returned = version.prompt.status == PromptVersion.Status.RETURNED
        returns = [version.prompt.review] if is_returned else version.peer_returns
        return ShownReturnSerializer(returns, many=True).data


class ShownDealSerializer(serializers.Serializer):
    peer_return = serializers.IntegerField(source="pk")
    text = serializers.CharField(source="prompt.text", help_text="The other team's prompt.")
    returned_at = serializers.DateTimeField(allow_null=True)


class ShownDemonstrationSerializer(serializers.Serializer):
    text = serializers.CharField()
    answer = ShownAnswerSerializer()


class EarlierWorkSerializer(serializers.Serializer):
    run = serializers.IntegerField(source="run.pk")
    prompts = ShownPromptSerializer(source="versions", many=True)


class TeamWorkSerializer(serializers.Serializer):
    run = serializers.IntegerField(source="run.pk")
    mode = serializers.ChoiceField(Mode.choices, source="run.mode")
    task = serializers.CharField(source="run.task", help_text="For the classroom's arm, by Accept-Language.")
    rubric = strings(source="run.lesson.rubric_phrases")
    is_conversation = serializers.BooleanField(source="run.lesson.is_conversation")
    takes_questions = serializers.BooleanField(
        source="run.lesson.takes_questions", help_text="Whether a prompt may have `is_question`."
    )
    may_submit = serializers.BooleanField()
    goes_to_teacher = serializers.BooleanField(help_text="Whether the gate will stop the next prompt.")
    prompts = ShownPromptSerializer(source="versions", many=True)
    before_edits = EarlierWorkSerializer(many=True, help_text="Its work in the lesson's other versions.")
    looked_back_at = ShownPromptSerializer(many=True, help_text="In a retrace lesson, the prompts to tag.")
    dealt = ShownDealSerializer(many=True, help_text="In a peer lesson, the prompts to return.")
    demonstration = ShownDemonstrationSerializer(allow_null=True)
    reflection_subject = serializers.ChoiceField(
        Reflection.Subject.choices, allow_null=True, help_text="Null until it is time to reflect."
    )


class TeamScreenSerializer(serializers.Serializer):
    team = serializers.IntegerField()
    is_paused = serializers.BooleanField()
    work = TeamWorkSerializer(allow_null=True, help_text="Null while no lesson is open for the team.")


class LearnerScreenSerializer(serializers.Serializer):
    learner = serializers.IntegerField()
    is_paused = serializers.BooleanField()
    work = TeamWorkSerializer(allow_null=True, help_text="Null unless a lesson for each learner is open.")


class TeamScreens(Resource):
    area = Area.LESSONS
    queryset = Team.with_solo.select_related("classroom")
    serializer_class = TeamScreenSerializer

    def get_queryset(self) -> QuerySet[Team]:
        return within_classrooms(super().get_queryset(), "classroom", self.user)

    @extend_schema(summary="Read what a team sees, by the team's id")
    def retrieve(self, request: Request, pk: int) -> Response:
        """Leaves out hidden answers, held returns, unpublished prompts, and decisions not yet in effect."""
        team = self.get_object()
        return self.show({"team": team.pk, **_screen(team.classroom, team)})


class LearnerScreens(Resource):
    area = Area.LESSONS
    queryset = Learner.objects.select_related("classroom")
    serializer_class = LearnerScreenSerializer

    def get_queryset(self) -> QuerySet[Learner]:
        return within_classrooms(super().get_queryset(), "classroom", self.user)

    @extend_schema(summary="Read what a learner sees in a lesson for each of them, by the learner's id")
    def retrieve(self, request: Request, pk: int) -> Response:
        """It leaves out what a team's screen does."""
        learner = self.get_object()
        return self.show({"learner": learner.pk, **_screen(learner.classroom, solo_team_of(learner))})


def _screen(classroom: Classroom, team: Team | None) -> dict[str, Any]:
    work = work_on_screens(run, [team])[0] if team and (run := current_run(team)) else None
    return {"is_paused": classroom.is_paused, "work": work}

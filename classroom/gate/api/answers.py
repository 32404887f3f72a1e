"""The model's answers, and the teacher's own prompts."""

from http import HTTPStatus

from django.urls import reverse
from django_filters.rest_framework import BooleanFilter, ChoiceFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.gate.actions import answers
from classroom.gate.api.prompts import PromptTextSerializer
from classroom.gate.api.writers import learner_at
from classroom.integrations.records import ScreenedRecord, Texts, filters, is_set, reads, strings, verb
from classroom.integrations.resources import JobSerializer
from classroom.lessons.actions import demonstrations
from classroom.models import Answer, Demonstration
from classroom.safety.redactable import SCREENING_FIELDS


class LessonSourceSerializer(serializers.Serializer):
    file = serializers.CharField()
    page = serializers.IntegerField(allow_null=True)
    heading = serializers.CharField(allow_blank=True)
    quote = serializers.CharField()


class LessonAnswerSerializer(ScreenedRecord):
    learner = learner_at("prompt.team.learner_id")
    sources = LessonSourceSerializer(many=True, help_text="What [1], [2] and so on in the text stand for.")
    options = strings(help_text="What a team judges, numbered from 1. A whole answer is its only option.")

    class Meta:
        model = Answer
        fields = [
            *("id", "run", "prompt", "demonstration", "status", "text", "options", "shape", "is_placeholder"),
            *("failure", "failure_detail", "created_at", "finished_at", "hidden_at", "redacted_at"),
            *("learner", "sources", "is_held", *SCREENING_FIELDS),
        ]


class DemonstrationSerializer(ScreenedRecord):
    answer = serializers.IntegerField(source="answer.pk", allow_null=True, help_text="Null while it is held.")

    class Meta:
        model = Demonstration
        fields = [
            *("id", "run", "teacher", "text", "answer", *SCREENING_FIELDS),
            *("created_at", "published_at", "redacted_at"),
        ]


@reads("List answers", "Read an answer")
class Answers(Texts):
    """As the teacher sees them, held and hidden ones included. Poll until `status` is not `waiting`."""

    classroom_path = Answer.classroom_path
    queryset = Answer.objects.select_related("prompt__team").order_by("pk")
    serializer_class = LessonAnswerSerializer
    filterset_class = filters(
        classroom=classroom_path,
        run="run",
        team="prompt__team",
        learner="prompt__team__learner",
        prompt="prompt",
        demonstration="demonstration",
        status=ChoiceFilter(choices=Answer.Status.choices),
        is_held=BooleanFilter(),
        is_hidden=is_set("hidden_at"),
    )

    @verb("Ask the model again", responses={HTTPStatus.ACCEPTED.value: JobSerializer})
    def retry(self, request: Request, pk: int) -> Response:
        """Only a failed answer that is neither hidden nor erased."""
        answer = self.get_object()

        def start() -> str:
            answers.retry_answer(answer, by=self.user)
            return reverse("api:answer-detail", args=[pk])

        return self.accepted(start)

    @verb("Take an answer off the pupils' screens")
    def hide(self, request: Request, pk: int) -> Response:
        """Its text is kept."""
        return self.carry_out(answers.set_answer_hidden, True)

    @extend_schema(summary="Put a hidden answer back", request=None)
    @action(["post"], detail=True, url_path="show", url_name="show")
    def unhide(self, request: Request, pk: int) -> Response:
        """Does nothing if it is not hidden."""
        return self.carry_out(answers.set_answer_hidden, False)


@reads("List the teacher's prompts", "Read a teacher's prompt")
class Demonstrations(Texts):
    """The teacher's own prompts in a judge lesson. Teams see the one that was published last."""

    classroom_path = Demonstration.classroom_path
    queryset = Demonstration.objects.select_related("answer").order_by("pk")
    serializer_class = DemonstrationSerializer
    filterset_class = filters(classroom=classroom_path, run="run", is_published=is_set("published_at"))

    @extend_schema(summary="Ask the model, as the teacher", request=PromptTextSerializer)
    def create(self, request: Request) -> Response:
        """Text that screening flags is held until it is released."""
        asked = demonstrations.ask_demonstration(by=self.user, **self.validated(PromptTextSerializer))
        return self.show_afresh(asked, status=HTTPStatus.CREATED)

    @verb("Send a held prompt to the model")
    def release(self, request: Request, pk: int) -> Response:
        """Does nothing if it is not held."""
        return self.carry_out(demonstrations.release_demonstration)

    @verb("Show the prompt and its answer to the class")
    def publish(self, request: Request, pk: int) -> Response:
        """The answer must be ready, and neither hidden nor erased."""
        return self.carry_out(demonstrations.publish_demonstration)

"""Teams' prompts, and the teacher's decisions on them."""

from http import HTTPStatus
from typing import NoReturn

from django_filters.rest_framework import ChoiceFilter
from drf_spectacular.utils import OpenApiExample, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.gate.actions import prompts, reviews, screens
from classroom.gate.actions.reasons import MAX_REASON_LENGTH
from classroom.gate.api.writers import WritingTeamSerializer, learner_at
from classroom.gate.views import edits
from classroom.integrations.behalf import on_behalf_of
from classroom.integrations.records import ScreenedRecord, Texts, filters, is_set, own, reads, strings, verb
from classroom.lessons.actions.lessons import MAX_PHRASES
from classroom.models import LessonRun, PromptVersion, Review, Starter
from classroom.safety.redactable import SCREENING_FIELDS
from core.api.errors import ErrorSerializer

GROUNDS = ["tags", "reason", "reason_class", "starter"]

_always_refused = extend_schema(
    summary="Refused: a prompt cannot be edited",
    description="The attempt is logged, and a study's fidelity report counts it.",
    request=None,
    responses={HTTPStatus.FORBIDDEN.value: OpenApiResponse(ErrorSerializer, "Always.")},
)


class PromptSerializer(ScreenedRecord):
    run = serializers.IntegerField(source="submission.run_id")
    learner = learner_at("team.learner_id")
    self_check = serializers.ListField(child=serializers.BooleanField(), help_text="One for each line.")
    review = serializers.IntegerField(
        source="review.pk", allow_null=True, help_text="The decision that stands, in effect or not yet."
    )
    answer = serializers.IntegerField(source="answer.pk", allow_null=True)

    class Meta:
        model = PromptVersion
        fields = [
            *("id", "submission", "run", "team", "learner", "number", "text", "sent_text", "status"),
            *("is_question", "review", "answer", "edit_distance", "self_check", *SCREENING_FIELDS),
            *("is_projected", "created_at", "redacted_at"),
        ]


class PromptTextSerializer(serializers.Serializer):
    run = own(LessonRun, "classroom")
    text = serializers.CharField(
        trim_whitespace=False, max_length=prompts.MAX_PROMPT_LENGTH, help_text="Stored and sent as it is."
    )


class NewPromptSerializer(PromptTextSerializer, WritingTeamSerializer):
    ticked = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_PHRASES),
        default=list,
        help_text="The lesson's self-check lines that the team ticked, numbered from 1.",
    )
    is_question = serializers.BooleanField(
        default=False, help_text="A question about the draft, not a draft. Only in a feedback conversation."
    )


class ReviewSerializer(ScreenedRecord):
    tags = strings()

    class Meta:
        model = Review
        fields = [
            *("id", "prompt", "teacher", "decision", *GROUNDS, *SCREENING_FIELDS),
            *("created_at", "effective_at", "taken_back_at", "redacted_at"),
        ]


class ReturnGroundsSerializer(serializers.Serializer):
    tags = strings(default=list, help_text="In either language. A return needs one if the lesson has any.")
    reason = serializers.CharField(
        max_length=MAX_REASON_LENGTH, allow_blank=True, default="", help_text="A return needs one."
    )
    starter = serializers.ChoiceField(
        Starter.choices, allow_blank=True, required=False, help_text="The opening that the writer chose."
    )


class NewReviewSerializer(ReturnGroundsSerializer):
    prompt = own(PromptVersion, PromptVersion.classroom_path)
    decision = serializers.ChoiceField(Review.Decision.choices)


class _NamedPrompt(serializers.Serializer):
    prompt = own(PromptVersion, PromptVersion.classroom_path)


def carries_an_edit(request: Request) -> bool:
    """Asked before the rest of the body is checked, so that an attempt is logged even if malformed."""
    return edits.FIELD in request.query_params or (
        isinstance(request.data, dict) and edits.FIELD in request.data
    )


@reads("List prompt versions", "Read a prompt version")
class Prompts(Texts):
    """Each wording of a team's prompt, as the teacher sees it. `?status=pending` is her queue."""

    classroom_path = PromptVersion.classroom_path
    queryset = (
        PromptVersion.objects.select_related("submission", "team", "answer")
        .prefetch_related("reviews")
        .order_by("pk")
    )
    serializer_class = PromptSerializer
    filterset_class = filters(
        classroom=classroom_path,
        run="submission__run",
        team="team",
        learner="team__learner",
        submission="submission",
        status=ChoiceFilter(choices=PromptVersion.Status.choices),
    )

    @extend_schema(summary="Submit a prompt on a team's or a learner's behalf", request=NewPromptSerializer)
    def create(self, request: Request) -> Response:
        """The lesson's mode decides its `status`. In a study's classroom only the team itself may submit."""
        if carries_an_edit(request):
            reviews.refuse_edit(self.validated(WritingTeamSerializer)["team"].classroom, None, by=self.user)
        given = self.validated(NewPromptSerializer)
        with on_behalf_of(given["team"], request):
            prompt = prompts.submit_prompt(**given)
        return self.show_afresh(prompt, status=HTTPStatus.CREATED)

    @_always_refused
    def update(self, request: Request, pk: int) -> NoReturn:
        self._refuse_edit()

    @_always_refused
    def partial_update(self, request: Request, pk: int) -> NoReturn:
        self._refuse_edit()

    @verb("Release a held prompt")
    def release(self, request: Request, pk: int) -> Response:
        """In a lesson with no gate, screening holds what it has not cleared. It goes on as written."""
        if carries_an_edit(request):
            self._refuse_edit()
        return self.carry_out(prompts.release_prompt)

    @verb("End a prompt's hold without sending it")
    def withdraw(self, request: Request, pk: int) -> Response:
        """The team may write another."""
        return self.carry_out(prompts.keep_back_prompt)

    @verb("Put a prompt on the projector")
    def project(self, request: Request, pk: int) -> Response:
        """A flagged, blocked or erased prompt is refused."""
        return self.carry_out(screens.set_projected, True)

    @verb("Take a prompt off the projector")
    def unproject(self, request: Request, pk: int) -> Response:
        """The team's own screen is not affected."""
        return self.carry_out(screens.set_projected, False)

    def _refuse_edit(self) -> NoReturn:
        prompt = self.get_object()
        reviews.refuse_edit(prompt.team.classroom, prompt, by=self.user)


@reads("List reviews", "Read a review")
class Reviews(Texts):
    """The teacher's decisions, including those that she took back."""

    classroom_path = Review.classroom_path
    queryset = Review.objects.order_by("pk")
    serializer_class = ReviewSerializer
    screening_actions = ()
    filterset_class = filters(
        classroom=classroom_path,
        run="prompt__submission__run",
        team="prompt__team",
        learner="prompt__team__learner",
        prompt="prompt",
        decision=ChoiceFilter(choices=Review.Decision.choices),
        is_taken_back=is_set("taken_back_at"),
    )

    @extend_schema(
        summary="Pass, return or block a prompt",
        request=NewReviewSerializer,
        examples=[
            OpenApiExample("Pass", {"prompt": 1, "decision": "pass"}, request_only=True),
            OpenApiExample(
                "Return",
                {"prompt": 1, "decision": "return", "tags": ["Audience"], "reason": "Who will read this?"},
                request_only=True,
            ),
        ],
    )
    def create(self, request: Request) -> Response:
        """It takes effect at `effective_at`. A control classroom cannot return a prompt."""
        if carries_an_edit(request):
            prompt = self.validated(_NamedPrompt)["prompt"]
            reviews.refuse_edit(prompt.team.classroom, prompt, by=self.user)
        review = reviews.review_prompt(by=self.user, **self.validated(NewReviewSerializer))
        return self.show(review, HTTPStatus.CREATED)

    @verb("Take a decision back")
    def take_back(self, request: Request, pk: int) -> Response:
        """Only before it takes effect. The prompt then waits for another."""
        return self.carry_out(reviews.take_back_review)

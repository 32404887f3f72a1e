from typing import Any

from django.db.models import OuterRef, Prefetch, QuerySet, Subquery
from django.urls import reverse
from django.utils.translation import gettext as _
from django_filters.rest_framework import BooleanFilter, ChoiceFilter, FilterSet
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from agents.feedback.actions import FEEDBACK_JOB, request_feedback_for
from agents.models import ConceptFeedback, Feedback, Release
from classroom.integrations.resources import JobSerializer, Resource
from classroom.integrations.scopes import Area
from classroom.people.access import classrooms_of, within_classrooms
from core.api.fields import IdFilter, OwnRow
from core.errors import Refusal
from core.jobs.models import Job, Lane
from tracing.attempts.api_fields import learners_of
from tracing.models import Attempt


class RelatedConceptSerializer(serializers.Serializer):
    code = serializers.CharField(source="id")
    name = serializers.CharField()


class ConceptFeedbackSerializer(serializers.ModelSerializer[ConceptFeedback]):
    concept_code = serializers.CharField(source="concept.code")
    query = serializers.CharField(help_text="The graph query that the level chose. Empty if it is unknown.")
    related = RelatedConceptSerializer(many=True, help_text="What was kept of the query's answer.")
    next_steps = serializers.ListField(child=serializers.CharField(), help_text="The codes to practise next.")
    fallback = serializers.CharField(help_text="Why the model's words were turned down, if they were.")

    class Meta:
        model = ConceptFeedback
        fields = [
            "concept", "concept_code", "name", "level", "attempts", "p_know", "p_learn", "p_guess", "p_slip",
            "model_version", "query", "related", "next_steps", "text", "wording", "fallback", "diagnosis",
        ]  # fmt: skip
        extra_kwargs = {
            "text": {"help_text": "For the pupil."},
            "diagnosis": {"help_text": "For the teacher."},
        }


class RepeatedMistakeSerializer(serializers.Serializer):
    key = serializers.CharField()
    name = serializers.CharField()
    times = serializers.IntegerField()
    question = serializers.CharField()
    answer = serializers.CharField(help_text="What the mistake gives for that question.")
    reply = serializers.CharField()


class FeedbackSerializer(serializers.ModelSerializer[Feedback]):
    classroom = serializers.IntegerField(source="learner.classroom_id")
    learner_code = serializers.CharField(source="learner.code")
    release = serializers.ChoiceField(
        Release.choices, help_text="A pupil may see it only if this is `shown` or `approved`."
    )
    opening_fallback = serializers.CharField(
        help_text="Why the model's words were turned down, if they were."
    )
    mistake = RepeatedMistakeSerializer(allow_null=True)
    concepts = ConceptFeedbackSerializer(many=True, help_text="The most useful first. Empty unless ready.")

    class Meta:
        model = Feedback
        fields = [
            "id", "classroom", "learner", "learner_code", "status", "release", "language", "opening",
            "opening_wording", "opening_fallback", "mistake", "next_step", "concepts", "requested_at",
            "finished_at",
        ]  # fmt: skip
        read_only_fields = fields
        extra_kwargs = {
            "opening": {"help_text": "For the pupil: recent work, a repeated mistake and one next step."},
            "next_step": {"help_text": "The code of the concept that the opening sends the pupil to."},
        }


class FeedbackWantedSerializer(serializers.Serializer):
    learner = OwnRow(learners_of, required=False)
    classroom = OwnRow(classrooms_of, required=False, help_text="For each of its learners.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs) != 1:
            raise serializers.ValidationError(_("Give either a learner or a classroom."))
        return attrs


class FeedbackFilters(FilterSet):
    classroom = IdFilter("learner__classroom")
    learner = IdFilter()
    status = ChoiceFilter(choices=Feedback.Status.choices)
    release = ChoiceFilter(choices=Release.choices)
    is_latest = BooleanFilter(method="newest_written", help_text="Only each learner's newest that is ready.")

    def newest_written(self, feedback: QuerySet[Feedback], _name: str, wanted: bool) -> QuerySet[Feedback]:
        written = Feedback.objects.filter(learner=OuterRef("learner"), status=Feedback.Status.READY)
        newest = Subquery(written.order_by("-finished_at", "-pk").values("pk")[:1])
        return feedback.filter(pk=newest) if wanted else feedback


@extend_schema_view(
    list=extend_schema(summary="List feedback"), retrieve=extend_schema(summary="Read a learner's feedback")
)
class FeedbackResource(ListModelMixin, RetrieveModelMixin, Resource):
    """What was written for the caller's learners, newest first, as their teacher sees it."""

    area = Area.LEARNING
    queryset = Feedback.objects.select_related("learner").prefetch_related(
        Prefetch("concepts", ConceptFeedback.objects.select_related("concept"))
    )
    serializer_class = FeedbackSerializer
    filterset_class = FeedbackFilters

    def get_queryset(self) -> QuerySet[Feedback]:
        return within_classrooms(super().get_queryset(), "learner__classroom", self.user).order_by("-pk")

    @extend_schema(
        summary="Ask for feedback",
        request=FeedbackWantedSerializer,
        responses={202: JobSerializer},
        examples=[OpenApiExample("One learner", {"learner": 7}, request_only=True)],
    )
    def create(self, request: Request) -> Response:
        """Feedback that is up to date is written again only if it fell back during an outage.

        The job's result lists each learner's newest.
        """
        [(field, row)] = self.validated(FeedbackWantedSerializer).items()
        learners = [row] if field == "learner" else list(row.learners.all())
        if not Attempt.objects.counted().filter(learner__in=learners).exists():
            raise Refusal(_("There is nothing new to write about. Feedback needs new answers."))
        requested = [feedback.pk for feedback in request_feedback_for(learners, by=self.user)]
        # Looked up, because feedback that was already pending has a job from an earlier request.
        jobs = Job.objects.filter(name=FEEDBACK_JOB, lane=Lane.MODEL, payload__feedback__in=requested)
        return self.pending(jobs, reverse("api:feedback-list", query={field: row.pk, "is_latest": "true"}))


router = SimpleRouter(use_regex_path=False)
router.register("feedback", FeedbackResource, "feedback")

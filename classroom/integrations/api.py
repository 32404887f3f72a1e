from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiResponse, extend_schema, extend_schema_serializer, extend_schema_view
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from classroom.integrations import feed
from classroom.integrations.models import Ticket
from classroom.integrations.resources import JobSerializer, Resource
from classroom.integrations.scopes import Area
from classroom.integrations.serializers import EventSerializer
from classroom.models import Event
from classroom.people.access import classrooms_of
from core.api.errors import ErrorSerializer
from core.api.fields import LARGEST_ID
from core.api.pagination import Pages

NOW = "now"


@extend_schema_view(list=extend_schema(summary="List jobs"), retrieve=extend_schema(summary="Read a job"))
class Jobs(ListModelMixin, RetrieveModelMixin, Resource):
    """Slow work that the caller's account has started, newest first. Poll until it is done or failed."""

    area = None
    queryset = Ticket.objects.prefetch_related("jobs").order_by("-pk")
    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[Ticket]:
        return super().get_queryset().filter(user=self.user)


class FeedQuerySerializer(serializers.Serializer):
    cursor = serializers.CharField(
        required=False, help_text="From the last reply. Leave it out for the beginning, or send `now`."
    )
    classroom = serializers.IntegerField(required=False, min_value=1, max_value=LARGEST_ID)
    kind = serializers.ListField(
        child=serializers.CharField(), default=list, max_length=200, help_text="Such as PROMPT_SUBMITTED."
    )
    page_size = serializers.IntegerField(default=Pages.page_size, min_value=1, max_value=Pages.max_page_size)

    def validate_cursor(self, text: str) -> feed.Cursor | str:
        try:
            return text if text == NOW else feed.decode(text)
        except ValueError:
            raise serializers.ValidationError(_("This is not a cursor that the feed gave.")) from None


@extend_schema_serializer(many=False)
class FeedPageSerializer(serializers.Serializer):
    results = EventSerializer(many=True)
    cursor = serializers.SerializerMethodField(help_text="Store it once the results are dealt with.")
    has_more = serializers.BooleanField(help_text="Whether to ask again at once.")

    def get_cursor(self, page: feed.Page) -> str:
        return feed.encode(page.cursor)


class Events(Resource):
    area = Area.EVENTS
    queryset = Event.objects.none()
    serializer_class = FeedPageSerializer
    pagination_class = None
    filter_backends = ()

    @extend_schema(
        summary="Read the event feed",
        parameters=[FeedQuerySerializer],
        responses={200: FeedPageSerializer, 409: OpenApiResponse(ErrorSerializer, "The cursor is ahead.")},
    )
    def list(self, request: Request) -> Response:
        """What has happened in the caller's classrooms since a cursor. No event is skipped or repeated."""
        query = FeedQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        asked = query.validated_data
        classrooms = classrooms_of(self.user)
        if "classroom" in asked:
            classrooms = classrooms.filter(pk=asked["classroom"])
        cursor = feed.end_of(classrooms) if asked.get("cursor") == NOW else asked.get("cursor", {})
        return self.show(feed.read(classrooms, cursor, size=asked["page_size"], kinds=asked["kind"]))


router = SimpleRouter(use_regex_path=False)
router.register("events", Events, "event")
router.register("jobs", Jobs, "job")

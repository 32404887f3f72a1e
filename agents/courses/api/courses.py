from http import HTTPStatus

from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse
from django_filters.rest_framework import CharFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from agents.courses import files
from agents.courses.actions import copy_with_documents, load_course
from agents.courses.api.scopes import require_library_scope
from agents.courses.bundles import bundle_of
from classroom.integrations.records import Record, filters, reads, verb
from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from classroom.lessons.actions.courses import share_course
from classroom.lessons.actions.lessons import may_edit, save_course
from classroom.models import Course
from classroom.people.access import courses_of
from core.api.downloads import download_action


class CourseSerializer(Record):
    slug = serializers.CharField(allow_blank=True, help_text="Empty unless it ships with TutorGate.")
    is_editable = serializers.SerializerMethodField(help_text="Whether the caller can change it.")

    class Meta:
        model = Course
        fields = ["id", "title_ko", "title_en", "slug", "owner", "shared_with", "is_editable"]

    def get_is_editable(self, course: Course) -> bool:
        return may_edit(course, self.context["request"].user)


class CourseTitleSerializer(serializers.ModelSerializer[Course]):
    shared_with = serializers.IntegerField(
        required=False, allow_null=True, help_text="The id of the owner's school, or null to stop sharing."
    )

    class Meta:
        model = Course
        fields = ["title_ko", "title_en", "shared_with"]


class CourseFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="A ZIP from `download/`, or a lone `course.toml`.")


@reads("List courses", "Read a course")
class Courses(ListModelMixin, RetrieveModelMixin, Resource):
    """The caller's own courses, her co-teachers', those shared with her school, and the shipped ones.

    A shipped course has a `slug` and no `owner`.
    """

    area = Area.LESSONS
    queryset = Course.objects.all()
    serializer_class = CourseSerializer
    filterset_class = filters(owner="owner", shared_with="shared_with", slug=CharFilter())

    def get_queryset(self) -> QuerySet[Course]:
        return courses_of(self.user)

    @extend_schema(summary="Create an empty course", request=CourseTitleSerializer)
    def create(self, request: Request) -> Response:
        """The caller owns it."""
        return self.show(self._save(Course(), partial=False), HTTPStatus.CREATED)

    @extend_schema(summary="Rename or share a course", request=CourseTitleSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Only the caller's own course can be changed; copy any other first."""
        return self.show(self._save(self.get_object(), partial=True))

    @verb("Copy a course", responses={HTTPStatus.CREATED.value: CourseSerializer})
    def copy(self, request: Request, pk: int) -> Response:
        """The caller owns the copy, which has the current version of each lesson.

        The documents of someone else's course are copied into a new library, which needs `library:write`.
        """
        course = self.get_object()
        if course.owner != self.user and bundle_of(course, self.user).documents:
            require_library_scope(request, write=True)
        return self.show(copy_with_documents(course, by=self.user), HTTPStatus.CREATED)

    @extend_schema(summary="Save a course to a file")
    @download_action(files.MEDIA_TYPE)
    def download(self, request: Request, pk: int) -> FileResponse:
        """Its current lessons and their documents. With documents, it needs `library:read` too."""
        bundle = bundle_of(self.get_object(), self.user)
        if bundle.documents:
            require_library_scope(request, write=False)
        return files.download(bundle)

    @extend_schema(
        summary="Load a course from a file",
        request=CourseFileSerializer,
        responses={HTTPStatus.OK.value: CourseSerializer, HTTPStatus.CREATED.value: CourseSerializer},
    )
    @action(["post"], detail=False, url_path="import", parser_classes=[MultiPartParser])
    def import_file(self, request: Request) -> Response:
        """All or nothing. If the caller already has this very course, the reply is 200, with that one.

        Its documents go into a new library, which needs `library:write`, and are read in the background.
        """
        bundle = files.read_file(self.validated(CourseFileSerializer)["file"].read(files.MAX_BYTES + 1))
        if bundle.documents:
            require_library_scope(request, write=True)
        course, is_new = load_course(bundle, by=self.user)
        return self.show(course, HTTPStatus.CREATED if is_new else HTTPStatus.OK)

    @transaction.atomic
    def _save(self, course: Course, *, partial: bool) -> Course:
        body = CourseTitleSerializer(data=self.request.data, partial=partial)
        body.is_valid(raise_exception=True)
        school_id = body.validated_data.pop("shared_with", course.shared_with_id)
        for name, title in body.validated_data.items():
            setattr(course, name, title)
        save_course(course, by=self.user)
        share_course(course, school_id, by=self.user)
        return course

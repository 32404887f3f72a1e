"""Courses and their versioned lessons."""

import unicodedata
from http import HTTPStatus
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django_filters.rest_framework import BooleanFilter, CharFilter
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.records import Record, filters, reads, verb
from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from classroom.lessons.actions.lessons import Saved, copy_course, problems_of, save_course, save_lesson
from classroom.lessons.selectors.lessons import lessons_of
from classroom.models import Course, Lesson
from classroom.people.access import courses_of
from core.api.fields import OwnRow

_WORDING = ["title_ko", "title_en", "task_ko", "task_en", "control_task_ko", "control_task_en"]
_ACTIVITY = ["treatment_mode", "control_mode", "answer_count", "peer_return_count", "looks_back_at"]
_CONTENT = [*_WORDING, *_ACTIVITY, "tags", "verdicts", "self_checks"]
_LARGEST_NUMBER = 32767  # PostgreSQL's small integer. SQLite would take any.


class CourseSerializer(Record):
    slug = serializers.CharField(allow_blank=True, help_text="Empty unless it ships with TutorGate.")

    class Meta:
        model = Course
        fields = ["id", "title_ko", "title_en", "slug", "owner"]


class CourseTitleSerializer(serializers.ModelSerializer[Course]):
    class Meta:
        model = Course
        fields = ["title_ko", "title_en"]


class PhraseSerializer(serializers.Serializer):
    """Wording in both languages. Records name a tag or a verdict by its Korean."""

    ko = serializers.CharField()
    en = serializers.CharField(allow_blank=True, required=False)

    def to_representation(self, instance: list[str]) -> dict[str, str]:
        return dict(zip(self.fields, instance, strict=False))

    def to_internal_value(self, data: Any) -> list[str]:
        given = super().to_internal_value(data)
        return [" ".join(unicodedata.normalize("NFC", given.get(name, "")).split()) for name in self.fields]


class LessonSerializer(Record):
    tags = PhraseSerializer(many=True)
    verdicts = PhraseSerializer(many=True)
    self_checks = PhraseSerializer(many=True)
    is_current = serializers.BooleanField(help_text="False once the lesson has a newer version.")

    class Meta:
        model = Lesson
        fields = ["id", "course", "number", "version", "is_current", *_CONTENT, "created_at"]


class LessonContentSerializer(serializers.ModelSerializer[Lesson]):
    tags = PhraseSerializer(many=True, required=False)
    verdicts = PhraseSerializer(many=True, required=False)
    self_checks = PhraseSerializer(many=True, required=False)

    class Meta:
        model = Lesson
        fields = _CONTENT
        extra_kwargs = {"looks_back_at": {"max_value": _LARGEST_NUMBER}}

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        # Not `partial=True`, which would also make a nested phrase's Korean optional.
        for field in fields.values() if self.instance else ():
            field.required = False
        return fields


class NewLessonSerializer(LessonContentSerializer):
    course = OwnRow(courses_of)
    number = serializers.IntegerField(min_value=1, max_value=_LARGEST_NUMBER)

    class Meta(LessonContentSerializer.Meta):
        fields = ["course", "number", *_CONTENT]


@reads("List courses", "Read a course")
class Courses(ListModelMixin, RetrieveModelMixin, Resource):
    """The caller's own courses, and those that ship with TutorGate, which have a `slug` and no `owner`."""

    area = Area.LESSONS
    queryset = Course.objects.all()
    serializer_class = CourseSerializer
    filterset_class = filters(owner="owner", slug=CharFilter())

    def get_queryset(self) -> QuerySet[Course]:
        return courses_of(self.user)

    @extend_schema(summary="Create an empty course", request=CourseTitleSerializer)
    def create(self, request: Request) -> Response:
        """The caller owns it."""
        course = Course(**self.validated(CourseTitleSerializer))
        save_course(course, by=self.user)
        return self.show(course, HTTPStatus.CREATED)

    @extend_schema(summary="Rename a course", request=CourseTitleSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """A shipped course cannot be changed; copy it first."""
        course = self.get_object()
        titles = CourseTitleSerializer(data=request.data, partial=True)
        titles.is_valid(raise_exception=True)
        for name, title in titles.validated_data.items():
            setattr(course, name, title)
        save_course(course, by=self.user)
        return self.show(course)

    @verb("Copy a course", responses={HTTPStatus.CREATED.value: CourseSerializer})
    def copy(self, request: Request, pk: int) -> Response:
        """The caller owns the copy, which has the current version of each lesson."""
        return self.show(copy_course(self.get_object(), by=self.user), HTTPStatus.CREATED)


@reads("List lesson versions", "Read a lesson version")
class Lessons(ListModelMixin, RetrieveModelMixin, Resource):
    """The lessons of the caller's courses, and those that her classrooms have run or their study froze."""

    area = Area.LESSONS
    queryset = Lesson.objects.annotate(
        is_current=~Exists(
            Lesson.objects.filter(
                course=OuterRef("course"), number=OuterRef("number"), version__gt=OuterRef("version")
            )
        )
    )
    serializer_class = LessonSerializer
    filterset_class = filters(course="course", number="number", is_current=BooleanFilter())

    def get_queryset(self) -> QuerySet[Lesson]:
        return super().get_queryset().filter(pk__in=lessons_of(self.user))

    @extend_schema(
        summary="Add a lesson to one of the caller's courses",
        request=NewLessonSerializer,
        examples=[
            OpenApiExample(
                "A gated lesson",
                {
                    "course": 3,
                    "number": 1,
                    "title_ko": "편지 쓰기",
                    "task_ko": "AI에게 편지를 부탁해 보세요.",
                    "tags": [{"ko": "대상", "en": "Audience"}],
                },
                request_only=True,
            )
        ],
    )
    def create(self, request: Request) -> Response:
        """Loop, peer and retrace modes need `tags`; judge mode needs two `verdicts` or more."""
        return self._save(Lesson(**self.validated(NewLessonSerializer)))

    @extend_schema(
        summary="Change a lesson",
        request=LessonContentSerializer,
        responses={HTTPStatus.OK.value: LessonSerializer, HTTPStatus.CREATED.value: LessonSerializer},
    )
    def partial_update(self, request: Request, pk: int) -> Response:
        """A version that has been run or frozen stays as it is: the reply is then 201, with the next one."""
        lesson = self.get_object()
        content = LessonContentSerializer(lesson, request.data)
        content.is_valid(raise_exception=True)
        for name, value in content.validated_data.items():
            setattr(lesson, name, value)
        return self._save(lesson)

    def _save(self, lesson: Lesson) -> Response:
        if problems := {field: problem for field, problem in problems_of(lesson) if field}:
            raise serializers.ValidationError(problems)
        is_new = save_lesson(lesson, by=self.user) in {Saved.ADDED, Saved.AS_NEW_VERSION}
        stored = self.get_queryset().get(pk=lesson.pk)
        return self.show(stored, HTTPStatus.CREATED if is_new else HTTPStatus.OK)

"""The versioned lessons of courses."""

import unicodedata
from http import HTTPStatus
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.utils.translation import gettext as _
from django_filters.rest_framework import BooleanFilter
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from agents.courses.actions import needs_copying, save_with_documents
from agents.courses.api.scopes import require_library_scope
from agents.courses.files import MAX_DOCUMENTS
from classroom.integrations.records import Record, filters, reads
from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from classroom.lessons.actions.lessons import Saved, may_edit, problems_of
from classroom.lessons.outlines import LARGEST_NUMBER
from classroom.lessons.selectors.lessons import has_newer_version, lessons_of
from classroom.models import Lesson
from classroom.people.access import courses_of
from core.api.fields import OwnRow
from core.errors import Refusal
from core.text.typed import accept_text
from knowledge.library.access import documents_of
from knowledge.library.explanations import explain
from knowledge.library.models import Document

_WORDING = ["title_ko", "title_en", "task_ko", "task_en", "control_task_ko", "control_task_en"]
_ACTIVITY = ["treatment_mode", "control_mode", "answer_count", "peer_return_count", "looks_back_at"]
_BRIEF = ["style", "role", "instructions", "rubric", "documents"]
_FLOW = ["is_conversation", "is_individual", "gate"]
_CONTENT = [*_WORDING, *_ACTIVITY, "tags", "verdicts", "self_checks", *_BRIEF, *_FLOW]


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
    rubric = PhraseSerializer(many=True)
    documents = serializers.SerializerMethodField(
        help_text="Null if the lesson uses documents that are deleted, or outside the caller's libraries."
    )
    is_current = serializers.BooleanField(help_text="False once the lesson has a newer version.")

    class Meta:
        model = Lesson
        fields = ["id", "course", "number", "version", "is_current", *_CONTENT, "created_at"]

    def get_documents(self, lesson: Any) -> list[int] | None:
        ids = [document.pk for document in lesson.callers_documents]
        is_whole = ids and len(ids) == len(lesson.documents.all())
        return ids if is_whole or not lesson.uses_documents else None


class LessonContentSerializer(serializers.ModelSerializer[Lesson]):
    tags = PhraseSerializer(many=True, required=False)
    verdicts = PhraseSerializer(many=True, required=False)
    self_checks = PhraseSerializer(many=True, required=False)
    rubric = PhraseSerializer(many=True, required=False)
    documents = serializers.ListField(
        child=OwnRow(documents_of),
        max_length=MAX_DOCUMENTS,
        required=False,
        allow_null=True,
        help_text="From one of the caller's libraries. Null keeps those that it has.",
    )

    class Meta:
        model = Lesson
        fields = _CONTENT
        extra_kwargs = {"looks_back_at": {"max_value": LARGEST_NUMBER}}

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        # Not `partial=True`, which would also make a nested phrase's Korean optional.
        for field in fields.values() if self.instance else ():
            field.required = False
        return fields

    def validate_role(self, text: str) -> str:
        return _plainly_visible(text)

    def validate_instructions(self, text: str) -> str:
        return _plainly_visible(text)

    def validate_documents(self, documents: list[Document] | None) -> list[Document] | None:
        if documents:
            require_library_scope(self.context["request"], write=False)
            if len({document.library_id for document in documents}) > 1:
                raise serializers.ValidationError(_("Choose documents from one library."))
            if unusable := [f"{each}: {explain(each)}" for each in documents if each.is_unusable]:
                raise serializers.ValidationError(unusable)
        return documents


def _plainly_visible(text: str) -> str:
    """A colleague who reads the lesson must see all that its model is told."""
    try:
        return accept_text(text, limit=len(text))
    except Refusal as refusal:
        raise serializers.ValidationError(str(refusal)) from None


class NewLessonSerializer(LessonContentSerializer):
    course = OwnRow(courses_of)
    documents = serializers.ListField(
        child=OwnRow(documents_of),
        max_length=MAX_DOCUMENTS,
        required=False,
        help_text="From one of the caller's libraries.",
    )
    number = serializers.IntegerField(min_value=1, max_value=LARGEST_NUMBER)

    class Meta(LessonContentSerializer.Meta):
        fields = ["course", "number", *_CONTENT]


@reads("List lesson versions", "Read a lesson version")
class Lessons(ListModelMixin, RetrieveModelMixin, Resource):
    """The lessons of the courses open to the caller, and any that her classrooms ran or a study froze."""

    area = Area.LESSONS
    queryset = Lesson.objects.annotate(is_current=~has_newer_version())
    serializer_class = LessonSerializer
    filterset_class = filters(course="course", number="number", is_current=BooleanFilter())

    def get_queryset(self) -> QuerySet[Lesson]:
        hers = Prefetch("documents", documents_of(self.user).order_by("pk"), "callers_documents")
        return super().get_queryset().filter(pk__in=lessons_of(self.user)).prefetch_related("documents", hers)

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
        """Prompt practice, peer and retrace modes need `tags`; judge mode needs two `verdicts` or more."""
        return self._save(Lesson(), self.validated(NewLessonSerializer))

    @extend_schema(
        summary="Change a lesson",
        request=LessonContentSerializer,
        responses={HTTPStatus.OK.value: LessonSerializer, HTTPStatus.CREATED.value: LessonSerializer},
    )
    def partial_update(self, request: Request, pk: int) -> Response:
        """A version that has been run or frozen stays as it is: the reply is then 201, with the next one."""
        lesson = self.get_object()
        content = LessonContentSerializer(lesson, request.data, context=self.get_serializer_context())
        content.is_valid(raise_exception=True)
        return self._save(lesson, content.validated_data)

    def _save(self, lesson: Lesson, changes: dict[str, Any]) -> Response:
        if (documents := changes.pop("documents", None)) is not None:
            lesson.uses_documents = bool(documents)
        for name, value in changes.items():
            setattr(lesson, name, value)
        problems = {field: problem for field, problem in problems_of(lesson) if field}
        if problems and may_edit(lesson.course, self.user):  # Anyone else is refused by `save_lesson`.
            raise serializers.ValidationError(problems)
        if documents and lesson.course.owner and needs_copying(documents, lesson.course.owner):
            require_library_scope(self.request, write=True)
        saved = save_with_documents(lesson, documents, by=self.user)
        is_new = saved in {Saved.ADDED, Saved.AS_NEW_VERSION}
        stored = self.get_queryset().get(pk=lesson.pk)
        return self.show(stored, HTTPStatus.CREATED if is_new else HTTPStatus.OK)

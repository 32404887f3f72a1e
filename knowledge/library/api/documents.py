from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse, Http404
from django.urls import reverse
from django_filters import CharFilter, ChoiceFilter, FilterSet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.resources import JobSerializer, Resource
from classroom.integrations.scopes import Area
from core.api.downloads import attachment, download_action
from core.api.fields import IdFilter, OwnRow
from core.jobs import collect_open
from knowledge.library import actions
from knowledge.library.access import documents_of, libraries_of, require_may_change
from knowledge.library.actions import delete_documents
from knowledge.library.explanations import explain
from knowledge.library.lessons import lessons_by_document
from knowledge.library.models import Chunk, Document, SameName, Status, SummarySource
from knowledge.library.reading.base import MAX_BYTES
from knowledge.library.versions import Names

ANY_FILE = "application/octet-stream"


class DocumentSerializer(serializers.ModelSerializer[Document]):
    explanation = serializers.SerializerMethodField(help_text="The cause and the cure. Empty if all is well.")
    duplicate_of = serializers.IntegerField(source="twin_id", read_only=True, allow_null=True)
    may_replace = serializers.SerializerMethodField(
        help_text="Documents of the same name that it may be a new version of. Answer at `decide/`."
    )
    lesson_count = serializers.SerializerMethodField(
        help_text="How many lessons answer from it. One that is left with no document stops answering."
    )
    pages_without_text = serializers.ListField(child=serializers.IntegerField(), read_only=True)

    class Meta:
        model = Document
        fields = [
            *("id", "library", "name", "sha256", "status", "queued", "explanation", "duplicate_of"),
            *("replaces", "may_replace", "lesson_count", "page_count", "pages_without_text"),
            *("summary", "summary_source", "created_at"),
        ]
        read_only_fields = fields

    def get_explanation(self, document: Document) -> str:
        return explain(document)

    def get_may_replace(self, document: Document) -> list[int]:
        names: dict[int, Names] = self.context.setdefault("names", {})
        if document.library_id not in names:
            names[document.library_id] = Names(document.library)
        return [each.pk for each in names[document.library_id].rivals_of(document)]

    def get_lesson_count(self, document: Document) -> int:
        uses = self.context.setdefault("lessons", {})
        if document.library_id not in uses:
            uses[document.library_id] = lessons_by_document(document.library_id)
        return len({(each.course_id, each.number) for each in uses[document.library_id][document.pk]})


class DocumentFileSerializer(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True, help_text="PDF, HWPX, HWP, DOCX, Markdown or text.")


class NewDocumentSerializer(DocumentFileSerializer):
    library = OwnRow(libraries_of)
    same_name = serializers.ChoiceField(
        [SameName.ASK.value, SameName.REPLACE.value, SameName.KEEP.value],
        default=SameName.ASK.value,
        help_text="If a document has this name and other text: hold this one, replace that, or keep both.",
    )


class DocumentDecisionSerializer(serializers.Serializer):
    replaces = OwnRow(
        documents_of, allow_null=True, help_text="One of its `may_replace`, or null to keep both."
    )


class DocumentDeletionSerializer(serializers.Serializer):
    duplicates = serializers.ChoiceField(
        ["delete", "keep"],
        required=False,
        help_text="Needed if it has any. One that is kept is searched instead.",
    )


class DocumentSummarySerializer(serializers.Serializer):
    summary = serializers.CharField(
        max_length=actions.LONGEST_SUMMARY, allow_blank=True, help_text="Empty asks for a fresh one."
    )


class ChunkSerializer(serializers.ModelSerializer[Chunk]):
    class Meta:
        model = Chunk
        fields = ["id", "position", "page", "heading", "paragraph", "text"]
        read_only_fields = fields


class DocumentFilters(FilterSet):
    library = IdFilter()
    name = CharFilter(lookup_expr="icontains")
    status = ChoiceFilter(choices=Status.choices)


@extend_schema_view(
    list=extend_schema(summary="List documents"), retrieve=extend_schema(summary="Read a document's status")
)
class Documents(ListModelMixin, RetrieveModelMixin, Resource):
    """The files in the caller's libraries, oldest first. Only a library's owner changes them."""

    area = Area.LIBRARY
    queryset = Document.objects.select_related("twin").order_by("pk")
    serializer_class = DocumentSerializer
    filterset_class = DocumentFilters

    def get_queryset(self) -> QuerySet[Document]:
        return super().get_queryset().filter(library__in=libraries_of(self.user))

    def get_parsers(self) -> list[Any]:
        # Parsers are chosen before `self.action` is set.
        method = self.request.method if self.request is not None else ""
        takes_file = self.action_map.get(str(method).lower()) in ("create", "replace", "reindex")
        return [MultiPartParser()] if takes_file else super().get_parsers()

    @extend_schema(summary="Upload a document", request=NewDocumentSerializer, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """The job's result is the document, whose status says whether it could be used.

        The same file under the same name is added only once. For a changed one, see `same_name`.
        """
        given = self.validated(NewDocumentSerializer)
        require_may_change(self.user, given["library"])
        name, data = _contents(given)
        library, same_name = given["library"], SameName(given["same_name"])
        return self._reading(
            lambda: actions.add_document(library, name, data, self.user, same_name=same_name)
        )

    @extend_schema(summary="Correct a document's summary", request=DocumentSummarySerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Documents are chosen for a question by their summaries. A corrected one survives a re-index."""
        document, body = self._changeable(), DocumentSummarySerializer(data=request.data, partial=True)
        body.is_valid(raise_exception=True)
        if (summary := body.validated_data.get("summary", document.summary)) != document.summary:
            actions.set_summary(document, summary, SummarySource.TEACHER)
        return self.show(document)

    @extend_schema(summary="Delete a document", parameters=[DocumentDeletionSerializer])
    def destroy(self, request: Request, pk: int) -> Response:
        """Its earlier versions go too. Answers that cite them keep their quotes, and become outdated."""
        document, query = self._changeable(), DocumentDeletionSerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        choice = query.validated_data.get("duplicates")
        delete_documents([document], with_duplicates=choice == "delete" if choice else None)
        return Response(status=HTTPStatus.NO_CONTENT)

    @extend_schema(
        summary="Replace with a newer version", request=DocumentFileSerializer, responses={202: JobSerializer}
    )
    @action(["post"], detail=True)
    def replace(self, request: Request, pk: int) -> Response:
        """The job's result is a new document. The old one is searched until that has been read."""
        document = self._changeable()
        name, data = _contents(self.validated(DocumentFileSerializer))
        return self._reading(lambda: actions.replace_document(document, name, data, self.user))

    @extend_schema(
        summary="Replace a document of the same name, or keep both",
        request=DocumentDecisionSerializer,
        responses={202: JobSerializer},
    )
    @action(["post"], detail=True)
    def decide(self, request: Request, pk: int) -> Response:
        """For a document that is `held`, or that lists others in `may_replace`."""
        document, given = self._changeable(), self.validated(DocumentDecisionSerializer)

        def decided() -> Document:
            actions.decide(document, replaces=given["replaces"])
            return document

        return self._reading(decided)

    @extend_schema(summary="Read the stored file again", request=None, responses={202: JobSerializer})
    @action(["post"], detail=True)
    def reindex(self, request: Request, pk: int) -> Response:
        document = self._changeable()

        def read_again() -> Document:
            actions.reindex(document)
            return document

        return self._reading(read_again)

    @extend_schema(summary="The text as it is searched", responses=ChunkSerializer(many=True), filters=False)
    @action(detail=True)
    def chunks(self, request: Request, pk: int) -> Response:
        page = self.paginate_queryset(self.get_object().chunks.all())
        return self.get_paginated_response(ChunkSerializer(page, many=True).data)

    @extend_schema(summary="Download the original")
    @download_action(ANY_FILE)
    def download(self, request: Request, pk: int) -> FileResponse:
        """A file that was refused unread was not kept, and is a 404."""
        document = self.get_object()
        if not document.has_file:
            raise Http404
        return attachment(document.file.open("rb"), document.name, ANY_FILE)

    def _changeable(self) -> Document:
        document = self.get_object()
        require_may_change(self.user, document.library)
        return document

    def _reading(self, write: Callable[[], Document]) -> Response:
        def start() -> str:
            document = write()
            collect_open(actions.READ_JOB, document=document.pk)
            return reverse("api:document-detail", args=[document.pk])

        return self.accepted(start)


def _contents(given: dict[str, Any]) -> tuple[str, bytes]:
    return given["file"].name, given["file"].read(MAX_BYTES + 1)

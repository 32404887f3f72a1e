import io
from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django_filters.rest_framework import BooleanFilter, ChoiceFilter, FilterSet
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.resources import JobSerializer, Resource
from classroom.integrations.scopes import Area
from classroom.people.access import classrooms_of, within_classrooms
from core.api.fields import IdFilter, OwnRow
from core.api.tables import Label, TableFile, errors_by_row
from core.jobs import collecting_jobs
from core.tables import write_csv
from core.uploads import Upload
from knowledge.curricula.access import concepts_of, curricula_of
from tracing.actions import record_attempt
from tracing.attempts.actions.imports import queue_upload
from tracing.attempts.actions.undo import undo_import
from tracing.attempts.api_fields import AnswerSerializer, AnswerTime, ChoiceCount, TimeFilter, learners_of
from tracing.attempts.models import MAX_ITEM_LENGTH
from tracing.models import Attempt, ImportBatch

MAX_JSON_ROWS = 10_000


class AttemptSerializer(serializers.ModelSerializer[Attempt]):
    learner_code = serializers.CharField(source="learner.code")
    concept_code = serializers.CharField(source="concept.code")
    item = serializers.CharField(source="item_label")
    has_time = serializers.BooleanField(help_text="If false, `answered_at` is when it was imported.")

    class Meta:
        model = Attempt
        fields = [
            "id", "classroom", "sequence", "learner", "learner_code", "concept", "concept_code", "item",
            "correct", "choices", "answered_at", "has_time", "batch",
        ]  # fmt: skip


class NewAttemptSerializer(serializers.Serializer):
    learner = OwnRow(learners_of)
    concept = OwnRow(concepts_of)
    correct = serializers.BooleanField()
    item = Label(source="item_label", max_length=MAX_ITEM_LENGTH, default="", allow_blank=True)
    choices = ChoiceCount()
    answered_at = AnswerTime()


class AttemptRowSerializer(AnswerSerializer):
    learner = Label(max_length=64, help_text="A code, never a name. `student` is accepted too.")
    choices = ChoiceCount()
    answered_at = AnswerTime()


class ImportSerializer(serializers.Serializer):
    classroom = OwnRow(classrooms_of)
    curriculum = OwnRow(
        curricula_of,
        required=False,
        help_text="Whose concept ids these are, if an earlier curriculum of the classroom used the same.",
    )


class AttemptRowsSerializer(ImportSerializer):
    rows = serializers.ListField(child=AttemptRowSerializer(), min_length=1, max_length=MAX_JSON_ROWS)


class AttemptFileSerializer(ImportSerializer):
    file = TableFile(help_text="Any file of answers that the admin's import reads.")


class AttemptFilters(FilterSet):
    classroom = IdFilter()
    learner = IdFilter()
    concept = IdFilter()
    batch = IdFilter()
    correct = BooleanFilter()
    since = TimeFilter("answered_at", "gte")
    before = TimeFilter("answered_at", "lt")


_ROWS_EXAMPLE = {
    "classroom": 1,
    "rows": [
        {"learner": "S01", "concept": "m1", "correct": True, "answered_at": "2025-03-14T09:30:00+09:00"}
    ],
}


@extend_schema_view(
    list=extend_schema(summary="List attempts"), retrieve=extend_schema(summary="Read an attempt")
)
class Attempts(ListModelMixin, RetrieveModelMixin, Resource):
    """Learners' answers, in the order in which they were stored. An import's appear once it is complete."""

    area = Area.LEARNING
    queryset = Attempt.objects.counted().select_related("learner", "concept").order_by("pk")
    serializer_class = AttemptSerializer
    filterset_class = AttemptFilters

    def get_queryset(self) -> QuerySet[Attempt]:
        return within_classrooms(super().get_queryset(), "classroom", self.user)

    @extend_schema(summary="Record an attempt", request=NewAttemptSerializer)
    def create(self, request: Request) -> Response:
        """Mastery is updated before the reply."""
        given = self.validated(NewAttemptSerializer)
        if (time := given.get("answered_at")) and timezone.is_naive(time):
            given["answered_at"] = timezone.make_aware(time, given["learner"].classroom.zone)
        return self.show(record_attempt(**given, by=self.user), HTTPStatus.CREATED)

    @extend_schema(
        summary="Import attempts from JSON rows",
        request=AttemptRowsSerializer,
        responses={202: JobSerializer},
        examples=[OpenApiExample("Rows", _ROWS_EXAMPLE, request_only=True)],
    )
    @action(["post"], detail=False)
    def bulk(self, request: Request) -> Response:
        """All or nothing, as for a file: missing learners and concepts are made, and duplicates left out.

        The job's result is an import batch.
        """
        given = self.validated(AttemptRowsSerializer)
        with errors_by_row("rows"):
            return self._queue(given, _as_file(given["rows"]))

    @extend_schema(
        summary="Import attempts from a file", request=AttemptFileSerializer, responses={202: JobSerializer}
    )
    @action(["post"], detail=False, url_path="import", parser_classes=[MultiPartParser])
    def import_file(self, request: Request) -> Response:
        """All or nothing. The job's result is an import batch."""
        given = self.validated(AttemptFileSerializer)
        with errors_by_row():
            return self._queue(given, given["file"])

    def _queue(self, given: dict[str, Any], file: Upload) -> Response:
        # Not through `accepted`, whose transaction would hold SQLite's write lock while the file is read.
        with collecting_jobs() as jobs:
            batch = queue_upload(
                given["classroom"],
                file.data,
                file_name=file.name,
                by=self.user,
                curriculum=given.get("curriculum"),
            )
        return self.pending(jobs, reverse("api:import-batch-detail", args=[batch.pk]))


def _as_file(rows: list[dict[str, Any]]) -> Upload:
    """Rows go through the importer, so that its rules on names and duplicates exist once."""
    out = io.StringIO()
    cells = (
        (
            row["learner"],
            row["concept"],
            int(row["correct"]),
            *map(row.get, ["item", "answered_at", "choices"]),
        )
        for row in rows
    )
    write_csv(out, ["student", "skill", "correct", "item", "timestamp", "choice_count"], cells, bom=True)
    return Upload("API", out.getvalue().encode())


class ImportBatchSerializer(serializers.ModelSerializer[ImportBatch]):
    problems = serializers.ListField(
        child=serializers.CharField(), help_text="Why it failed, by line. The first of JSON rows is line 2."
    )
    warnings = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = ImportBatch
        fields = [
            "id", "classroom", "file_name", "status", "imported", "duplicates", "skipped", "problems",
            "warnings", "created_at",
        ]  # fmt: skip
        read_only_fields = fields


class ImportBatchFilters(FilterSet):
    classroom = IdFilter()
    status = ChoiceFilter(choices=ImportBatch.Status.choices)


@extend_schema_view(
    list=extend_schema(summary="List imports of attempts"), retrieve=extend_schema(summary="Read an import")
)
class ImportBatches(ListModelMixin, RetrieveModelMixin, Resource):
    """What became of each file or set of rows, newest first."""

    area = Area.LEARNING
    queryset = ImportBatch.objects.defer("queued_rows").order_by("-pk")
    serializer_class = ImportBatchSerializer
    filterset_class = ImportBatchFilters

    def get_queryset(self) -> QuerySet[ImportBatch]:
        return within_classrooms(super().get_queryset(), "classroom", self.user)

    @extend_schema(summary="Undo an import", request=None, responses={202: JobSerializer})
    @action(["post"], detail=True)
    def undo(self, request: Request, pk: int) -> Response:
        """Its attempts stop counting at once. The job works mastery out again."""
        batch = self.get_object()

        def start() -> str:
            undo_import(batch, by=self.user)
            return reverse("api:import-batch-detail", args=[batch.pk])

        return self.accepted(start)

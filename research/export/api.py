from django.db.models import Prefetch, QuerySet
from django.http import FileResponse
from django.urls import reverse
from django_filters import ChoiceFilter, FilterSet
from drf_spectacular.utils import OpenApiResponse, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.resources import JobSerializer, Resource
from classroom.integrations.scopes import Area
from core.api.downloads import attachment, download_action
from core.api.errors import ErrorSerializer
from core.api.fields import IdFilter, OwnRow
from core.jobs import collect_open
from research.export.actions import EXPORT_JOB, discard_outdated_archives, open_for_download, request_export
from research.export.models import Archive, ArchiveDownload
from research.protocol.access import studies_of

ZIP = "application/zip"


class ExportDownloadSerializer(serializers.Serializer):
    user = serializers.CharField(source="user.username")
    created_at = serializers.DateTimeField()


class ExportSerializer(serializers.ModelSerializer[Archive]):
    requested_by = serializers.CharField(source="requested_by.username", read_only=True, allow_null=True)
    download = serializers.HyperlinkedIdentityField("api:export-download", help_text="Works while ready.")
    downloads = ExportDownloadSerializer(many=True, read_only=True, help_text="Every copy handed out.")

    class Meta:
        model = Archive
        fields = [
            *("id", "study", "status", "progress", "problem", "file_name", "size", "sha256"),
            *("download", "downloads", "requested_by", "created_at"),
        ]
        read_only_fields = fields


class NewExportSerializer(serializers.Serializer):
    study = OwnRow(studies_of)


class ExportFilters(FilterSet):
    study = IdFilter()
    status = ChoiceFilter(choices=Archive.Status.choices)


@extend_schema_view(
    list=extend_schema(summary="List exports"), retrieve=extend_schema(summary="Read an export")
)
class Exports(ListModelMixin, RetrieveModelMixin, Resource):
    """Archives of the caller's studies, newest first."""

    area = Area.RESEARCH
    queryset = Archive.objects.select_related("requested_by").order_by("-pk")
    serializer_class = ExportSerializer
    filterset_class = ExportFilters

    def get_queryset(self) -> QuerySet[Archive]:
        studies = studies_of(self.user)
        # As on the page: one that holds something since withdrawn must not be shown as ready.
        for study in studies.filter(archives__status=Archive.Status.READY).distinct():
            discard_outdated_archives(study)
        downloads = Prefetch("downloads", ArchiveDownload.objects.select_related("user").order_by("pk"))
        return super().get_queryset().filter(study__in=studies).prefetch_related(downloads)

    @extend_schema(summary="Export a study", request=NewExportSerializer, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """The job's result is the export. Asking again while one is being built gives that one."""
        study = self.validated(NewExportSerializer)["study"]

        def start() -> str:
            archive = request_export(study, by=self.user)
            collect_open(EXPORT_JOB, archive=archive.pk)
            return reverse("api:export-detail", args=[archive.pk])

        return self.accepted(start)

    @extend_schema(summary="Download an export")
    @download_action(ZIP, {409: OpenApiResponse(ErrorSerializer, "It is not ready, or has been discarded.")})
    def download(self, request: Request, pk: int) -> FileResponse:
        """Each download is logged under the caller's account."""
        archive = self.get_object()
        return attachment(open_for_download(archive, by=self.user), archive.file_name, ZIP)

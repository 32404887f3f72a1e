from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.formats import localize
from django.utils.html import format_html_join
from django.utils.timezone import localtime
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action, display
from unfold.widgets import UnfoldAdminSelectWidget

from classroom.people.access import classrooms_of, user_of
from classroom.people.admin.base import ClassroomFilter, RecordAdmin, refusal_as_message
from classroom.people.admin.upload_forms import ClassroomUploadForm
from core.uploads import TableField, upload_page
from knowledge.curricula.access import curricula_of
from knowledge.models import Curriculum
from tracing.attempts.actions.imports import queue_upload
from tracing.attempts.actions.undo import undo_import
from tracing.attempts.preview_page import attempts_preview
from tracing.attempts.reused_ids import earlier_curricula
from tracing.models import Attempt, ImportBatch

Status = ImportBatch.Status
STATUS_COLOURS = {"queued": "", "writing": "info", "complete": "success", "failed": "danger", "undone": ""}


@admin.register(Attempt)
class AttemptAdmin(RecordAdmin):
    list_display = ["learner", "concept", "correct", "item_label", "time", "classroom", "sequence"]
    list_filter = [("classroom", ClassroomFilter), "correct", "has_time"]
    list_select_related = ["classroom", "learner", "concept"]
    search_fields = ["learner__code", "concept__code", "concept__name", "item_label"]
    fields = readonly_fields = [*list_display, "batch"]
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Attempt]:
        return super().get_queryset(request) & Attempt.objects.counted()

    @display(description=_("time"), ordering="answered_at")
    def time(self, attempt: Attempt) -> str:
        return localize(localtime(attempt.answered_at)) if attempt.has_time else "-"


class UploadForm(ClassroomUploadForm):
    file = TableField(
        label=_("File of answers"),
        help_text=_(
            "One answer on each row, or an O/X sheet with a row for each learner and a column for each"
            " question. Give learners' codes, never names. The example's last two columns are optional."
        ),
    )
    curriculum = forms.ModelChoiceField[Curriculum](
        None,
        label=_("Curriculum of the file's ids"),
        required=False,
        empty_label=_("Work it out from the file"),
        widget=UnfoldAdminSelectWidget,
        help_text=_("Needed only if the classroom has changed curriculum, and both use the same ids."),
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        user = user_of(request)
        if any(map(earlier_curricula, classrooms_of(user))):
            self.fields["curriculum"].queryset = curricula_of(user)  # type: ignore[attr-defined]
        else:
            del self.fields["curriculum"]


@admin.register(ImportBatch)
class ImportBatchAdmin(RecordAdmin):
    list_display = [
        "file_name",
        "id",
        "classroom",
        "state",
        "imported",
        "duplicates",
        "skipped",
        "created_at",
    ]
    list_filter = [("classroom", ClassroomFilter), "status", "created_at"]
    search_fields = ["file_name", "classroom__name"]
    fields = readonly_fields = ["file_name", "classroom", "result", "created_by", "created_at"]
    ordering = ["-pk"]
    actions_list = ["upload"]
    change_form_template = "tracing/attempts/import_batch.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[ImportBatch]:
        return super().get_queryset(request).defer("queued_rows")

    def get_urls(self) -> list[URLPattern]:
        undo = self.admin_site.admin_view(self.undo)
        return [path("<int:batch_id>/undo/", undo, name="tracing_importbatch_undo"), *super().get_urls()]

    @display(description=_("status"), ordering="status", label=STATUS_COLOURS)
    def state(self, batch: ImportBatch) -> tuple[str, str]:
        return batch.status, batch.get_status_display()

    @display(description=_("result"))
    def result(self, batch: ImportBatch) -> str:
        if batch.status == Status.COMPLETE:
            return format_html_join("", "<p>{}</p>", zip([batch.summary(), *batch.warnings()]))
        if batch.status == Status.FAILED:
            lines = [gettext("Nothing was saved."), *batch.problems]
            return format_html_join("", "<p>{}</p>", zip(lines))
        if batch.status == Status.UNDONE:
            return gettext("This import was undone.")
        return gettext("The answers are being imported. This page updates itself.")

    def undo(self, request: HttpRequest, batch_id: int) -> HttpResponse:
        batch = get_object_or_404(self.get_queryset(request), pk=batch_id)
        if request.method == "POST":
            with refusal_as_message(request):
                undo_import(batch, by=user_of(request))
            return redirect("admin:tracing_importbatch_change", batch.pk)
        context = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "title": gettext("Undo this import"),
            "batch": batch,
        }
        return TemplateResponse(request, "tracing/attempts/undo_import.html", context)

    @action(description=_("Import answers"), url_path="upload", icon="upload", permissions=["view"])
    def upload(self, request: HttpRequest) -> HttpResponse:
        def save(cleaned: dict[str, Any]) -> HttpResponse:
            classroom, file, curriculum = cleaned["classroom"], cleaned["file"], cleaned.get("curriculum")
            batch = queue_upload(
                classroom, file.data, file_name=file.name, by=user_of(request), curriculum=curriculum
            )
            return redirect("admin:tracing_importbatch_change", batch.pk)

        example = gettext(
            "student,skill,correct,item,timestamp\n"
            "S01,Adding fractions,O,Q1,2025-03-14 09:30\n"
            "S01,Adding fractions,X,Q2,2025-03-14 09:32"
        )
        return upload_page(
            self,
            request,
            UploadForm(request),
            title=gettext("Import answers"),
            examples={gettext("Example"): example},
            preview=lambda data: attempts_preview(data["classroom"], data["file"], data.get("curriculum")),
            save=save,
        )

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display
from unfold.widgets import UnfoldAdminTextareaWidget

from classroom.people.access import user_of
from classroom.people.admin.base import refusal_as_message
from core.web.http import posted_numbers
from knowledge.library.access import documents_of, libraries_of
from knowledge.library.actions import (
    LONGEST_SUMMARY,
    decide,
    delete_documents,
    reindex,
    replace_document,
    set_summary,
)
from knowledge.library.admin.base import UPLOAD_CONTEXT, OwnedAdmin, contents_of, posted_files
from knowledge.library.explanations import explain
from knowledge.library.models import UNUSABLE, Document, Status, SummarySource
from knowledge.library.versions import deletion_of

STATUS_COLOURS = {
    Status.READY: "success",
    Status.WAITING: "info",
    Status.HELD: "warning",
    **dict.fromkeys(UNUSABLE, "danger"),
}


class LibraryFilter(admin.RelatedFieldListFilter):
    """Use as `(path, LibraryFilter)`. Django's own filter would name every teacher's libraries."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[tuple[Any, Any]]:
        return list(libraries_of(user_of(request)).values_list("pk", "name"))

    def has_output(self) -> bool:
        return True


class SummaryForm(forms.ModelForm[Document]):
    summary = forms.CharField(
        label=_("Summary"),
        help_text=_("Documents are chosen for a question by their summaries. Clear it to get a fresh one."),
        max_length=LONGEST_SUMMARY,
        required=False,
        widget=UnfoldAdminTextareaWidget(attrs={"rows": 8}),
    )


@admin.register(Document)
class DocumentAdmin(OwnedAdmin):
    form = SummaryForm
    actions = ["reindex_selected"]
    fields = ["summary", "summary_source", "added_by", "created_at"]
    readonly_fields = fields[1:]
    list_display = ["name", "library", "state", "page_count", "summary_source", "created_at"]
    list_filter = [("library", LibraryFilter), "status", "summary_source"]
    list_select_related = ["library"]
    search_fields = ["name", "summary"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Document]:
        return documents_of(user_of(request))

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        context.update(UPLOAD_CONTEXT, explanation=explain(context["original"]))
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Document, form: Any, change: bool) -> None:
        if obj.summary.split() != form.initial["summary"].split():
            set_summary(obj, obj.summary, SummarySource.TEACHER)

    def delete_model(self, request: HttpRequest, obj: Document) -> None:
        self.delete_queryset(request, [obj])

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        with_duplicates = {"delete": True, "keep": False}.get(request.POST.get("duplicates", ""))
        delete_documents(list(queryset), with_duplicates=with_duplicates)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Pass our deletion summary as `deleted_objects`, the value that both confirmation pages receive."""
        _names, *rest = super().get_deleted_objects(objs, request)
        return {"documents": objs, "deletion": deletion_of(list(objs))}, *rest

    def response_delete(self, request: HttpRequest, obj_display: str, obj_id: Any) -> HttpResponse:
        response = super().response_delete(request, obj_display, obj_id)
        libraries = libraries_of(user_of(request)).filter(pk__in=posted_numbers(request, "library"))
        return redirect("admin:library_library_health", libraries[0].pk) if libraries else response

    def response_post_save_change(self, request: HttpRequest, obj: Document) -> Any:
        return redirect("admin:library_library_health", obj.library_id)

    @display(description=_("status"), ordering="status", label=STATUS_COLOURS)
    def state(self, document: Document) -> tuple[str, str]:
        return document.status, document.get_status_display()

    @admin.action(description=_("Re-index"), permissions=["change"])
    def reindex_selected(self, request: HttpRequest, documents: QuerySet[Document]) -> None:
        if not all(self.has_change_permission(request, document) for document in documents):
            messages.error(request, gettext("Only a library's owner can change its documents."))
            return
        for document in documents:
            reindex(document)
        messages.success(request, gettext("Reading again. Corrected summaries are kept."))

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("download", "GET", self.download),
            self.route("replace", "POST", self.replace),
            self.route("decide", "POST", self.decide),
            self.route("reindex", "POST", self.reindex),
            *super().get_urls(),
        ]

    def download(self, request: HttpRequest, document: Document) -> Any:
        if not document.has_file:
            raise Http404
        return FileResponse(document.file.open("rb"), as_attachment=True, filename=document.name)

    def replace(self, request: HttpRequest, document: Document) -> HttpResponse:
        with refusal_as_message(request):
            replace_document(document, *contents_of(posted_files(request)[0]), user_of(request))
            return redirect("admin:library_library_health", document.library_id)
        return redirect("admin:library_document_change", document.pk)

    def decide(self, request: HttpRequest, document: Document) -> HttpResponse:
        chosen = posted_numbers(request, "replaces")
        with refusal_as_message(request):
            decide(document, replaces=Document(pk=chosen[0]) if chosen else None)
        return redirect("admin:library_library_health", document.library_id)

    def reindex(self, request: HttpRequest, document: Document) -> HttpResponse:
        self.reindex_selected(request, Document.objects.filter(pk=document.pk))
        return redirect("admin:library_library_health", document.library_id)

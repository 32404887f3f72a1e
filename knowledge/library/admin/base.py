from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods
from unfold.admin import ModelAdmin

from classroom.people.access import user_of
from classroom.people.admin.base import OpenToTeachers
from core.errors import Refusal
from knowledge.library.access import may_change
from knowledge.library.reading import READERS
from knowledge.library.reading.base import MAX_BYTES, MEGABYTE

UPLOAD_CONTEXT = {
    "suffixes": ",".join(READERS),
    "max_bytes": MAX_BYTES,
    "max_megabytes": MAX_BYTES // MEGABYTE,
}


class OwnedAdmin(OpenToTeachers, ModelAdmin):
    """For a library or its documents: whoever sees one may read it, and its owner may change it."""

    list_per_page = 50
    show_full_result_count = False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        if not self.has_view_permission(request):
            return False
        return obj is None or may_change(user_of(request), getattr(obj, "library", obj))

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request, obj)

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        for row in queryset:
            self.delete_model(request, row)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every chunk, and require delete permission for each related model."""
        refused = {self.opts.verbose_name for row in objs if not self.has_delete_permission(request, row)}
        protected = super().get_deleted_objects(objs, request)[3]
        reasons = [_("Pupils' conversations cite this library. Close it to its classrooms instead.")]
        counts = {self.opts.verbose_name_plural: len(objs)}
        return [str(row) for row in objs], counts, refused, reasons if protected else []

    def route(self, name: str, method: str, view: Callable[[HttpRequest, Any], HttpResponse]) -> URLPattern:
        """A URL for a view of one row, which it is passed. A POST needs permission to change the row."""

        @require_http_methods([method])
        def guarded(request: HttpRequest, pk: int) -> HttpResponse:
            row = get_object_or_404(self.get_queryset(request), pk=pk)
            if method == "POST" and not self.has_change_permission(request, row):
                raise PermissionDenied
            return view(request, row)

        url_name = f"{self.opts.app_label}_{self.opts.model_name}_{name}"
        return path(f"<int:pk>/{name}/", self.admin_site.admin_view(guarded), name=url_name)


def posted_files(request: HttpRequest) -> list[UploadedFile]:
    if not (files := request.FILES.getlist("files")):
        raise Refusal(_("Choose a file first."))
    return files


def contents_of(file: UploadedFile) -> tuple[str, bytes]:
    """One byte past the limit is enough to tell that a file is too large."""
    return str(file.name), file.read(MAX_BYTES + 1)

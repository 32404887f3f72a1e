"""The admin page on which a table is uploaded, shared by every importer."""

from collections.abc import Callable, Mapping
from http import HTTPStatus
from typing import Any, NamedTuple

from django import forms
from django.contrib.admin import ModelAdmin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from unfold.widgets import UnfoldAdminFileFieldWidget

from core.errors import Refusal
from core.tables import TableError, limits


class Upload(NamedTuple):
    name: str
    data: bytes


class TableField(forms.FileField):
    """Cleans to an `Upload`."""

    widget = UnfoldAdminFileFieldWidget(attrs={"accept": ".csv,.tsv,.txt,.xlsx,.xls"})

    def clean(self, data: Any, initial: Any = None) -> Upload | None:
        if not (file := super().clean(data, initial)):
            return None
        try:
            limits.check_size(file.size)
        except TableError as error:
            raise forms.ValidationError(str(error)) from None
        return Upload(file.name, file.read())


def upload_page(
    model_admin: ModelAdmin[Any],
    request: HttpRequest,
    form: forms.Form,
    *,
    title: str,
    examples: Mapping[str, str],
    save: Callable[[dict[str, Any]], HttpResponse],
) -> HttpResponse:
    """Show the form, or hand its cleaned data to `save`. A refusal comes back with its errors by row.

    `examples` maps a caption to a few lines of CSV, which the page shows as a table.
    """
    refusal = None
    if form.is_valid():
        try:
            return save(form.cleaned_data)
        except Refusal as error:
            refusal = error
    context = {
        **model_admin.admin_site.each_context(request),
        "opts": model_admin.opts,
        "title": title,
        "form": form,
        "refusal": refusal,
        "examples": {
            caption: [line.split(",") for line in text.splitlines()] for caption, text in examples.items()
        },
        "max_megabytes": limits.MAX_BYTES // limits.MEGABYTE,
    }
    status = refusal.status if refusal else HTTPStatus.OK
    return TemplateResponse(request, "core/upload.html", context, status=status)

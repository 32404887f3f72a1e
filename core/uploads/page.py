from collections.abc import Callable, Mapping, Sequence
from http import HTTPStatus
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.contrib.admin import ModelAdmin
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from core.errors import Refusal
from core.tables import limits
from core.uploads.blanks import CONTENT_TYPES, template_response
from core.uploads.previews import Preview

Rows = Sequence[Sequence[str]]


class Undoable(NamedTuple):
    """An earlier import that the page offers to take back."""

    id: int
    summary: str
    consequence: str
    undo: Callable[[], None]


def upload_page(
    model_admin: ModelAdmin[Any],
    request: HttpRequest,
    form: forms.Form,
    *,
    title: str,
    examples: Mapping[str, str | Rows],
    save: Callable[[dict[str, Any]], HttpResponse],
    preview: Callable[[dict[str, Any]], Preview] | None = None,
    undoable: Sequence[Undoable] = (),
) -> HttpResponse:
    """Show the form, or hand its cleaned data to `preview` or `save`. A refusal lists its errors by row.

    The browser posts the file once for each, so no copy of it, with whatever names it holds, is kept here.
    `examples` maps a caption to rows, or to lines of CSV. Each is shown, and offered as a template.
    """
    tables = {caption: _rows(example) for caption, example in examples.items()}
    if request.method == "GET" and "template" in request.GET:
        return _template(tables, request.GET["template"])
    if "undo" in request.POST:
        return _undo(request, undoable)
    is_preview, shown, refusal = "preview" in request.POST, None, None
    if form.is_valid():
        try:
            if not is_preview:
                return save(form.cleaned_data)
            shown = preview(form.cleaned_data) if preview else None
        except Refusal as error:
            refusal = error
    context = {
        **model_admin.admin_site.each_context(request),
        "opts": model_admin.opts,
        "title": title,
        "form": form,
        "has_preview": preview is not None,
        "preview": shown,
        "refusal": refusal,
        "examples": tables,
        "undoable": undoable,
        "max_megabytes": limits.MAX_BYTES // limits.MEGABYTE,
    }
    status = refusal.status if refusal else HTTPStatus.OK
    template = "core/uploads/outcome.html" if is_preview else "core/uploads/page.html"
    return TemplateResponse(request, template, context, status=status)


def _undo(request: HttpRequest, undoable: Sequence[Undoable]) -> HttpResponse:
    try:
        if not (chosen := [each for each in undoable if str(each.id) == request.POST["undo"]]):
            raise Refusal(_("This page is out of date. Please reload it and try again."))
        chosen[0].undo()
    except Refusal as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, _("This import was undone."))
    return HttpResponseRedirect(request.path)


def _rows(example: str | Rows) -> Rows:
    return [line.split(",") for line in example.splitlines()] if isinstance(example, str) else example


def _template(tables: Mapping[str, Rows], asked: str) -> HttpResponse:
    """`asked` is the example's number and a format, as in `1.xlsx`."""
    number, _dot, extension = asked.partition(".")
    numbered = {str(place): table for place, table in enumerate(tables.items(), start=1)}
    if number not in numbered or extension not in CONTENT_TYPES:
        raise Http404
    return template_response(*numbered[number], extension)

"""Replies to forms, which work both as plain posts and through `static/js/live/forms.js`."""

from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from core.errors import NotNow, Refusal


def _wants_json(request: HttpRequest) -> bool:
    return request.get_preferred_type(["text/html", "application/json"]) == "application/json"


def done(request: HttpRequest, view_name: str, *args: Any) -> HttpResponse:
    """A live page updates itself; a plain post is sent back to the page."""
    return HttpResponse(status=HTTPStatus.NO_CONTENT) if _wants_json(request) else redirect(view_name, *args)


def refusal_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if _wants_json(request):
        return JsonResponse(
            {"message": str(refusal), "retry": isinstance(refusal, NotNow)}, status=refusal.status
        )
    return render(request, "core/web/refusal.html", {"message": str(refusal)}, status=refusal.status)


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return refusal_response(request, exception) if isinstance(exception, Refusal) else None


def posted_numbers(request: HttpRequest, name: str) -> list[int]:
    values = request.POST.getlist(name)
    if not all(value.isdecimal() and len(value) < 10 for value in values):
        raise Refusal(_("This page is out of date. Please reload it and try again."))
    return [int(value) for value in values]

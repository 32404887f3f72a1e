import sys
from http import HTTPStatus

from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from core.api import handlers
from core.api.errors import error_body
from core.database import full_disk
from core.errors import Forbidden, Refusal
from core.web.http import refusal_response
from tutorproject.doctor.report import readiness


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return JsonResponse({"status": "ok"})


@require_safe
@never_cache
def alive(request: HttpRequest) -> HttpResponse:
    """Liveness only. It checks no database, since restarting this process would not fix one."""
    return JsonResponse({"status": "ok"})


@require_safe
@never_cache
def ready(request: HttpRequest) -> HttpResponse:
    with translation.override("en"):
        found = readiness()
    causes = {name: finding.summary for name, finding in found.items() if finding.has_failed}
    if causes:
        return JsonResponse(
            {"status": "unavailable", "causes": causes}, status=HTTPStatus.SERVICE_UNAVAILABLE
        )
    return JsonResponse({"status": "ok"})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django takes a session that cannot be saved for a bad request."""
    return _disk_full(request) if full_disk.caused(exception) else handlers.bad_request(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    return _disk_full(request) if full_disk.caused(sys.exception()) else handlers.server_error(request)


def _disk_full(request: HttpRequest) -> HttpResponse:
    full_disk.note()
    refusal = Refusal(
        _("The server's disk is full, so this could not be saved. Please tell whoever runs it.")
    )
    refusal.status = HTTPStatus.INSUFFICIENT_STORAGE
    if request.path_info.startswith(handlers.PREFIX):
        return JsonResponse(error_body("disk_full", refusal), status=refusal.status)
    return refusal_response(request, refusal)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal_response(
        request, Forbidden(_("This page is out of date. Please reload it and try again."))
    )

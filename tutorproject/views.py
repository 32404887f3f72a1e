from http import HTTPStatus

from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from core.errors import Forbidden
from core.http import refusal_response
from tutorproject.doctor.report import readiness


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return JsonResponse({"status": "ok"})


@require_safe
@never_cache
def alive(request: HttpRequest) -> HttpResponse:
    """It asks nothing else, since restarting this process would not mend a database."""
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


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal_response(
        request, Forbidden(_("This page is out of date. Please reload it and try again."))
    )

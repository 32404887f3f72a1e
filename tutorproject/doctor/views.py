from http import HTTPStatus

from django.contrib import admin
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from classroom.access import user_of
from tutorproject.doctor.findings import Finding, Status
from tutorproject.doctor.report import TITLES, examine, readiness


@require_safe
@never_cache
async def alive(request: HttpRequest) -> HttpResponse:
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


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    found = examine()
    if not user_of(request).is_superuser:
        found = {name: _for_a_teacher(each) for name, each in found.items() if each.status != Status.OFF}
    context = {
        **admin.site.each_context(request),
        "title": _("System check"),
        "findings": [(TITLES[name], finding) for name, finding in found.items()],
        "statuses": {finding.status for finding in found.values()},
    }
    return render(request, "setup/doctor.html", context)


def _for_a_teacher(finding: Finding) -> Finding:
    fix = _("Ask the administrator to open this page, which shows them what to do.") if finding.fix else ""
    return Finding(finding.status, finding.summary, fix)

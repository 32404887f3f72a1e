from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from classroom.people.access import user_of
from tutorproject.doctor.findings import Finding, Status
from tutorproject.doctor.report import TITLES, examine


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    found = examine()
    if not user_of(request).is_superuser:
        found = {name: _for_a_teacher(each) for name, each in found.items() if each.status != Status.OFF}
    context = {
        **admin.site.each_context(request),
        "title": _("System check"),
        "findings": [(name, TITLES[name], finding) for name, finding in found.items()],
        "statuses": {finding.status for finding in found.values()},
    }
    return render(request, "tutorproject/doctor/page.html", context)


def _for_a_teacher(finding: Finding) -> Finding:
    fix = _("Ask the administrator to open this page, which shows them what to do.") if finding.fix else ""
    return Finding(finding.status, finding.summary, fix)

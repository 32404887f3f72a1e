from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from agents.models import PipelineTrace
from agents.observability import actions
from classroom.people.access import user_of, within_classrooms
from core.errors import Refusal
from core.web.http import done


@require_POST
@admin.site.admin_view
def rate(request: HttpRequest, trace_id: int) -> HttpResponse:
    teacher = user_of(request)
    trace = get_object_or_404(
        within_classrooms(PipelineTrace.objects.all(), "classroom", teacher), pk=trace_id
    )
    verdict = request.POST.get("helpful")
    if verdict not in {"yes", "no"}:
        raise Refusal(_("Choose whether it was helpful."))
    actions.rate(trace, helpful=verdict == "yes", comment=request.POST.get("comment", ""), by=teacher)

    page = request.POST.get("next", "")
    if page.startswith("/") and url_has_allowed_host_and_scheme(page, allowed_hosts=None):
        return done(request, page)
    return done(request, "admin:agents_pipelinetrace_change", trace.pk)

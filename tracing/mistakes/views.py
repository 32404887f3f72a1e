from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from classroom.models import Classroom
from classroom.people.access import teacher_required
from tracing.mistakes.selectors import Period, examples_to_project, mistakes_in
from tracing.reports.pacing import render_paced
from tracing.reports.paging import LinkedPage

MISTAKES_PER_PAGE = 12


@require_safe
@teacher_required
def commonest(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    period = _period_of(request)

    def context() -> dict[str, Any]:
        mistakes = LinkedPage(request, "page", mistakes_in(classroom, period), MISTAKES_PER_PAGE)
        return {"period": period, "periods": list(Period), "mistakes": mistakes}

    return render_paced(
        request, classroom, "tracing/mistakes/page.html", "tracing/mistakes/list.html", context
    )


@never_cache
@require_safe
@teacher_required
def projector(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    """One mistake at a time, with no learner's code. It is not live, so it holds still while they talk."""
    period = _period_of(request)
    examples = examples_to_project(classroom, period)
    keys = list(examples)
    key = request.GET.get("mistake") or next(iter(keys), "")
    context: dict[str, Any] = {"classroom": classroom, "period": period}
    if key in examples:
        place = keys.index(key)
        context |= {"example": examples[key], "earlier": keys[:place], "later": keys[place + 1 :]}
    return render(request, "tracing/mistakes/projector.html", context)


def _period_of(request: HttpRequest) -> Period:
    chosen = request.GET.get("period", "")
    return Period(chosen) if chosen in Period.values else Period.WEEK

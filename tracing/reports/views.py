from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from classroom.models import Classroom, Learner
from classroom.people.access import teacher_required
from tracing.reports.charts import curve_chart
from tracing.reports.concept_map import colours_of, structure_of
from tracing.reports.curves import curves_of
from tracing.reports.heat_map import heat_columns, heat_rows, this_weeks_concepts
from tracing.reports.needs import needs_of, suggest_groups
from tracing.reports.pacing import render_paced
from tracing.reports.paging import LinkedPage
from tracing.reports.reports import reports_of
from tracing.reports.selectors import ClassMastery, graph_of
from tracing.versions.actions.activation import is_switching
from tracing.versions.actions.offers import request_recount
from tracing.versions.selectors import choice_of

LEARNERS_PER_PAGE = 40
COLUMNS_PER_PAGE = 120
GROUPS_PER_PAGE = 20
CURVES_PER_PAGE = 12


@require_safe
@teacher_required
def home(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    def context() -> dict[str, Any]:
        mastery = ClassMastery(classroom)
        learners = LinkedPage(request, "page", list(classroom.learners.all()), LEARNERS_PER_PAGE)
        this_week = this_weeks_concepts(mastery)
        columns = LinkedPage(request, "concepts", heat_columns(mastery, this_week), COLUMNS_PER_PAGE)
        if choice := choice_of(classroom):
            request_recount(choice)
        return {
            "mastery": mastery,
            "choice": choice,
            "is_switching": is_switching(classroom),
            "learners": learners,
            "columns": columns,
            "this_week": set(this_week),
            "rows": heat_rows(list(learners), list(columns), mastery.standings(learners)),
        }

    return render_paced(
        request, classroom, "tracing/reports/page.html", "tracing/reports/heat_map.html", context
    )


@require_safe
@teacher_required
def needs(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    def context() -> dict[str, Any]:
        mastery = ClassMastery(classroom)
        found = needs_of(list(classroom.learners.all()), mastery)
        return {
            "mastery": mastery,
            "has_answers": mastery.rows.exists(),
            "needs": LinkedPage(request, "page", found, LEARNERS_PER_PAGE),
            "groups": LinkedPage(
                request, "groups", suggest_groups(found, mastery.graph.layers), GROUPS_PER_PAGE
            ),
        }

    return render_paced(
        request, classroom, "tracing/reports/page.html", "tracing/reports/needs.html", context
    )


@require_safe
@teacher_required
def progress(request: HttpRequest, classroom: Classroom, learner_id: int) -> HttpResponse:
    learner = get_object_or_404(classroom.learners, pk=learner_id)

    def context() -> dict[str, Any]:
        mastery = ClassMastery(classroom)
        standings = mastery.standings([learner])[learner.pk]
        curves = curves_of(learner, mastery.version) if standings and mastery.version else {}
        chosen_first = sorted(standings, key=lambda row: str(row.concept.pk) != request.GET.get("concept"))
        page = LinkedPage(request, "page", chosen_first, CURVES_PER_PAGE)
        beliefs = {row.concept_id: row for row in mastery.rows.filter(learner=learner)}
        cards = [
            {
                "standing": row,
                "belief": beliefs.get(row.concept.pk),
                "prior": steps and steps[0].p_know,
                "chart": steps and curve_chart(row.concept.name, steps, mastery.thresholds, classroom.zone),
            }
            for row in page
            for steps in [curves.get(row.concept.pk)]
        ]
        return {
            "mastery": mastery,
            "learner": learner,
            "standings": standings,
            "page": page,
            "cards": cards,
        }

    return render_paced(
        request, classroom, "tracing/reports/learner_page.html", "tracing/reports/learner.html", context
    )


@require_safe
@teacher_required
def graph(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    learner = _chosen_learner(request, classroom)

    def context() -> dict[str, Any]:
        mastery = ClassMastery(classroom)
        return {
            "mastery": mastery,
            "learner": learner,
            "learners": classroom.learners.all(),
            "colours": colours_of(mastery, learner),
        }

    return render_paced(
        request, classroom, "tracing/reports/graph_page.html", "tracing/reports/graph.html", context
    )


@require_safe
@teacher_required
def structure(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    return JsonResponse(structure_of(graph_of(classroom)), json_dumps_params={"ensure_ascii": False})


@require_safe
@teacher_required
def report(request: HttpRequest, classroom: Classroom, learner_id: int | None = None) -> HttpResponse:
    learner = None if learner_id is None else get_object_or_404(classroom.learners, pk=learner_id)

    def context() -> dict[str, Any]:
        page = LinkedPage(
            request, "page", [learner] if learner else list(classroom.learners.all()), LEARNERS_PER_PAGE
        )
        return {
            "title": _("Learning report"),
            "page": page,
            "reports": reports_of(list(page), ClassMastery(classroom)),
        }

    return render_paced(
        request, classroom, "tracing/reports/report_page.html", "tracing/reports/reports.html", context
    )


def _chosen_learner(request: HttpRequest, classroom: Classroom) -> Learner | None:
    chosen = request.GET.get("learner")
    try:
        return get_object_or_404(classroom.learners, pk=int(chosen)) if chosen else None
    except ValueError as error:
        raise Http404 from error

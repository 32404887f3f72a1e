from dataclasses import asdict, replace
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from classroom.models import Condition, Lesson, Study
from core.errors import Refusal
from research.analysis.summaries import summaries_by_arm
from research.fidelity import display, selectors
from research.fidelity.api import ScopeSerializer
from research.fidelity.checks import CHECKS
from research.fidelity.evidence import evidence_for
from research.fidelity.selectors import Scope
from research.protocol.access import researcher_required
from research.protocol.pages import study_page
from research.protocol.selectors import counted_classrooms

ROWS_PER_PAGE = 50


class Row(NamedTuple):
    name: str
    note: str
    query: str
    readings: list[display.Reading]


@researcher_required
def home(request: HttpRequest, study: Study) -> HttpResponse:
    scope = _scope_of(request)
    report = selectors.fidelity(study, scope)
    readings = display.readings(report)

    def row(part: dict[str, Any], name: object, note: object = "", **narrowed: Any) -> Row:
        return Row(str(name), str(note), _query(replace(scope, **narrowed)), display.readings(part))

    tables = {
        _("By arm"): [row(part, Condition(part["arm"]).label, arm=part["arm"]) for part in report["by_arm"]],
        _("By classroom"): [
            row(part, part["name"], Condition(part["arm"]).label, classroom=part["classroom"])
            for part in report["by_classroom"]
        ],
        _("By lesson"): [
            row(part, f"{part['lesson']}. {part['title']}", lesson=part["lesson"])
            for part in report["by_lesson"]
        ],
    }
    lessons = Lesson.objects.filter(runs__classroom__in=counted_classrooms(study))
    return _page(
        request,
        study,
        "home",
        _("Fidelity"),
        scope=scope,
        query=_query(scope),
        readings=readings,
        missed=[reading for reading in readings if reading.status == "missed"],
        classrooms_with_misses=[part["name"] for part in report["by_classroom"] if part["misses"]],
        has_data=bool(report["by_day"]),
        charts=display.charts(report),
        tables=list(tables.items()),
        arms=Condition.choices,
        classrooms=counted_classrooms(study),
        lessons=sorted(set(lessons.values_list("number", flat=True))),
        rehearsals=study.classrooms.filter(is_rehearsal=True),
    )


@researcher_required
def rows(request: HttpRequest, study: Study, key: str) -> HttpResponse:
    if key not in CHECKS:
        raise Http404
    check, scope = CHECKS[key], _scope_of(request)
    page = Paginator(selectors.offenders(study, check, scope), ROWS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    evidence = evidence_for(study, check, list(page))
    return _page(
        request, study, "rows", check.label, check=check, page=page, rows=evidence, query=_query(scope)
    )


@researcher_required
def arms(request: HttpRequest, study: Study) -> HttpResponse:
    return _page(request, study, "arms", _("Summaries by arm"), summaries=summaries_by_arm(study))


def _page(request: HttpRequest, study: Study, name: str, title: object, **context: Any) -> HttpResponse:
    return study_page(request, study, f"research/fidelity/{name}.html", title=f"{study} · {title}", **context)


def _scope_of(request: HttpRequest) -> Scope:
    filters = ScopeSerializer(data=request.GET)
    if not filters.is_valid():
        raise Refusal(" ".join(f"{name}: {problems[0]}" for name, problems in filters.errors.items()))
    return Scope(**filters.validated_data)


def _query(scope: Scope) -> str:
    return urlencode({name: value for name, value in asdict(scope).items() if value is not None})

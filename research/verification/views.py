from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from agents.calls.profiles import default_profile
from classroom.models import Study
from classroom.people.access import user_of
from classroom.people.admin.base import refusal_as_message
from core.errors import Refusal
from core.tables import limits, write_csv
from core.web.http import posted_numbers
from research.protocol.access import researcher_action, researcher_required
from research.protocol.pages import study_page
from research.verification import actions, selectors
from research.verification.checks import Method, Name
from research.verification.models import ModelCheck, ProbeSet
from research.verification.probes import COLUMNS, Kind, Probe


@researcher_required
def home(request: HttpRequest, study: Study) -> HttpResponse:
    return _home(request, study)


@researcher_action
def start(request: HttpRequest, study: Study) -> HttpResponse:
    with refusal_as_message(request):
        chosen = posted_numbers(request, "probe_set")
        probe_set = _probe_set(study, chosen[0]) if chosen else None
        version = posted_numbers(request, "version")
        protocol = get_object_or_404(study.protocols, version=version[0]) if version else None
        check = actions.request_check(study, probe_set, protocol=protocol, by=user_of(request))
        return redirect("verification:report", study.pk, check.pk)
    return redirect("verification:home", study.pk)


@researcher_action
def upload(request: HttpRequest, study: Study) -> HttpResponse:
    try:
        if (file := request.FILES.get("file")) is None:
            raise Refusal(_("Choose a file of probes."))
        limits.check_size(file.size or 0)
        stored = actions.add_probe_set(study, file.read(), file.name or "probes", by=user_of(request))
    except Refusal as refusal:
        return _home(request, study, refusal)
    messages.success(
        request, _("These probes are stored as version %(version)d.") % {"version": stored.version}
    )
    return redirect("verification:home", study.pk)


@researcher_required
def download_probes(request: HttpRequest, study: Study, set_id: int) -> HttpResponse:
    probe_set = _probe_set(study, set_id)
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    rows = [Probe(**fields).as_row() for fields in probe_set.probes]
    write_csv(response, [column.name for column in COLUMNS], rows, bom=True)
    return _as_file(response, f"probes-v{probe_set.version}.csv")


@researcher_required
def report(request: HttpRequest, study: Study, check_id: int) -> HttpResponse:
    return report_page(request, get_object_or_404(study.model_checks, pk=check_id))


def report_page(request: HttpRequest, check: ModelCheck) -> HttpResponse:
    """With `?download`, the JSON report itself."""
    document = selectors.report(check)
    if "download" in request.GET:
        response = JsonResponse(document, json_dumps_params={"ensure_ascii": False, "indent": 2})
        return _as_file(response, f"model-check-{check.pk}.json")
    results = [_labelled(result) for result in check.results]
    return study_page(
        request,
        check.study,
        "research/verification/report.html",
        title=_("Model check"),
        check=check,
        report=document,
        results=results,
    )


def _home(request: HttpRequest, study: Study, refusal: Refusal | None = None) -> HttpResponse:
    return study_page(
        request,
        study,
        "research/verification/home.html",
        title=_("Model check"),
        protocols=[(each, selectors.standing_check(each)) for each in selectors.protocols_to_check(study)],
        servers_profile=default_profile(),
        checks=selectors.checks_of(user_of(request)).filter(study=study).order_by("-pk"),
        probe_sets=[*study.probe_sets.reverse(), actions.default_probe_set()],
        kinds=Kind.labels,
        refusal=refusal,
    )


def _probe_set(study: Study, pk: int) -> ProbeSet:
    default = actions.default_probe_set()
    return default if pk == default.pk else get_object_or_404(study.probe_sets, pk=pk)


def _labelled(result: dict[str, Any]) -> dict[str, Any]:
    checks = [
        each | {"label": Name(each["name"]).label, "method": Method(each["method"]).label}
        for each in result["checks"]
    ]
    return result | {"label": Kind(result["kind"]).label, "checks": checks}


def _as_file(response: HttpResponse, name: str) -> HttpResponse:
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response

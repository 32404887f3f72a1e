from collections import Counter
from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from classroom.models import Classroom, Learner, Study
from classroom.people.access import user_of
from classroom.people.admin.base import refusal_as_message
from core.errors import Refusal
from core.jobs.queue import open_jobs
from core.uploads import FileForm, Preview, Sample, dry_run, upload_page
from core.uploads.blanks import template_response
from research.consent import files, receipts, selectors
from research.consent.access import keeper_required
from research.consent.actions import erasure
from research.consent.actions.decisions import Decision, choose_team_rule, record_consent, record_decisions
from research.consent.forms import GridForm
from research.consent.models import Consent, Erasure, TeamRule
from research.consent.sheet import sheet_for
from research.protocol.access import researcher_action, researcher_required, studies_of
from research.protocol.pages import study_page


def _page(request: HttpRequest, name: str, study: Study, title: str, **context: Any) -> HttpResponse:
    """A teacher gets the page without the study's tabs, which are not hers to open."""
    is_researcher = studies_of(user_of(request)).filter(pk=study.pk).exists()
    frame = "research/base.html" if is_researcher else "research/consent/teacher_frame.html"
    return study_page(request, study, f"research/consent/{name}.html", title=title, frame=frame, **context)


@researcher_required
def home(request: HttpRequest, study: Study) -> HttpResponse:
    counts = Counter(selectors.learners_with_consent(study).values_list("classroom", "consent"))
    tallies = [
        (classroom, [counts[classroom.pk, status] for status in [*Consent.Status.values, None]])
        for classroom in study.classrooms.all()
    ]
    return _page(
        request,
        "home",
        study,
        _("Consent"),
        tallies=tallies,
        statuses=Consent.Status.labels,
        chosen=selectors.team_rule(study),
        rules=[(rule, selectors.rule_in_words(rule)) for rule in TeamRule],
        erasures=study.erasures.select_related("learner__classroom"),
    )


@researcher_action
def choose_rule(request: HttpRequest, study: Study) -> HttpResponse:
    with refusal_as_message(request):
        choose_team_rule(study, request.POST.get("rule", ""), by=user_of(request))
        messages.success(request, _("The rule for teams' work is saved."))
    return redirect("consent:home", study.pk)


@researcher_required
def sheet(request: HttpRequest, study: Study) -> HttpResponse:
    asked = request.GET.get("language")
    with translation.override(asked if asked in dict(settings.LANGUAGES) else translation.get_language()):
        return render(request, "research/consent/sheet.html", {"sheet": sheet_for(study), "study": study})


@keeper_required
def grid(request: HttpRequest, classroom: Classroom, study: Study) -> HttpResponse:
    form = GridForm(classroom, study, request.POST or None)
    try:
        if form.is_valid():
            return _record(request, classroom, form.decisions(rest_given="rest_given" in request.POST))
    except Refusal as refusal:
        return _grid_page(request, classroom, study, form, refusal)
    return _grid_page(request, classroom, study, form)


@keeper_required
def upload(request: HttpRequest, classroom: Classroom, study: Study) -> HttpResponse:
    def read(cleaned: dict[str, Any]) -> list[Decision]:
        return files.read_decisions(classroom, cleaned["file"].data, cleaned["file"].name)

    def preview(cleaned: dict[str, Any]) -> Preview:
        rows, new, decisions = [], 0, read(cleaned)
        with dry_run():
            for learner, status, day in decisions:
                recorded = record_consent(learner, status, by=user_of(request), decided_on=day)
                change = pgettext("import", "New") if recorded else pgettext("import", "Already there")
                day = recorded.decided_on if recorded else day
                rows.append([learner.code, Consent.Status(status).label, str(day or ""), change])
                new += recorded is not None
        summary = _("Decisions: %(new)d new, %(old)d already there.") % {"new": new, "old": len(rows) - new}
        headings = [_("Learner"), _("Consent"), _("Date on the forms"), _("On saving")]
        return Preview(
            [summary], [Sample(headings, rows, len(rows))], files.ignored_columns(cleaned["file"].data)
        )

    hint = _(
        "Fill in the template with O or X, or given, declined or withdrawn, and a date. "
        "Use learner codes, never names. The file is not kept."
    )
    return upload_page(
        admin.site.get_model_admin(Classroom),
        request,
        FileForm(request.POST or None, request.FILES or None, help_text=hint),
        title=_("Record from a file"),
        examples={
            _("Consent in %(classroom)s") % {"classroom": classroom}: files.template_rows(classroom, study)
        },
        preview=preview,
        save=lambda cleaned: _record(request, classroom, read(cleaned)),
    )


@keeper_required
def template(_request: HttpRequest, classroom: Classroom, study: Study) -> HttpResponse:
    return template_response(f"consent-{classroom.pk}", files.template_rows(classroom, study), "csv")


def _record(request: HttpRequest, classroom: Classroom, decisions: list[Decision]) -> HttpResponse:
    count = record_decisions(decisions, by=user_of(request))
    messages.success(request, _("Decisions recorded: %(count)d.") % {"count": count})
    return redirect("class-consent:grid", classroom.pk)


def _grid_page(
    request: HttpRequest, classroom: Classroom, study: Study, form: GridForm, refusal: Refusal | None = None
) -> HttpResponse:
    history = study.consents.filter(learner__classroom=classroom).select_related("learner", "recorded_by")
    erasures = study.erasures.filter(learner__classroom=classroom).select_related("learner__classroom")
    return _page(
        request,
        "grid",
        study,
        _("Consent in %(classroom)s") % {"classroom": classroom},
        classroom=classroom,
        form=form,
        refusal=refusal,
        history=history.reverse(),
        erasures=erasures,
        erased={each.learner_id for each in erasures},
        without_team=classroom.learners.filter(memberships=None).count(),
    )


@keeper_required
def withdraw(request: HttpRequest, classroom: Classroom, study: Study, learner_id: int) -> HttpResponse:
    return _confirm(request, study, get_object_or_404(classroom.learners, pk=learner_id))


@researcher_required
def erase(request: HttpRequest, study: Study) -> HttpResponse:
    return _confirm(request, study, None)


def _confirm(request: HttpRequest, study: Study, learner: Learner | None) -> HttpResponse:
    refusal, by = None, user_of(request)
    if request.method == "POST":
        try:
            erasure.require_confirmation(request.POST.get("confirmation", ""), study, learner)
            if learner:
                order = erasure.withdraw_learner(learner, by=by)
                return redirect("class-consent:receipt", learner.classroom_id, order.pk)
            return redirect("consent:receipt", study.pk, erasure.erase_study(study, by=by).pk)
        except Refusal as error:
            refusal = error
    title = (
        _("Withdraw %(code)s and erase the text") % {"code": learner}
        if learner
        else _("Erase the study's text")
    )
    return _page(
        request,
        "erase",
        study,
        title,
        learner=learner,
        refusal=refusal,
        rule=selectors.rule_in_words(selectors.team_rule(study)),
        words=erasure.confirmation_for(study, learner),
        sections=receipts.preview_in_words(receipts.preview(erasure.scope_of(study, learner))),
    )


@keeper_required
def learner_receipt(request: HttpRequest, classroom: Classroom, study: Study, pk: int) -> HttpResponse:
    return _receipt(request, get_object_or_404(study.erasures, learner__classroom=classroom, pk=pk))


@researcher_required
def study_receipt(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    return _receipt(request, get_object_or_404(study.erasures, pk=pk))


def _receipt(request: HttpRequest, order: Erasure) -> HttpResponse:
    return _page(
        request,
        "receipt",
        order.study,
        _("Erasure receipt"),
        erasure=order,
        is_running=open_jobs().filter(name=erasure.ERASE_JOB, payload={"erasure": order.pk}).exists(),
        sections=receipts.receipt_in_words(order.receipt) if order.finished_at else [],
    )

from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from classroom.access import user_of
from classroom.admin.upload_forms import ClassroomUploadForm
from classroom.learner_codes import name_new_learners
from classroom.models import Learner
from classroom.rosters.actions import Change, RosterReport, import_roster
from core.uploads import Preview, Sample, TableField, rehearsal, upload_page


class RosterForm(ClassroomUploadForm):
    file = TableField(
        label=gettext_lazy("Roster"),
        help_text=gettext_lazy(
            "A code for each learner, and a team if you like. A column of names is ignored and never stored."
        ),
    )


@admin.site.admin_view
def upload(request: HttpRequest) -> HttpResponse:
    def run(cleaned: dict[str, Any]) -> RosterReport:
        file = cleaned["file"]
        return import_roster(cleaned["classroom"], file.data, file_name=file.name, by=user_of(request))

    def preview(cleaned: dict[str, Any]) -> Preview:
        with rehearsal():
            report = run(cleaned)
        rows = [(code, team or "", change.label) for code, team, change in report.entries]
        sample = Sample([gettext("Learner"), gettext("Team"), gettext("On saving")], rows, len(rows))
        new = [entry.code for entry in report.entries if entry.change == Change.ADDED]
        summary = [report.summary(), name_new_learners(new)] if new else [report.summary()]
        return Preview(summary, [sample], report.ignored, report.warnings())

    def save(cleaned: dict[str, Any]) -> HttpResponse:
        report = run(cleaned)
        messages.success(request, report.summary())
        for warning in report.warnings():
            messages.warning(request, warning)
        query = {"classroom__id__exact": cleaned["classroom"].pk}
        return redirect(reverse("admin:classroom_learner_changelist", query=query))

    return upload_page(
        admin.site.get_model_admin(Learner),
        request,
        RosterForm(request),
        title=gettext("Import a roster"),
        examples={gettext("Roster"): gettext("code,team\nS01,1\nS02,1\nS03,2")},
        preview=preview,
        save=save,
    )

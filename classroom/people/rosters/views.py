from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.formats import localize
from django.utils.translation import gettext, gettext_lazy

from classroom.models import Event, Learner, User
from classroom.people.access import classrooms_of, user_of
from classroom.people.admin.upload_forms import ClassroomUploadForm
from classroom.people.learner_codes import name_new_learners
from classroom.people.rosters.actions import Change, RosterReport, import_roster, latest_roster, undo_roster
from core.uploads import Preview, Sample, TableField, Undoable, dry_run, upload_page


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
        with dry_run():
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

    rosters = map(latest_roster, classrooms_of(user_of(request)))
    return upload_page(
        admin.site.get_model_admin(Learner),
        request,
        RosterForm(request),
        title=gettext("Import a roster"),
        examples={gettext("Roster"): gettext("code,team\nS01,1\nS02,1\nS03,2")},
        preview=preview,
        save=save,
        undoable=[_undoable(roster, user_of(request)) for roster in rosters if roster],
    )


def _undoable(roster: Event, user: User) -> Undoable:
    classroom = roster.classroom
    summary = gettext("%(classroom)s, %(time)s. Learners added: %(added)d. Put in a team: %(moved)d.") % {
        "classroom": classroom,
        "time": localize(roster.created_at.astimezone(classroom.zone)),
        "added": len(roster.data["added"]),
        "moved": len(roster.data["moves"]),
    }
    consequence = gettext(
        "Learners go back to their earlier teams. Those that the file added are removed, "
        "unless they have a card or other records by now."
    )
    return Undoable(roster.pk, summary, consequence, lambda: undo_roster(roster, by=user))

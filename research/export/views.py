from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from classroom.models import Learner, Study
from classroom.people.access import user_of
from research.consent.selectors import exportable_learners, rule_in_words, team_rule
from research.export.actions import discard_outdated_archives, open_for_download, request_export
from research.export.models import Archive
from research.export.selectors import archives_of
from research.protocol.access import researcher_action, researcher_required
from research.protocol.pages import study_page
from research.protocol.selectors import counted_classrooms


@researcher_required
def home(request: HttpRequest, study: Study) -> HttpResponse:
    discard_outdated_archives(study)
    archives, classrooms = archives_of(study), counted_classrooms(study)
    return study_page(
        request,
        study,
        "research/export/home.html",
        title=_("Export"),
        archives=archives,
        is_building=any(archive.status == Archive.Status.BUILDING for archive in archives),
        classrooms=classrooms.count(),
        enrolled=Learner.objects.filter(classroom__in=classrooms).count(),
        consenting=exportable_learners(study).filter(classroom__in=classrooms).count(),
        rule=rule_in_words(team_rule(study)),
    )


@researcher_action
def start(request: HttpRequest, study: Study) -> HttpResponse:
    request_export(study, by=user_of(request))
    return redirect("export:home", study.pk)


@researcher_action
def download(request: HttpRequest, study: Study, archive_id: int) -> Any:
    """A POST, because each one is logged as a copy handed out."""
    archive = get_object_or_404(study.archives, pk=archive_id)
    file = open_for_download(archive, by=user_of(request))
    return FileResponse(file, as_attachment=True, filename=archive.file_name)

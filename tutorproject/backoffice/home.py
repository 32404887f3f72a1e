"""The admin's home page: what needs attention, gathered from every app."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db.models import Max, Prefetch
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

import agents.calls.attention
import classroom.gate.attention
import classroom.integrations.attention
import knowledge.graph_copy.attention
import knowledge.library.attention
import research.consent.attention
import research.fidelity.attention
import research.protocol.steps
import tracing.attempts.attention
import tracing.versions.attention
from classroom.models import Classroom, LessonRun, User
from classroom.people.access import classrooms_of, user_of
from classroom.people.addresses import address_warning
from core.jobs.models import Job
from core.web.attention import Notice
from research.protocol.access import studies_of
from tutorproject.backoffice.checklist.steps import checklist_for
from tutorproject.backups import after_restore
from tutorproject.doctor.findings import Status
from tutorproject.doctor.reading import reading_models

CARDS_SHOWN = 48


def add_to_context(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    user = user_of(request)
    open_runs = Prefetch(
        "runs", LessonRun.objects.filter(closed_at=None).select_related("lesson"), "open_runs"
    )
    classrooms = classrooms_of(user)
    newest = classrooms.order_by("-pk").values("pk")[:CARDS_SHOWN]
    cards = list(Classroom.objects.filter(pk__in=newest).select_related("school").prefetch_related(open_runs))
    # Classrooms mostly share one warning, which is given once.
    one_per_address = classrooms.values("cards_printed_for").annotate(last=Max("pk")).values("last")
    warnings = {address_warning(request, room): room for room in classrooms.filter(pk__in=one_per_address)}
    notices = [
        *classroom.gate.attention.notices(user),
        *agents.calls.attention.notices(user),
        *research.consent.attention.notices(user),
        *tracing.attempts.attention.notices(user),
        *tracing.versions.attention.notices(user),
        *knowledge.graph_copy.attention.notices(),
        *knowledge.library.attention.notices(user),
        *research.fidelity.attention.notices(user),
        *classroom.integrations.attention.notices(user),
        *research.protocol.steps.notices(user),
        *after_restore.notices(user),
        *_reading_models(user),
        *_failed_jobs(user),
        *(Notice(text, reverse("desk:cards", args=[room.pk])) for text, room in warnings.items() if text),
    ]
    notices.sort(key=lambda notice: not notice.urgent)
    return {
        **context,
        "title": _("Home"),
        "notices": notices,
        "classrooms": cards,
        "classroom_count": classrooms.count(),
        "studies": studies_of(user),
        # A researcher who teaches no classroom has her steps on the study's own page.
        "checklist": checklist_for(user) if cards or not user.studies.exists() else None,
    }


def _reading_models(user: User) -> Iterator[Notice]:
    finding = reading_models()
    if finding.status not in {Status.OK, Status.OFF}:
        text = f"{finding.summary} {finding.fix}".strip() if user.is_superuser else finding.summary
        yield Notice(text, reverse("doctor"), urgent=finding.has_failed)


def _failed_jobs(user: User) -> Iterator[Notice]:
    failed = Job.objects.filter(status=Job.Status.FAILED, finished_at__gte=timezone.now() - timedelta(days=1))
    if user.is_superuser and (count := failed.count()):
        text = ngettext(
            "%(count)d job failed in the last day.", "%(count)d jobs failed in the last day.", count
        )
        yield Notice(text % {"count": count}, reverse("admin:core_job_changelist") + "?status__exact=failed")

"""The admin action that merges two learners."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classroom.models import Learner
from classroom.people.access import user_of
from classroom.people.actions.merging import merge_learners
from classroom.people.admin.base import ScopedAdmin, refusal_as_message


@admin.action(description=_("Merge two learners who are one pupil"))
def merge(model_admin: ScopedAdmin, request: HttpRequest, selected: QuerySet[Learner]) -> HttpResponse | None:
    learners = {str(learner.pk): learner for learner in selected[:3]}
    if len(learners) != 2 or len({learner.classroom_id for learner in learners.values()}) != 1:
        messages.error(request, gettext("Choose two learners of one classroom."))
        return None
    if kept := learners.pop(request.POST.get("keep", ""), None):
        [duplicate] = learners.values()
        with refusal_as_message(request):
            merge_learners(kept, duplicate, by=user_of(request))
            message = gettext("%(duplicate)s has been merged into %(kept)s.")
            messages.success(request, message % {"duplicate": duplicate, "kept": kept})
        return None
    context = {
        **model_admin.admin_site.each_context(request),
        "opts": model_admin.opts,
        "title": gettext("Merge two learners who are one pupil"),
        "learners": learners.values(),
    }
    return TemplateResponse(request, "admin/classroom/merge_learners.html", context)

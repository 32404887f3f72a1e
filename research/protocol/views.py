from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from classroom.models import Activity, Lesson, Study
from classroom.people.access import user_of
from core.web.forms import refusal_as_error
from research.protocol import actions, drafts, grid, selectors
from research.protocol.access import researcher_action, researcher_required, studies_of
from research.protocol.changes import changes_between
from research.protocol.forms import FreezeForm, HandForm, LessonsForm, ModelForm, RandomiseForm, RehearsalForm
from research.protocol.models import Protocol
from research.protocol.pages import study_page
from research.protocol.steps import model_problem, steps_for


@admin.site.admin_view
@require_safe
def studies(request: HttpRequest) -> HttpResponse:
    context = {"title": _("My studies"), "studies": studies_of(user_of(request))}
    return render(request, "research/protocol/studies.html", {**admin.site.each_context(request), **context})


@require_safe
@researcher_required
def home(request: HttpRequest, study: Study) -> HttpResponse:
    protocol, steps = selectors.current(study), steps_for(study, user_of(request))
    return study_page(
        request,
        study,
        "research/protocol/home.html",
        steps=steps,
        next_step=next((step for step in steps if not step.is_done), None),
        draft=selectors.draft_of(study),
        problem=protocol and model_problem(study),
        history=selectors.history(study),
        classrooms=study.classrooms.select_related("school"),
        **(_shown(protocol) if protocol else {}),
    )


@researcher_required
def model(request: HttpRequest, study: Study) -> HttpResponse:
    draft = drafts.working_copy(study)
    form = ModelForm(request.POST or None, initial=draft.terms)
    if draft.other_prompts == drafts.servers_other_prompts():
        del form.fields["renew_other_prompts"]
    if _carried_out(form, lambda data: actions.draft_model(study, **data)):
        return redirect("protocol:lessons", study.pk)
    return study_page(request, study, "research/protocol/model.html", form=form, protocol=draft)


@researcher_required
def lessons(request: HttpRequest, study: Study) -> HttpResponse:
    draft = drafts.working_copy(study)
    form = LessonsForm(
        request.POST or None,
        courses=selectors.courses_for(study, user_of(request)),
        initial={"lessons": [lesson["id"] for lesson in draft.lessons]},
    )
    if _carried_out(
        form, lambda data: actions.draft_lessons(study, Lesson.objects.filter(pk__in=data["lessons"]))
    ):
        return redirect("protocol:activities", study.pk)
    return study_page(request, study, "research/protocol/lessons.html", form=form, protocol=draft)


@researcher_required
def activities(request: HttpRequest, study: Study) -> HttpResponse:
    draft = drafts.working_copy(study)
    if request.method == "POST":
        # A stale page lacks the newer rows, and saving it would switch all of theirs off.
        if request.POST.get("digest") == draft.digest:
            actions.draft_activities(study, grid.ticked(draft, request.POST.getlist("allowed")))
            return redirect("protocol:review", study.pk)
        messages.error(request, _("The draft has changed since you read it. Read it again first."))
    return study_page(request, study, "research/protocol/activities.html", **_shown(draft))


@researcher_required
def review(request: HttpRequest, study: Study) -> HttpResponse:
    draft, in_force = drafts.working_copy(study), selectors.current(study)
    form = FreezeForm(request.POST or None)
    if _carried_out(form, lambda data: actions.freeze(study, by=user_of(request), **data)):
        messages.success(request, _("Version %(version)d is now in force.") % {"version": draft.version})
        return redirect("protocol:home", study.pk)
    return study_page(
        request,
        study,
        "research/protocol/review.html",
        form=form,
        problems=list(drafts.problems_of(draft)),
        changes=changes_between(in_force, draft) if in_force else [],
        **_shown(draft),
    )


@researcher_action
def discard(request: HttpRequest, study: Study) -> HttpResponse:
    actions.discard_draft(study)
    return redirect("protocol:home", study.pk)


@researcher_required
def allocation(request: HttpRequest, study: Study) -> HttpResponse:
    def posted(prefix: str) -> dict[str, Any]:
        return {"data": request.POST if prefix in request.POST else None, "prefix": prefix}

    by, classrooms = user_of(request), study.classrooms.all()
    random = RandomiseForm(**posted("random"))
    hand = HandForm(**posted("hand"), classrooms=classrooms)
    rehearsal = RehearsalForm(**posted("rehearsal"), classrooms=classrooms)
    if (
        _carried_out(random, lambda data: actions.randomise(study, by=by, **data))
        or _carried_out(
            hand, lambda data: actions.allocate_by_hand(study, hand.arms, by=by, reason=data["reason"])
        )
        or _carried_out(rehearsal, lambda data: actions.mark_rehearsal(by=by, **data))
    ):
        messages.success(request, _("This is now on the study's record."))
        return redirect("protocol:allocation", study.pk)
    return study_page(
        request,
        study,
        "research/protocol/allocation.html",
        random=random,
        hand=hand,
        rehearsal=rehearsal,
        classrooms=classrooms.select_related("school"),
        started=selectors.with_data(selectors.enrolled_classrooms(study)).first(),
        history=selectors.history(study),
    )


def _carried_out(form: forms.Form, action: Callable[[dict[str, Any]], object]) -> bool:
    if form.is_valid():
        with refusal_as_error(form):
            action(form.cleaned_data)
    return form.is_valid()


def _shown(protocol: Protocol) -> dict[str, Any]:
    return {
        "protocol": protocol,
        "rows": grid.rows_of(protocol),
        "activities": Activity.labels,
        "warnings": list(drafts.warnings_of(protocol)),
    }

"""What the editor's page asks for while she works. Each post carries the whole unsaved form."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from agents.authoring.access import readable_lessons_of
from agents.authoring.actions import Flagged, ask_for_draft, try_lesson
from agents.authoring.forms import LessonForm
from agents.authoring.models import LessonDraft, LessonTrial
from agents.authoring.selectors import told_in
from agents.courses.actions import supply_documents
from classroom.gate.views.hints import prompt_hint
from classroom.models import Lesson, Phrase
from classroom.people.access import user_of
from classroom.safety.context import context_of
from core.errors import Refusal
from knowledge.library.models import Document

# These say where the lesson is kept, and not what it is.
_PLACE = {"course", "number"}


def preview_of(lesson: Lesson) -> dict[str, Any]:
    return {"lesson": lesson, "task": Phrase(lesson.task_ko, lesson.task_en), "told": told_in(lesson)}


@require_POST
def preview(request: HttpRequest) -> HttpResponse:
    """The parts of the page that follow from the form."""
    form = _posted_form(request)
    context = {
        **preview_of(form.instance),
        "form": form,
        # An empty field is no problem while she is still writing.
        "problems": {each: [] if form.has_error(each.name, "required") else each.errors for each in form},
        "lists_documents": "list_documents" in request.POST,
    }
    return render(request, "agents/authoring/changes.html", context)


@require_POST
def hint(request: HttpRequest) -> HttpResponse:
    """A try's message comes with the lesson. The lesson's own fields come alone, so any name counts."""
    if "task_ko" not in request.POST:
        return prompt_hint(request, request.user)
    form = _posted_form(request)
    documents = Document.objects.filter(pk__in=[each.pk for each in form.chosen_documents or []])
    return prompt_hint(request, request.user, context_of(form.instance, documents))


@require_http_methods(["GET", "POST"])
def trial(request: HttpRequest, key: UUID) -> HttpResponse:
    user = user_of(request)
    if request.method == "POST":
        if stored := _stored_lesson(request):
            supply_documents(stored)
        form = _posted_form(request)
        _require_sound(form)
        text, ids = request.POST.get("message", ""), [each.pk for each in form.chosen_documents or []]
        try:
            try_lesson(form.instance, text, key=key, document_ids=ids, by=user, is_passed=_passes(request))
        except Flagged as flagged:
            return _offer_to_pass(flagged)
    trials = list(LessonTrial.objects.filter(asked_by=user, key=key))
    html = render_to_string("agents/authoring/trial.html", {"trials": trials})
    return JsonResponse({"waiting": any(each.is_waiting for each in trials), "html": html})


@require_http_methods(["GET", "POST"])
def draft(request: HttpRequest, key: UUID) -> HttpResponse:
    user = user_of(request)
    if request.method == "POST":
        form, wish = _posted_form(request), request.POST.get("wish", "")
        _require_sound(form, may_be_empty=True)
        try:
            ask_for_draft(form.instance, wish, key=key, by=user, is_passed=_passes(request))
        except Flagged as flagged:
            return _offer_to_pass(flagged)
    asked = LessonDraft.objects.filter(asked_by=user, key=key).last()
    if asked is None or asked.state == LessonDraft.State.FAILED:
        cause = asked.failure if asked else ""
        return JsonResponse({"message": f"{_('No draft was written.')} {cause}".strip()})
    return JsonResponse({"waiting": asked.is_waiting, "written": asked.written})


def _stored_lesson(request: HttpRequest) -> Lesson | None:
    if not (lesson_id := request.GET.get("lesson")):
        return None
    if not (lesson_id.isdecimal() and len(lesson_id) < 10):
        raise Http404
    return get_object_or_404(readable_lessons_of(user_of(request)), pk=lesson_id)


def _posted_form(request: HttpRequest) -> LessonForm:
    form = LessonForm(user_of(request), _stored_lesson(request), request.POST)
    form.full_clean()
    return form


def _require_sound(form: LessonForm, *, may_be_empty: bool = False) -> None:
    for field in form.visible_fields():
        is_excused = field.name in _PLACE or (may_be_empty and form.has_error(field.name, "required"))
        if field.errors and not is_excused:
            raise Refusal(f"{capfirst(field.label)}: {field.errors[0]}")


def _passes(request: HttpRequest) -> bool:
    return "pass" in request.POST


def _offer_to_pass(flagged: Flagged) -> HttpResponse:
    return JsonResponse({"message": str(flagged), "mayPass": True}, status=flagged.status)

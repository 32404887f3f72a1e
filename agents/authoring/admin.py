"""The list of lessons, and the editor in place of the admin's own form."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from agents.authoring import views
from agents.authoring.access import readable_lessons_of
from agents.authoring.forms import LessonForm
from agents.authoring.selectors import obstacle_to_drafting, openings_for
from agents.courses.actions import save_with_documents
from classroom.lessons.actions.lessons import (
    Saved,
    delete_lesson,
    is_fixed,
    is_superseded,
    may_edit,
    obstacle_to_deleting,
)
from classroom.lessons.selectors.lessons import current_lessons
from classroom.models import Lesson, LessonRun
from classroom.people.access import user_of
from classroom.people.admin.base import OpenToTeachers
from core.web.forms import refusal_as_error

_SAVED = {
    Saved.ADDED: _("Saved. You can open it in a classroom now."),
    Saved.UNCHANGED: _("Nothing was changed."),
    Saved.IN_PLACE: _("Saved. No classroom has run this version yet, so it was changed in place."),
    Saved.AS_NEW_VERSION: _(
        "Saved as version %(version)d. The earlier version has been used in class and is kept as it was. "
        "To teach the new one, open it from the live desk."
    ),
}
_FROZEN = _(
    "Saved as version %(version)d. A study has frozen the earlier version, "
    "and its classrooms keep that one until the protocol is amended."
)
_COPIED = _(
    "The ticked documents are someone else's, so the lesson uses copies of them, in the library "
    "“%(library)s”. Later changes to the originals do not reach it."
)
# In the session, from a save to the next page: which of her browser's unsaved copies it can now drop.
_SAVED_COPY = "saved-lesson-copy"


class VersionFilter(admin.SimpleListFilter):
    title = _("version")
    parameter_name = "versions"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("all", _("All versions"))]

    def choices(self, changelist: Any) -> Iterator[Any]:
        default, *others = super().choices(changelist)
        yield {**default, "display": _("Current versions")}
        yield from others

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() == "all":
            return queryset
        return queryset.filter(pk__in=current_lessons(user_of(request)).values("pk"))


class ModeFilter(admin.ChoicesFieldListFilter):
    """The field's own name speaks of a study's arm."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.title = _("mode")


@admin.register(Lesson)
class LessonAdmin(OpenToTeachers, ModelAdmin):
    list_display = ["__str__", "course", "version", "has_been_run"]
    list_filter = [
        VersionFilter,
        ("course", admin.RelatedOnlyFieldListFilter),
        ("treatment_mode", ModeFilter),
    ]
    list_select_related = ["course"]
    search_fields = ["title_ko", "title_en", "task_ko", "task_en"]
    delete_confirmation_template = "agents/authoring/delete.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Lesson]:
        runs = LessonRun.objects.filter(lesson=OuterRef("pk"))
        return readable_lessons_of(user_of(request)).annotate(is_used=Exists(runs))

    def has_change_permission(self, request: HttpRequest, obj: Lesson | None = None) -> bool:
        if obj is None:
            return self.has_view_permission(request)
        # A post from a page that has gone stale gets its text back with the reason, not a bare refusal.
        return may_edit(obj.course, user_of(request)) and (request.method == "POST" or not is_superseded(obj))

    def has_delete_permission(self, request: HttpRequest, obj: Lesson | None = None) -> bool:
        return obj is not None and may_edit(obj.course, user_of(request)) and not is_fixed(obj)

    @admin.display(description=_("used in class"), boolean=True)
    def has_been_run(self, lesson: Any) -> bool:
        return lesson.is_used

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("preview/", guarded(views.preview), name="classroom_lesson_preview"),
            path("hint/", guarded(views.hint), name="classroom_lesson_hint"),
            path("trials/<uuid:key>/", guarded(views.trial), name="classroom_lesson_trial"),
            path("drafts/<uuid:key>/", guarded(views.draft), name="classroom_lesson_draft"),
            *super().get_urls(),
        ]

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        user, stored = user_of(request), self.get_object(request, unquote(object_id)) if object_id else None
        if object_id and stored is None:
            return super().changeform_view(request, object_id)  # Which says that it does not exist.
        if request.method != "POST":
            place = {name: request.GET[name] for name in ("course", "number") if name in request.GET}
            # Only the page suggests it. A post that leaves it out gets the model's default.
            suggested = {} if stored else {"is_conversation": True}
            return self._editor(request, LessonForm(user, stored, initial={**suggested, **place}))
        if not self.has_change_permission(request, stored):
            raise PermissionDenied
        form = LessonForm(user, stored, request.POST)
        if form.is_valid():
            with refusal_as_error(form):
                self._save(request, form)
                return redirect("admin:classroom_lesson_change", form.instance.pk)
        return self._editor(request, form)

    def _save(self, request: HttpRequest, form: LessonForm) -> None:
        lesson, chosen = form.instance, form.chosen_documents
        saved = save_with_documents(lesson, chosen, by=user_of(request))
        if chosen and (held := lesson.documents.first()) and held not in chosen:
            messages.info(request, _COPIED % {"library": held.library})
        if saved == Saved.AS_NEW_VERSION and form.stored and form.stored.slots.exists():
            messages.warning(request, _FROZEN % {"version": lesson.version})
        else:
            messages.success(request, _SAVED[saved] % {"version": lesson.version})
        if saved == Saved.IN_PLACE:
            self.log_change(request, lesson, self.construct_change_message(request, form, None))
        elif saved != Saved.UNCHANGED:
            self.log_addition(request, lesson, [{"added": {}}])
        request.session[_SAVED_COPY] = _copy_name(form)

    def _editor(self, request: HttpRequest, form: LessonForm) -> HttpResponse:
        stored = form.stored
        context = {
            **self.admin_site.each_context(request),
            **views.preview_of(form.instance),
            "title": str(stored or _("New lesson")),
            "original": stored,
            "form": form,
            "has_change_permission": self.has_change_permission(request, stored),
            "obstacle_to_drafting": obstacle_to_drafting(),
            "copy_name": _copy_name(form),
            "saved_copy_name": request.session.pop(_SAVED_COPY, ""),
        }
        if stored:
            context |= {
                "opts": self.opts,
                "versions": list(stored.course.lessons.filter(number=stored.number)),
                "is_superseded": is_superseded(stored),
                "may_delete": self.has_delete_permission(request, stored),
                "openings": openings_for(stored, form.user),
            }
        return render(request, "agents/authoring/editor.html", context)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """What stands in the way is passed as `protected`, which stops the deletion."""
        return [], {}, set(), list(filter(None, map(obstacle_to_deleting, objs)))

    def delete_model(self, request: HttpRequest, obj: Lesson) -> None:
        delete_lesson(obj, by=user_of(request))


def _copy_name(form: LessonForm) -> str:
    """Where her browser keeps unsaved changes. It outlasts a new version, and a shared computer's sign-in."""
    lesson = f"{form.stored.course_id}-{form.stored.number}" if form.stored else "new"
    return f"{form.user.pk}.{lesson}"

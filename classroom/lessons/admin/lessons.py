from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, QuerySet, TextField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminTextareaWidget

from classroom.lessons.actions.lessons import (
    Saved,
    is_superseded,
    may_edit,
    save_lesson,
)
from classroom.lessons.admin.lesson_forms import LessonForm, as_lines
from classroom.lessons.selectors.lessons import current_lessons
from classroom.models import Lesson, LessonRun
from classroom.people.access import courses_of, user_of
from classroom.people.admin.base import OpenToTeachers

_SAVED = {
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


@admin.register(Lesson)
class LessonAdmin(OpenToTeachers, ModelAdmin):
    form = LessonForm
    formfield_overrides = {TextField: {"widget": UnfoldAdminTextareaWidget(attrs={"rows": 4})}}
    list_display = ["__str__", "course", "version", "has_been_run"]
    list_filter = [VersionFilter, ("course", admin.RelatedOnlyFieldListFilter), "treatment_mode"]
    list_select_related = ["course"]
    search_fields = ["title_ko", "title_en", "task_ko", "task_en"]
    change_form_outer_before_template = "admin/classroom/lesson/standing.html"
    warn_unsaved_form = True

    def get_queryset(self, request: HttpRequest) -> QuerySet[Lesson]:
        lessons = Lesson.objects.filter(course__in=courses_of(user_of(request)))
        return lessons.annotate(is_used=Exists(LessonRun.objects.filter(lesson=OuterRef("pk"))))

    def has_change_permission(self, request: HttpRequest, obj: Lesson | None = None) -> bool:
        if obj is None:
            return self.has_view_permission(request)
        # A post from a page that has gone stale gets its text back with the reason, not a bare refusal.
        return may_edit(obj.course, user_of(request)) and (request.method == "POST" or not is_superseded(obj))

    def get_readonly_fields(self, request: HttpRequest, obj: Lesson | None = None) -> list[str]:
        return ["course", "number"] if obj else []

    def get_fieldsets(self, request: HttpRequest, obj: Lesson | None = None) -> list[Any]:
        phrases = ["tags", "verdicts", "self_checks"]
        if not self.has_change_permission(request, obj):
            phrases = [f"{name}_as_lines" for name in phrases]
        modes = ["treatment_mode", "answer_count", *phrases, "looks_back_at", "peer_return_count"]
        return [
            (None, {"fields": ["course", "number", "title_ko", "title_en", "task_ko", "task_en"]}),
            (_("What teams do"), {"fields": modes}),
            (_("Control classrooms"), {"fields": ["control_mode", "control_task_ko", "control_task_en"]}),
        ]

    @admin.display(description=_("used in class"), boolean=True)
    def has_been_run(self, lesson: Any) -> bool:
        return lesson.is_used

    @admin.display(description=_("tags"))
    def tags_as_lines(self, lesson: Lesson) -> str:
        return as_lines(lesson.tags) or "-"

    @admin.display(description=_("verdict labels"))
    def verdicts_as_lines(self, lesson: Lesson) -> str:
        return as_lines(lesson.verdicts) or "-"

    @admin.display(description=_("self-check lines"))
    def self_checks_as_lines(self, lesson: Lesson) -> str:
        return as_lines(lesson.self_checks) or "-"

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        kwargs["queryset"] = courses_of(user_of(request)).exclude(owner=None)
        kwargs["help_text"] = _("Only your own courses are listed. Copy or add a course first.")
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        if lesson := context["original"]:
            context["versions"] = list(lesson.course.lessons.filter(number=lesson.number))
            context["is_superseded"] = is_superseded(lesson)
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Lesson, form: Any, change: bool) -> None:
        was_frozen = change and obj.slots.exists()
        saved = save_lesson(obj, by=user_of(request))
        if was_frozen and saved == Saved.AS_NEW_VERSION:
            messages.warning(request, _FROZEN % {"version": obj.version})
        elif message := _SAVED.get(saved):
            messages.success(request, message % {"version": obj.version})

    def response_change(self, request: HttpRequest, obj: Lesson) -> HttpResponse:
        # Django would return to the version that was posted to, which may no longer be the current one.
        if "_addanother" in request.POST:
            return redirect(f"{reverse('admin:classroom_lesson_add')}?course={obj.course_id}")
        if "_continue" in request.POST:
            return redirect("admin:classroom_lesson_change", obj.pk)
        return self.response_post_save_add(request, obj)

    def response_post_save_add(self, request: HttpRequest, obj: Lesson) -> HttpResponse:
        return redirect("admin:classroom_course_change", obj.course_id)

from typing import Any

from django.contrib import admin, messages
from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin

from classroom.lessons.actions.lessons import (
    copy_course,
    may_edit,
    save_course,
)
from classroom.lessons.selectors.lessons import current_lessons
from classroom.models import Course
from classroom.people.access import courses_of, user_of
from classroom.people.admin.base import OpenToTeachers


@admin.register(Course)
class CourseAdmin(OpenToTeachers, ModelAdmin):
    list_display = ["__str__", "belongs_to", "copy_button"]
    list_filter = [("owner", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["owner"]
    search_fields = ["title_ko", "title_en"]
    fields = ["title_ko", "title_en"]
    change_form_outer_before_template = "admin/classroom/course/lessons.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Course]:
        return courses_of(user_of(request))

    def has_change_permission(self, request: HttpRequest, obj: Course | None = None) -> bool:
        return self.has_view_permission(request) and (obj is None or may_edit(obj, user_of(request)))

    @admin.display(description=_("owner"))
    def belongs_to(self, course: Course) -> str:
        return str(course.owner or _("Comes with TutorGate"))

    @admin.display(description=_("Copy"))
    def copy_button(self, course: Course) -> str:
        return format_html(
            '<span class="tg"><button class="button" formaction="{}">{}</button></span>',
            reverse("admin:classroom_course_copy", args=[course.pk]),
            _("Copy to my courses"),
        )

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.copy_view))
        return [path("<int:course_id>/copy/", view, name="classroom_course_copy"), *super().get_urls()]

    def copy_view(self, request: HttpRequest, course_id: int) -> HttpResponse:
        copy = copy_course(get_object_or_404(self.get_queryset(request), pk=course_id), by=user_of(request))
        messages.success(request, _("“%(course)s” is your own copy. You can edit it.") % {"course": copy})
        for lesson in copy.lessons.all():
            if str(lesson.number) == request.POST.get("number"):
                return redirect("admin:classroom_lesson_change", lesson.pk)
        return redirect("admin:classroom_course_change", copy.pk)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        if course := context["original"]:
            context["lessons"] = current_lessons(user_of(request)).filter(course=course)
            context["next_number"] = course.lessons.aggregate(last=Max("number", default=0))["last"] + 1
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Course, form: Any, change: bool) -> None:
        save_course(obj, by=user_of(request))

    def response_post_save_add(self, request: HttpRequest, obj: Course) -> HttpResponse:
        return redirect("admin:classroom_course_change", obj.pk)

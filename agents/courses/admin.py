"""The Courses pages: a teacher's home for her own, her colleagues' and the shipped courses."""

from dataclasses import dataclass
from io import BytesIO
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Case, Max, Prefetch, QuerySet, When
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminFileFieldWidget

from agents.courses import actions, files
from agents.courses.bundles import Bundle, bundle_of
from classroom.lessons.actions.courses import share_course
from classroom.lessons.actions.lessons import may_edit, save_course
from classroom.lessons.outlines import MAX_LESSONS
from classroom.lessons.selectors.lessons import current_lessons
from classroom.models import Course, Phrase, User
from classroom.people.access import courses_of, user_of
from classroom.people.admin.base import OpenToTeachers
from core.api.downloads import attachment
from core.errors import Refusal
from core.text.decoding import decode
from core.uploads import Preview, upload_page
from core.web.http import posted_numbers
from knowledge.library.reading.base import MEGABYTE

TEMPLATES = "admin/classroom/course"
LONGEST_PRINTED_TEXT = 200_000


class CourseFileForm(forms.Form):
    # No `accept`: an iPad greys out the files whose ending it does not know.
    file = forms.FileField(label=_("Course file"), widget=UnfoldAdminFileFieldWidget)

    def bundle(self) -> Bundle:
        return files.read_file(self.cleaned_data["file"].read(files.MAX_BYTES + 1))


@dataclass(frozen=True, kw_only=True)
class CoursePreview(Preview):
    bundle: Bundle


@admin.register(Course)
class CourseAdmin(OpenToTeachers, ModelAdmin):
    fields = ["title_ko", "title_en"]
    search_fields = ["title_ko", "title_en", "owner__username"]
    list_filter = [("owner", admin.RelatedOnlyFieldListFilter)]
    actions = None
    list_per_page = 50
    change_list_template = f"{TEMPLATES}/home.html"
    change_form_outer_before_template = f"{TEMPLATES}/course.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Course]:
        user = user_of(request)
        return (
            courses_of(user)
            .annotate(whose=_whose(user), next_number=Max("lessons__number", default=0) + 1)
            .select_related("owner__school", "shared_with")
            .prefetch_related(Prefetch("lessons", current_lessons(user), "current_lessons"))
            .order_by(*self.get_ordering(request))
        )

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return [_whose(user_of(request)).asc(), "pk"]

    def has_change_permission(self, request: HttpRequest, obj: Course | None = None) -> bool:
        return self.has_view_permission(request) and (obj is None or may_edit(obj, user_of(request)))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Courses")})

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        if course := context["original"]:
            context["bundle"] = bundle_of(course, user_of(request))
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Course, form: Any, change: bool) -> None:
        save_course(obj, by=user_of(request))

    def response_post_save_add(self, request: HttpRequest, obj: Course) -> HttpResponse:
        return redirect("admin:classroom_course_change", obj.pk)

    def get_urls(self) -> list[URLPattern]:
        return [
            path("upload/", self.admin_site.admin_view(self.upload), name="classroom_course_upload"),
            self._route("copy", "POST"),
            self._route("share", "POST"),
            self._route("download", "GET"),
            self._route("document", "GET"),
            *super().get_urls(),
        ]

    def _route(self, name: str, method: str) -> URLPattern:
        """To the method of that name, which is given one of the caller's courses."""

        @require_http_methods([method])
        def view(request: HttpRequest, course_id: int) -> HttpResponse:
            return getattr(self, name)(request, get_object_or_404(courses_of(user_of(request)), pk=course_id))

        return path(
            f"<int:course_id>/{name}/", self.admin_site.admin_view(view), name=f"classroom_course_{name}"
        )

    def copy(self, request: HttpRequest, course: Course) -> HttpResponse:
        copy = actions.copy_with_documents(course, by=user_of(request))
        messages.success(request, _("“%(course)s” is your own copy. You can edit it.") % {"course": copy})
        for lesson in copy.lessons.all():
            if str(lesson.number) == request.POST.get("number"):
                return redirect("admin:classroom_lesson_change", lesson.pk)
        return redirect("admin:classroom_course_change", copy.pk)

    def share(self, request: HttpRequest, course: Course) -> HttpResponse:
        share_course(course, next(iter(posted_numbers(request, "school")), None), by=user_of(request))
        if course.shared_with:
            message = _("“%(course)s” and its documents are now shared with %(school)s.")
        else:
            message = _("“%(course)s” is no longer shared with the school.")
        messages.success(request, message % {"course": course, "school": course.shared_with})
        return redirect("admin:classroom_course_change", course.pk)

    def download(self, request: HttpRequest, course: Course) -> HttpResponseBase:
        return files.download(bundle_of(course, user_of(request)))

    def document(self, request: HttpRequest, course: Course) -> HttpResponseBase:
        """Markdown as a page to print, since few teachers have a program that opens it. Others as files."""
        name = request.GET.get("name", "")
        if not (document := bundle_of(course, user_of(request)).documents.get(name)):
            raise Refusal(_("This page is out of date. Please reload it and try again."))
        data = document.read()
        if name.lower().endswith(".md") and len(data) <= LONGEST_PRINTED_TEXT and (text := decode(data)):
            return render(request, f"{TEMPLATES}/text.html", {"course": course, "title": name, "text": text})
        return attachment(BytesIO(data), name, "application/octet-stream")

    def upload(self, request: HttpRequest) -> HttpResponse:
        user = user_of(request)
        form = CourseFileForm(request.POST, request.FILES) if request.method == "POST" else CourseFileForm()

        def preview(_data: dict[str, Any]) -> Preview:
            bundle = form.bundle()
            actions.check_outline(bundle.outline, by=user)
            loaded = actions.loaded_before(bundle, user)
            title = str(Phrase(bundle.outline.title_ko, bundle.outline.title_en))
            return CoursePreview([title], [], warnings=[_has_it(loaded)] if loaded else [], bundle=bundle)

        def save(_data: dict[str, Any]) -> HttpResponse:
            course, is_new = actions.load_course(form.bundle(), by=user)
            added = gettext("“%(course)s” is now one of your courses.") % {"course": course}
            messages.success(request, added if is_new else _has_it(course))
            return redirect("admin:classroom_course_change", course.pk)

        title = gettext("Load from a file")
        page = upload_page(self, request, form, title=title, examples={}, save=save, preview=preview)
        if isinstance(page, TemplateResponse) and page.context_data:  # Its own templates speak of tables.
            page.template_name = f"{TEMPLATES}/{'preview' if 'preview' in request.POST else 'upload'}.html"
            page.context_data |= {
                "max_megabytes": files.MAX_BYTES // MEGABYTE,
                "max_lessons": MAX_LESSONS,
                "max_documents": files.MAX_DOCUMENTS,
            }
        return page


def _whose(user: User) -> Case:
    """Her own come first, then her colleagues', then the shipped ones."""
    return Case(When(owner=user, then=0), When(owner=None, then=2), default=1)


def _has_it(course: Course) -> str:
    return gettext("You already have this course, as “%(course)s”, so it is not added again.") % {
        "course": course
    }

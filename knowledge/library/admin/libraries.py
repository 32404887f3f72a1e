from pathlib import PurePath
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from classroom.models import Classroom, User
from classroom.people.access import classrooms_of, user_of
from classroom.people.admin.base import ClassroomFilter
from core.web.http import done
from knowledge.curricula.admin import FormKnowsUser
from knowledge.library import actions
from knowledge.library.access import libraries_of
from knowledge.library.admin.base import UPLOAD_CONTEXT, OwnedAdmin, contents_of, posted_files
from knowledge.library.explanations import explain_status
from knowledge.library.folders import is_stray
from knowledge.library.health import health_of
from knowledge.library.models import UNUSABLE, Library, Status
from knowledge.library.reading.base import tidy
from knowledge.library.savings.selectors import savings_documents


class LibraryForm(forms.ModelForm[Library]):
    user: User

    def clean(self) -> None:
        owner = self.cleaned_data.get("owner", self.instance.owner) or (
            None if self.instance.pk else self.user
        )
        others = Library.objects.filter(owner=owner).exclude(pk=self.instance.pk)
        if others.filter(name=self.cleaned_data.get("name")).exists():
            self.add_error("name", gettext("This teacher already has a library of that name."))

    def clean_name(self) -> str:
        if not (name := tidy(self.cleaned_data["name"])):
            raise forms.ValidationError(gettext("Give the library a name."))
        return name


@admin.register(Library)
class LibraryAdmin(OwnedAdmin, FormKnowsUser):
    form = LibraryForm
    list_display = ["title", "open_to", "searched", "unusable", "owner"]
    list_display_links = None
    list_filter = [("classrooms", ClassroomFilter)]
    search_fields = ["name"]
    ordering = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return (
            libraries_of(user_of(request))
            .select_related("owner")
            .prefetch_related(Prefetch("classrooms", classrooms_of(user_of(request)), "own_classrooms"))
            .annotate(
                searched=Count("documents", filter=Q(documents__status=Status.READY), distinct=True),
                unusable=Count("documents", filter=Q(documents__status__in=UNUSABLE), distinct=True),
            )
        )

    def get_fields(self, request: HttpRequest, obj: Library | None = None) -> list[Any]:
        if not self.has_change_permission(request, obj):
            return ["name", "owner"]  # A read-only `classrooms` would name other teachers' classrooms.
        return ["name", "classrooms", *(["owner"] if user_of(request).is_superuser else [])]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name != "classrooms":
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        return forms.ModelMultipleChoiceField[Classroom](
            classrooms_of(user_of(request)),
            label=_("Open to"),
            help_text=_("Teams and learners of these classrooms can ask about the documents and read them."),
            required=False,
            widget=UnfoldAdminCheckboxSelectMultipleWidget,
        )

    def save_model(self, request: HttpRequest, obj: Library, form: Any, change: bool) -> None:
        actions.save_library(obj, form.cleaned_data.pop("classrooms"), by=user_of(request))

    def delete_model(self, request: HttpRequest, obj: Library) -> None:
        actions.delete_library(obj)

    def response_post_save_add(self, request: HttpRequest, obj: Library) -> Any:
        return redirect("admin:library_library_health", obj.pk)

    response_post_save_change = response_post_save_add

    @admin.display(description=_("name"), ordering="name")
    def title(self, library: Library) -> str:
        url = reverse("admin:library_library_health", args=[library.pk])
        return format_html('<a class="link" href="{}">{}</a>', url, library.name)

    @admin.display(description=_("open to"))
    def open_to(self, library: Any) -> str:
        return ", ".join(classroom.name for classroom in library.own_classrooms) or "-"

    @admin.display(description=_("documents searched"), ordering="searched")
    def searched(self, library: Any) -> int:
        return library.searched

    @admin.display(description=_("cannot be used"), ordering="unusable")
    def unusable(self, library: Any) -> int:
        return library.unusable

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("health", "GET", self.health),
            self.route("holdings", "GET", self.holdings),
            self.route("upload", "POST", self.upload),
            self.route("reindex", "POST", self.reindex),
            *super().get_urls(),
        ]

    def health(self, request: HttpRequest, library: Library) -> HttpResponse:
        context = {
            **self.admin_site.each_context(request),
            **UPLOAD_CONTEXT,
            "opts": self.opts,
            "title": library.name,
            "health": health_of(library),
            "may_change": self.has_change_permission(request, library),
            "has_savings": bool(savings_documents(library)),
            "too_large": explain_status(Status.TOO_LARGE),
        }
        return render(request, "admin/library/library/health.html", context)

    def holdings(self, request: HttpRequest, library: Library) -> HttpResponse:
        context = {"health": health_of(library), "may_change": self.has_change_permission(request, library)}
        return render(request, "admin/library/library/holdings.html", context)

    def upload(self, request: HttpRequest, library: Library) -> HttpResponse:
        for name, data in map(contents_of, posted_files(request)):
            if not is_stray(PurePath(name)):
                actions.add_document(library, name, data, user_of(request))
        return done(request, "admin:library_library_health", library.pk)

    def reindex(self, request: HttpRequest, library: Library) -> HttpResponse:
        actions.reindex_library(library)
        messages.success(request, gettext("Reading again. Corrected summaries are kept."))
        return redirect("admin:library_library_health", library.pk)

"""What every app's admin pages are built from. Roles decide access; there are no per-user permissions."""

from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

from django.contrib import admin, messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from classroom.people.access import classrooms_of, user_of, within_classrooms
from core.errors import Refusal
from core.web.admin_filters import LinksOrMenuFilter
from core.web.paging import LongList


class OpenToTeachers:
    """For an admin or an inline: every teacher may view, add and change; nobody deletes."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnly(OpenToTeachers):
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class AdministratorsOnly(OpenToTeachers):
    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser


class ScopedAdmin(OpenToTeachers, LongList, ModelAdmin):
    """Shows a teacher only the rows of her own classrooms."""

    classroom_path = "classroom"
    list_per_page = 50

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return within_classrooms(super().get_queryset(request), self.classroom_path, user_of(request))

    @admin.display(description=_("classroom"))
    def classroom_name(self, row: Model) -> str:
        return attrgetter(self.classroom_path.replace("__", "."))(row).name


def sees_a_study(request: HttpRequest) -> bool:
    """Otherwise her lists say nothing of arms."""
    return classrooms_of(user_of(request)).exclude(study=None).exists()


class RecordAdmin(ReadOnly, ScopedAdmin):
    """Research records, which not even an administrator can add, change or delete."""


class ClassroomFilter(LinksOrMenuFilter):
    """Use as `(path, ClassroomFilter)`. Django's own filter would name every teacher's classrooms."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[tuple[Any, Any]]:
        rows = classrooms_of(user_of(request)).values_list("pk", "name", "school__name")
        if len({school for _pk, _name, school in rows}) == 1:
            return [(pk, name) for pk, name, _school in rows]
        # Class names repeat across schools.
        return [(pk, f"{name} · {school}" if school else name) for pk, name, school in rows]

    def has_output(self) -> bool:
        return True


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        messages.error(request, str(refusal))

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.contrib.auth.models import Group
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from classroom.admin.base import AdministratorsOnly
from classroom.models import School, Study, User

admin.site.unregister(Group)


@admin.register(User)
class UserAdmin(AdministratorsOnly, DjangoUserAdmin[User], ModelAdmin):
    form = UserChangeForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    list_display = ["username", "school", "is_superuser", "is_active", "last_login"]
    list_filter = ["school", "is_superuser", "is_active"]
    list_select_related = ["school"]
    search_fields = ["username", "school__name"]
    filter_horizontal = []
    add_fieldsets = [(None, {"fields": ["username", "school", "password1", "password2"]})]
    fieldsets = [
        (None, {"fields": ["username", "password", "school"]}),
        (_("Permissions"), {"fields": ["is_active", "is_superuser"]}),
    ]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = True
        super().save_model(request, obj, form, change)


@admin.register(School)
class SchoolAdmin(AdministratorsOnly, ModelAdmin):
    list_filter = [("classroom", admin.EmptyFieldListFilter)]
    search_fields = ["name"]


@admin.register(Study)
class StudyAdmin(AdministratorsOnly, ModelAdmin):
    list_display = ["name", "created_at"]
    list_filter = ["created_at"]
    search_fields = ["name", "description"]

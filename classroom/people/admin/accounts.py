from http import HTTPStatus
from typing import Any

from django.contrib import admin
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from classroom.models import School, Study, User
from classroom.people.access import user_of
from classroom.people.actions.accounts import lift_lock_out, reset_password
from classroom.people.admin.base import AdministratorsOnly
from core.web.admin_filters import LinksOrMenuFilter

admin.site.unregister(Group)


@admin.register(User)
class UserAdmin(AdministratorsOnly, DjangoUserAdmin[User], ModelAdmin):
    form = UserChangeForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    list_display = ["username", "school", "is_superuser", "is_active", "last_login", "reset_button"]
    list_filter = [("school", LinksOrMenuFilter), "is_superuser", "is_active"]
    list_select_related = ["school"]
    search_fields = ["username", "school__name"]
    list_per_page = 50
    change_form_outer_before_template = "admin/classroom/user/reset_form.html"
    filter_horizontal = []
    add_fieldsets = [(None, {"fields": ["username", "school", "email", "password1", "password2"]})]
    fieldsets = [
        (None, {"fields": ["username", "password", "school", "email"]}),
        (_("Permissions"), {"fields": ["is_active", "is_superuser"]}),
    ]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_staff or obj.is_superuser or not change  # A coder stays outside the admin.
        super().save_model(request, obj, form, change)

    @admin.display(description=_("password"))
    def reset_button(self, teacher: User) -> str:
        return render_to_string("admin/classroom/user/reset_button.html", {"teacher": teacher})

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.reset_password_view))
        reset = path("<int:user_id>/reset-password/", view, name="classroom_user_reset_password")
        return [reset, *super().get_urls()]

    def reset_password_view(self, request: HttpRequest, user_id: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        teacher = get_object_or_404(User, pk=user_id)
        sign_in = reset_password(teacher, by=user_of(request))
        self.log_change(request, teacher, [{"changed": {"fields": ["password"]}}])
        if teacher == request.user:
            update_session_auth_hash(request, teacher)
        context = {**self.admin_site.each_context(request), "title": _("New password"), "sign_ins": [sign_in]}
        return render(request, "admin/classroom/user/new_password.html", context)

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> HttpResponse:
        response = super().user_change_password(request, id, form_url)
        if response.status_code == HTTPStatus.FOUND:
            lift_lock_out(User.objects.get(pk=id))
        return response


@admin.register(School)
class SchoolAdmin(AdministratorsOnly, ModelAdmin):
    list_filter = [("classroom", admin.EmptyFieldListFilter)]
    search_fields = ["name"]


@admin.register(Study)
class StudyAdmin(AdministratorsOnly, ModelAdmin):
    list_display = ["name", "created_at", "shortcut"]
    list_filter = ["created_at"]
    search_fields = ["name", "description"]
    filter_horizontal = ["researchers", "coders"]

    @admin.display(description=_("Open"))
    def shortcut(self, study: Study) -> str:
        return format_html('<a class="link" href="{}">{}</a>', self.view_on_site(study), _("Protocol"))

    def view_on_site(self, study: Study) -> str:
        return reverse("protocol:home", args=[study.pk])

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        # A coder with staff status could look up which arm a text came from.
        kwargs["queryset"] = User.objects.filter(is_staff=db_field.name == "researchers")
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def response_post_save_add(self, request: HttpRequest, obj: Study) -> HttpResponse:
        return redirect(self.view_on_site(obj))

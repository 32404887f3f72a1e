from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from classroom.integrations.actions import issue_key, revoke_key
from classroom.integrations.admin.base import SecretAdmin
from classroom.integrations.models import ApiKey
from classroom.integrations.scopes import SCOPES, Area
from classroom.integrations.selectors import working_keys
from classroom.models import User
from classroom.people.access import user_of
from classroom.people.admin.base import OpenToTeachers


class ScopeGrid(forms.CheckboxSelectMultiple):
    """A row for each area, and a column each for reading and writing."""

    template_name = "admin/integrations/scope_grid.html"

    class Media:
        css = {"all": ["css/integrations.css"]}

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> Any:
        rows = [(area, [area.scope(write=False), area.scope(write=True)]) for area in Area]
        context = {"name": name, "rows": rows, "offered": SCOPES, "ticked": value or ()}
        return render_to_string(self.template_name, context)


class KeyForm(forms.ModelForm[ApiKey]):
    asked_by: User

    scopes = forms.MultipleChoiceField(
        label=_("Scopes"),
        choices=[(scope, scope) for scope in SCOPES],
        widget=ScopeGrid,
        help_text=_("A key never reaches further than its account does. Writing includes reading."),
    )

    def clean(self) -> None:
        """Reloading the page that shows the secret sends this form again."""
        super().clean()
        owner = self.cleaned_data.get("user", self.asked_by)
        if working_keys().filter(user=owner, name=self.cleaned_data.get("name")).exists():
            message = _(
                "This account already has a working key with this name."
                " If its secret is lost, revoke it first."
            )
            self.add_error("name", message)

    def clean_expires_at(self) -> datetime | None:
        expires_at = self.cleaned_data["expires_at"]
        if expires_at and expires_at <= timezone.now():
            raise forms.ValidationError(_("Choose a time in the future, or leave this empty."))
        return expires_at


@admin.register(ApiKey)
class KeyAdmin(OpenToTeachers, SecretAdmin):
    """An administrator manages everybody's keys, and anyone else her own. A key is replaced, never edited."""

    list_display = ["name", "user", "prefix", "state", "scope_list", "last_used_at", "expires_at"]
    list_filter = [("revoked_at", admin.EmptyFieldListFilter), "last_used_at"]
    list_select_related = ["user"]
    search_fields = ["name", "prefix", "user__username"]
    change_form_outer_before_template = "admin/integrations/key_buttons.html"

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[ApiKey]:
        keys, user = super().get_queryset(request), user_of(request)
        return keys if user.is_superuser else keys.filter(user=user)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        if obj:
            return [*self.list_display, "created_at", "revoked_at"]
        return ["name", *(["user"] if user_of(request).is_superuser else []), "scopes", "expires_at"]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        if obj:
            return super().get_form(request, obj, change, **kwargs)
        form: Any = super().get_form(request, obj, change, **{**kwargs, "form": KeyForm})
        form.asked_by = user_of(request)  # The class is made anew for each request.
        return form

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        kwargs["queryset"] = User.objects.filter(is_staff=True, is_active=True).order_by("username")
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> ApiKey:
        asked = form.cleaned_data
        owner = asked.get("user", request.user)
        key, secret = issue_key(asked["name"], owner, asked["scopes"], expires_at=asked["expires_at"])
        form.save(commit=False)  # The admin expects this to have been called.
        vars(key)["secret"] = secret  # Carried to `response_add`, and stored nowhere.
        return key

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: Any = None) -> HttpResponse:
        usage = _("Send it with every request, in the header “Authorization: Bearer KEY”.")
        return self.show_secret(request, obj, obj.secret, usage)

    def get_urls(self) -> list[URLPattern]:
        return [self.button("revoke", self.revoke), *super().get_urls()]

    def revoke(self, request: HttpRequest, key: ApiKey) -> HttpResponse:
        revoke_key(key)
        self.log_change(request, key, [{"changed": {"fields": ["revoked"]}}])
        messages.success(request, _("The key %(name)s no longer works.") % {"name": key})
        return redirect("admin:integrations_apikey_changelist")

    @admin.display(description=_("scopes"))
    def scope_list(self, key: ApiKey) -> str:
        return ", ".join(key.scopes)

    @admin.display(description=_("status"))
    def state(self, key: ApiKey) -> object:
        if key.revoked_at:
            return pgettext_lazy("key", "Revoked")
        if key.expires_at and key.expires_at <= timezone.now():
            return pgettext_lazy("key", "Expired")
        return pgettext_lazy("key", "Working") if key.user.is_active else _("Its account is switched off")

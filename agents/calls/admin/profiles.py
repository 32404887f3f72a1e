from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin, StackedInline

from agents.models import ModelPin, ModelProfile, Provider
from classroom.models import Study
from classroom.people.admin.base import AdministratorsOnly
from classroom.people.study_rules import is_frozen


class ModelProfileForm(forms.ModelForm[ModelProfile]):
    def clean_model_id(self) -> str:
        if not self.cleaned_data["model_id"] and self.cleaned_data.get("provider") != Provider.NULL:
            raise forms.ValidationError(_("This field is required."))
        return self.cleaned_data["model_id"]


@admin.register(ModelProfile)
class ModelProfileAdmin(AdministratorsOnly, ModelAdmin):
    form = ModelProfileForm
    list_display = ["__str__", "provider", "input_price", "output_price"]
    list_filter = ["provider"]
    search_fields = ["model_id"]

    def get_readonly_fields(self, request: HttpRequest, obj: ModelProfile | None = None) -> list[str]:
        # Editing these would swap the model under any study that pinned the profile.
        return ["provider", "model_id", "temperature"] if obj else []


class ModelPinInline(AdministratorsOnly, StackedInline):
    model = ModelPin

    def has_change_permission(self, request: HttpRequest, obj: Study | None = None) -> bool:
        """Once the protocol is frozen, only an amendment moves the pin."""
        return self.has_view_permission(request) and not (obj and is_frozen(obj.pk))

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        kwargs["queryset"] = ModelProfile.objects.exclude(provider=Provider.NULL)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from classroom.admin.base import ReadOnly
from tracing.models import ModelVersion


@admin.register(ModelVersion)
class ModelVersionAdmin(ReadOnly, ModelAdmin):
    """Open to every teacher, like the curricula: a version holds nothing about any one learner."""

    list_display = ["__str__", "curriculum", "is_active", "attempts", "created_at"]
    list_filter = ["is_active", "curriculum", "kind"]
    search_fields = ["curriculum__name", "fingerprint"]
    fields = ["curriculum", "kind", "is_active", "is_pinned", "attempts", "data", "seed", "created_at"]
    readonly_fields = ["data"]
    ordering = ["-pk"]
    change_form_after_template = "tracing/parameters.html"

    @admin.display(description=_("data fingerprint"))
    def data(self, version: ModelVersion) -> str:
        return version.fingerprint[:16]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["fits"] = context["original"].parameters.select_related("concept").order_by("concept__code")
        return super().render_change_form(request, context, *args, **kwargs)

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from classroom.access import user_of
from classroom.admin.base import ReadOnly
from knowledge.access import concepts_of, curricula_of
from knowledge.admin import CurriculumFilter
from tracing.models import ModelVersion


@admin.register(ModelVersion)
class ModelVersionAdmin(ReadOnly, ModelAdmin):
    """Open to whoever can read its curriculum: a version holds nothing about any one learner."""

    list_display = ["__str__", "curriculum", "is_active", "attempts", "created_at"]
    list_filter = ["is_active", ("curriculum", CurriculumFilter), "kind"]
    search_fields = ["curriculum__name", "fingerprint"]
    fields = ["curriculum", "kind", "is_active", "is_pinned", "attempts", "data", "seed", "created_at"]
    readonly_fields = ["data"]
    ordering = ["-pk"]
    change_form_after_template = "tracing/parameters.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[ModelVersion]:
        return super().get_queryset(request).filter(curriculum__in=curricula_of(user_of(request)))

    @admin.display(description=_("data fingerprint"))
    def data(self, version: ModelVersion) -> str:
        return version.fingerprint[:16]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        fits = context["original"].parameters.filter(concept__in=concepts_of(user_of(request)))
        context["fits"] = fits.select_related("concept").order_by("concept__code")
        return super().render_change_form(request, context, *args, **kwargs)

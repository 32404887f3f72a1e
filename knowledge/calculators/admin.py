from django.contrib import admin
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from classroom.people.admin.base import AdministratorsOnly
from knowledge.calculators.models import TaxRule


@admin.register(TaxRule)
class TaxRuleAdmin(AdministratorsOnly, ModelAdmin):
    list_display = ["tax", "valid_from", "income_rate", "local_rate", "rural_rate"]
    list_filter = ["tax"]
    search_fields = ["tax"]

    def get_readonly_fields(self, request: HttpRequest, obj: TaxRule | None = None) -> list[str]:
        # Changing it could leave a kind of tax with no rates.
        return ["tax"] if obj else []

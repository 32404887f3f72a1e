from typing import Any

from django.http import HttpRequest
from django.utils.html import format_html
from unfold.admin import StackedInline

from agents.calls.actions.caps import set_daily_cap
from agents.calls.caps import usage_today
from agents.calls.profiles import default_profile
from agents.models import DailyCap
from classroom.models import Classroom
from classroom.people.access import user_of
from classroom.people.admin.base import OpenToTeachers


class DailyCapInline(OpenToTeachers, StackedInline):
    model = DailyCap
    extra = 1
    hide_title = True

    def get_fieldsets(self, request: HttpRequest, obj: Classroom | None = None) -> list[Any]:
        usage = usage_today(obj) if obj else None
        is_cost_capped = usage.is_cost_capped if usage else default_profile().has_prices
        description = format_html('<span class="block px-3">{}</span>', usage) if usage else ""
        return [
            (None, {"fields": ["calls", "cost"] if is_cost_capped else ["calls"], "description": description})
        ]

    def get_formset(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        class Form(self.form):  # type: ignore[name-defined]
            def save(self, commit: bool = True) -> DailyCap:
                cap = self.instance
                if commit:
                    return set_daily_cap(cap.classroom, calls=cap.calls, cost=cap.cost, by=user_of(request))
                return cap

        return super().get_formset(request, obj, form=Form, **kwargs)

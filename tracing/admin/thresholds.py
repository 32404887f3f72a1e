from typing import Any

from django.http import HttpRequest
from unfold.admin import StackedInline

import classroom.admin  # noqa: F401 (registers the page that this inline joins)
from classroom.models import Classroom
from classroom.people.access import user_of
from classroom.people.admin.base import OpenToTeachers, add_inline
from tracing.actions import save_thresholds
from tracing.models import Thresholds


class ThresholdsInline(OpenToTeachers, StackedInline):
    model = Thresholds
    extra = 1
    hide_title = True

    def get_formset(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        class Form(self.form):  # type: ignore[name-defined]
            def save(self, commit: bool = True) -> Thresholds:
                if commit:
                    save_thresholds(self.instance, by=user_of(request))
                return self.instance

        return super().get_formset(request, obj, form=Form, **kwargs)


add_inline(Classroom, ThresholdsInline)

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.admin import StackedInline
from unfold.decorators import action, display

from classroom.people.access import classrooms_of, user_of
from classroom.people.admin.base import ClassroomFilter, OpenToTeachers, RecordAdmin
from tracing.mastery.actions.thresholds import save_thresholds
from tracing.mastery.exports import write_mastery
from tracing.mastery.selectors import masteries_in_use, with_levels
from tracing.models import Level, Mastery, Thresholds


class LevelFilter(admin.SimpleListFilter):
    title = _("level")
    parameter_name = "level"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return Level.choices

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(level=self.value()) if self.value() else queryset


@admin.register(Mastery)
class MasteryAdmin(RecordAdmin):
    classroom_path = "learner__classroom"
    list_display = ["learner", "concept", "level", "known", "attempts", "is_proven", "classroom"]
    list_filter = [("learner__classroom", ClassroomFilter), LevelFilter]
    list_select_related = ["learner__classroom", "concept"]
    search_fields = ["learner__code", "concept__code", "concept__name"]
    fields = readonly_fields = [
        "learner", "concept", "attempts", "p_know", "is_proven", "p_model", "p_learn", "p_forget", "p_guess",
        "p_slip", "version",
    ]  # fmt: skip
    ordering = ["learner", "concept__code"]
    actions_list = ["download"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Mastery]:
        # Even for an administrator: starting from the classrooms spares sorting the whole table.
        return with_levels(masteries_in_use().filter(learner__classroom__in=classrooms_of(user_of(request))))

    @display(
        description=_("level"), label={"unknown": "", "low": "danger", "mid": "warning", "high": "success"}
    )
    def level(self, mastery: Any) -> tuple[str, str]:
        return mastery.level, str(Level(mastery.level).label)

    @display(description=_("P(know)"), ordering="p_know")
    def known(self, mastery: Mastery) -> str:
        return f"{mastery.p_know:.2f}"

    @display(description=_("classroom"))
    def classroom(self, mastery: Mastery) -> str:
        return mastery.learner.classroom.name

    @action(description=_("Download mastery"), url_path="download", icon="download", permissions=["view"])
    def download(self, request: HttpRequest) -> HttpResponse:
        classrooms, chosen = classrooms_of(user_of(request)), request.GET.get("classroom", "")
        if not chosen.isdecimal():
            context = {
                **self.admin_site.each_context(request),
                "opts": self.opts,
                "title": gettext("Download mastery"),
                "classrooms": classrooms.filter(
                    pk__in=self.get_queryset(request).values("learner__classroom")
                ),
            }
            return TemplateResponse(request, "tracing/mastery/download.html", context)
        classroom = get_object_or_404(classrooms, pk=chosen)
        response = HttpResponse(content_type="text/csv; charset=utf-8")
        name = f"mastery-{slugify(classroom.name, allow_unicode=True)}-{classroom.today()}.csv"
        response["Content-Disposition"] = content_disposition_header(True, name) or ""
        write_mastery(response, classroom, bom=True)
        return response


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

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from unfold.widgets import UnfoldAdminIntegerFieldWidget

from classroom.models import Classroom
from classroom.people.access import user_of
from classroom.people.actions import classrooms
from classroom.people.admin.base import ScopedAdmin, sees_a_study
from classroom.people.selectors import schools_of
from classroom.people.study_rules import arm_label, awaits_allocation, unallocated_classrooms
from core.errors import Refusal


class ClassroomForm(forms.ModelForm[Classroom]):
    team_count = forms.IntegerField(
        label=_("Teams"),
        initial=classrooms.DEFAULT_TEAM_COUNT,
        min_value=1,
        max_value=classrooms.MAX_TEAMS,
        widget=UnfoldAdminIntegerFieldWidget,
    )
    new_learners = forms.IntegerField(
        label=_("Learners to add"),
        help_text=_("Each gets a random code and a card, for practice and feedback. No name is ever stored."),
        required=False,
        min_value=0,
        max_value=classrooms.MAX_NEW_LEARNERS,
        widget=UnfoldAdminIntegerFieldWidget,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["team_count"] = self.instance.teams.count()

    def clean_team_count(self) -> int:
        if self.cleaned_data["team_count"] < self.initial.get("team_count", 0):
            raise forms.ValidationError(
                _("Teams can be added but not removed. Leave a spare team's card unused.")
            )
        return self.cleaned_data["team_count"]

    def clean(self) -> dict[str, Any] | None:
        if name := self.cleaned_data.get("name"):
            try:
                classrooms.check_classroom_name(
                    name, self.cleaned_data.get("school"), renaming=self.instance.pk
                )
            except Refusal as refusal:
                self.add_error("name", str(refusal))
        return super().clean()


class ArmFilter(admin.ChoicesFieldListFilter):
    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any] | None:
        if self.used_parameters:
            queryset = queryset.exclude(study=None).exclude(pk__in=unallocated_classrooms())
        return super().queryset(request, queryset)


@admin.register(Classroom)
class ClassroomAdmin(ScopedAdmin):
    classroom_path = "pk"
    form = ClassroomForm
    list_select_related = ["school", "study"]
    search_fields = ["name", "school__name"]
    autocomplete_fields = ["teachers"]

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        return ["name", "school", *(["arm", "study"] if sees_a_study(request) else []), "shortcuts"]

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        if not sees_a_study(request):
            return ["is_rehearsal"]
        return [("condition", ArmFilter), "is_rehearsal", ("study", admin.RelatedOnlyFieldListFilter)]

    def get_fieldsets(self, request: HttpRequest, obj: Classroom | None = None) -> list[Any]:
        arm = "arm" if obj and awaits_allocation(obj) else "condition"
        folded = [] if obj and obj.study_id else ["collapse"]
        return [
            (None, {"fields": ["name", "school", "grade", "teachers", "team_count", "new_learners"]}),
            (_("Study"), {"fields": ["study", arm, "is_rehearsal"], "classes": folded}),
            (_("Settings"), {"fields": ["language", "time_zone", "grace_seconds"]}),
        ]

    @admin.display(description=pgettext_lazy("study arm", "condition"), ordering="condition")
    def arm(self, classroom: Classroom) -> str | None:
        return arm_label(classroom) if classroom.study_id else None

    @admin.display(description=_("Open"))
    def shortcuts(self, classroom: Classroom) -> str:
        return format_html(
            '<a class="link" href="{}">{}</a> · <a class="link" href="{}">{}</a>',
            reverse("desk:home", args=[classroom.pk]),
            _("Live desk"),
            reverse("desk:cards", args=[classroom.pk]),
            _("Sign-in cards"),
        )

    def get_readonly_fields(self, request: HttpRequest, obj: Classroom | None = None) -> list[str]:
        fixed = {"arm", *classrooms.left_to_administrators(obj, user_of(request))}
        if obj and obj.runs.exists():
            fixed |= classrooms.FIXED_AFTER_FIRST_LESSON
        return sorted(fixed | classrooms.fixed_by_study(obj) if obj else fixed)

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        user = user_of(request)
        if db_field.name == "school":
            kwargs["initial"] = user.school_id
            kwargs["queryset"] = schools_of(user)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: Classroom, form: ClassroomForm, change: bool) -> None:
        user, team_count = user_of(request), form.cleaned_data["team_count"]
        if change:
            classrooms.change_classroom(obj, form.changed_data, by=user)
            classrooms.grow_teams(obj, team_count, by=user)
        else:
            classrooms.set_up_classroom(obj, by=user, teachers=[user], team_count=team_count)
        if count := form.cleaned_data["new_learners"]:
            classrooms.add_learners(obj, count, by=user)

    def response_add(
        self, request: HttpRequest, obj: Classroom, post_url_continue: str | None = None
    ) -> HttpResponse:
        response = super().response_add(request, obj, post_url_continue)
        return (
            redirect("desk:home", obj.pk)
            if "_save" in request.POST and "_popup" not in request.POST
            else response
        )

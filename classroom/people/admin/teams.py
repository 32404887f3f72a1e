"""Teams and learners. They are added only on the classroom's page or by roster, so codes hold no names."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from unfold.admin import TabularInline
from unfold.decorators import action
from unfold.widgets import UnfoldAdminSelectWidget

from classroom.models import Learner, Membership, Team
from classroom.people.access import user_of
from classroom.people.actions.cards import reissue_card
from classroom.people.actions.classrooms import move_learner
from classroom.people.admin.base import ClassroomFilter, ReadOnly, RecordAdmin, ScopedAdmin
from classroom.people.admin.merging import merge


@admin.action(description=_("Replace the cards (the old ones stop working)"))
def reissue_cards(model_admin: ScopedAdmin, request: HttpRequest, holders: QuerySet[Any]) -> None:
    for holder in holders:
        reissue_card(holder, by=user_of(request))
    model_admin.message_user(
        request, _("The cards have been replaced. Print them again from the classroom's desk.")
    )


class MembershipInline(ReadOnly, TabularInline):
    model = Membership


@admin.register(Team)
class TeamAdmin(RecordAdmin):
    list_display = ["__str__", "classroom"]
    list_filter = [("classroom", ClassroomFilter)]
    list_select_related = ["classroom"]
    search_fields = ["classroom__name", "number"]
    inlines = [MembershipInline]
    actions = [reissue_cards]


class LearnerForm(forms.ModelForm[Learner]):
    team = forms.ModelChoiceField(
        Team.objects.none(), label=_("Team"), required=False, widget=UnfoldAdminSelectWidget
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        teams = self.instance.classroom.teams.all()
        self.fields["team"].queryset = teams  # type: ignore[attr-defined]
        self.initial["team"] = teams.filter(
            memberships__learner=self.instance, memberships__ends_on=None
        ).first()


@admin.register(Learner)
class LearnerAdmin(ScopedAdmin):
    form = LearnerForm
    list_display = ["code", "classroom", "team_number"]
    list_filter = [("classroom", ClassroomFilter)]
    list_select_related = ["classroom"]
    search_fields = ["code", "classroom__name"]
    fields = ["code", "classroom", "team"]
    readonly_fields = ["code", "classroom"]
    inlines = [MembershipInline]
    actions: list[Callable[..., Any]] = [reissue_cards, merge]
    actions_list = ["upload"]

    @action(description=_("Import a roster"), url_path="upload", icon="upload", permissions=["view"])
    def upload(self, request: HttpRequest) -> HttpResponse:
        return redirect("roster")

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Learner]:
        current = Membership.objects.filter(learner=OuterRef("pk"), ends_on=None)
        return super().get_queryset(request).annotate(team_number=Subquery(current.values("team__number")))

    @admin.display(description=_("team"), ordering="team_number")
    def team_number(self, learner: Any) -> int | None:
        return learner.team_number

    def save_model(self, request: HttpRequest, obj: Learner, form: LearnerForm, change: bool) -> None:
        move_learner(obj, form.cleaned_data["team"], by=user_of(request))

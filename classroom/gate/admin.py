"""What happened at the gate. Nobody can change any of it here."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.admin import TabularInline

from classroom.gate.actions.reviews import refuse_edit
from classroom.gate.views.edits import carries_an_edit
from classroom.models import Answer, PromptVersion, Review, Submission
from classroom.people.access import user_of
from classroom.people.admin.base import ClassroomFilter, ReadOnly, RecordAdmin, sees_a_study


class PromptInline(ReadOnly, TabularInline):
    model = PromptVersion
    fields = ["number", "text", "status", "edit_distance", "created_at"]
    show_change_link = True


class TeamRecordAdmin(RecordAdmin):
    """A solo team has no page of its own, so its records lead to the learner's."""

    classroom_path = "team__classroom"
    exclude = ["team"]
    readonly_fields = ["writer"]

    @admin.display(description=_("team or learner"))
    def writer(self, row: Submission | PromptVersion) -> str:
        writer = row.team.writer
        url = reverse(f"admin:classroom_{writer._meta.model_name}_change", args=[writer.pk])
        return format_html('<a class="link" href="{}">{}</a>', url, writer)


@admin.register(Submission)
class SubmissionAdmin(TeamRecordAdmin):
    list_display = ["team", "classroom_name", "run", "return_count", "created_at"]
    list_select_related = ["team__classroom", "team__learner", "run__lesson"]
    search_fields = ["team__classroom__name", "team__learner__code", "prompts__text"]
    inlines = [PromptInline]

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        by_arm = ["team__classroom__condition"] if sees_a_study(request) else []
        return [("team__classroom", ClassroomFilter), "run__lesson__number", *by_arm]


@admin.register(PromptVersion)
class PromptVersionAdmin(TeamRecordAdmin):
    list_display = ["__str__", "classroom_name", "beginning", "status", "edit_distance", "created_at"]
    list_filter = [("team__classroom", ClassroomFilter), "status", "created_at"]
    list_select_related = ["team__classroom", "team__learner"]
    search_fields = ["text", "team__classroom__name", "team__learner__code"]

    @admin.display(description=_("the team's prompt"))
    def beginning(self, prompt: PromptVersion) -> str:
        return Truncator(prompt.text).chars(60)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if carries_an_edit(request) and (prompt := self.get_object(request, object_id)):
            refuse_edit(prompt.team.classroom, prompt, by=user_of(request))
        return super().change_view(request, object_id, *args, **kwargs)


@admin.register(Review)
class ReviewAdmin(RecordAdmin):
    classroom_path = "prompt__team__classroom"
    list_display = ["prompt", "classroom_name", "decision", "tag_list", "reason", "created_at"]
    list_filter = [
        (classroom_path, ClassroomFilter),
        "decision",
        "reason_class",
        ("taken_back_at", admin.EmptyFieldListFilter),
    ]
    list_select_related = ["prompt__team__classroom", "prompt__team__learner"]
    search_fields = ["reason", "prompt__text"]

    @admin.display(description=_("tags"))
    def tag_list(self, review: Review) -> str:
        return ", ".join(review.tags)


@admin.register(Answer)
class AnswerAdmin(RecordAdmin):
    classroom_path = Answer.classroom_path
    list_display = ["__str__", "classroom_name", "status", "shape", "is_placeholder", "failure", "created_at"]
    list_filter = [(classroom_path, ClassroomFilter), "status", "shape", "is_placeholder"]
    list_select_related = [
        "run__classroom",
        "prompt__team__learner",
        "demonstration__teacher",
        "demonstration__run__lesson",
    ]
    search_fields = ["text", "prompt__text"]

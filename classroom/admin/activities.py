"""What teams and teachers wrote outside the gate, read-only."""

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from classroom.admin.base import ClassroomFilter, RecordAdmin
from classroom.models import Alert, Demonstration, Judgment, PeerReturn, Reflection, SelfTagging


class ActivityAdmin(RecordAdmin):
    classroom_path = "submission__team__classroom"
    list_select_related = ["submission__team__classroom", "submission__run__lesson"]


@admin.register(Judgment)
class JudgmentAdmin(ActivityAdmin):
    list_display = ["submission", "classroom_name", "option", "verdict", "reason", "created_at"]
    list_filter = [(ActivityAdmin.classroom_path, ClassroomFilter), "verdict"]
    search_fields = ["reason"]


@admin.register(Reflection)
class ReflectionAdmin(ActivityAdmin):
    list_display = ["submission", "classroom_name", "subject", "text", "created_at"]
    list_filter = [(ActivityAdmin.classroom_path, ClassroomFilter), "subject"]
    search_fields = ["text"]


@admin.register(SelfTagging)
class SelfTaggingAdmin(ActivityAdmin):
    list_display = ["prompt", "classroom_name", "tags", "created_at"]
    list_filter = [(ActivityAdmin.classroom_path, ClassroomFilter), "created_at"]
    list_select_related = [*ActivityAdmin.list_select_related, "prompt__team"]
    search_fields = ["prompt__text"]


@admin.register(PeerReturn)
class PeerReturnAdmin(ActivityAdmin):
    list_display = ["__str__", "classroom_name", "tags", "reason", "reason_class", "returned_at"]
    list_filter = [(ActivityAdmin.classroom_path, ClassroomFilter), "reason_class", "starter"]
    list_select_related = [*ActivityAdmin.list_select_related, "prompt__team"]
    search_fields = ["reason", "prompt__text"]


@admin.register(Demonstration)
class DemonstrationAdmin(RecordAdmin):
    classroom_path = Demonstration.classroom_path
    list_display = ["__str__", "classroom_name", "text", "published_at"]
    list_filter = [(classroom_path, ClassroomFilter), ("published_at", admin.EmptyFieldListFilter)]
    list_select_related = ["teacher", "run__classroom", "run__lesson"]
    search_fields = ["text"]


@admin.register(Alert)
class AlertAdmin(RecordAdmin):
    classroom_path = "classroom"
    list_display = ["team", "learner", "classroom_name", "created_at", "seen_at"]
    list_filter = [(classroom_path, ClassroomFilter), ("seen_at", admin.EmptyFieldListFilter)]
    list_select_related = ["classroom", "team", "learner"]
    search_fields = ["classroom__name", "learner__code"]
    readonly_fields = ["what_was_written"]

    @admin.display(description=_("text"))
    def what_was_written(self, alert: Alert) -> str:
        return alert.source.written if alert.source else ""

from django.contrib import admin

from classroom.models import Demonstration, Judgment, PeerReturn, Reflection, SelfTagging
from classroom.people.admin.base import ClassroomFilter, RecordAdmin


class ActivityAdmin(RecordAdmin):
    classroom_path = "submission__team__classroom"
    list_select_related = [
        "submission__team__classroom",
        "submission__team__learner",
        "submission__run__lesson",
    ]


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

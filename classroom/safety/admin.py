from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from classroom.models import Alert
from classroom.people.admin.base import ClassroomFilter, RecordAdmin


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

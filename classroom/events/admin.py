from django.contrib import admin

from classroom.models import Event
from classroom.people.admin.base import ClassroomFilter, RecordAdmin
from core.web.admin_filters import IndexedValuesFilter


@admin.register(Event)
class EventAdmin(RecordAdmin):
    list_display = ["created_at", "classroom", "serial", "kind", "actor", "data"]
    list_filter = [("classroom", ClassroomFilter), ("kind", IndexedValuesFilter), "created_at"]
    list_select_related = ["classroom"]
    search_fields = ["kind", "actor", "hash"]

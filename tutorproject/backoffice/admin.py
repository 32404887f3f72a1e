from django.contrib import admin
from unfold.admin import ModelAdmin

from classroom.people.admin.base import AdministratorsOnly, ReadOnly
from core.jobs.models import Job
from core.web.paging import LongList


@admin.register(Job)
class JobAdmin(ReadOnly, AdministratorsOnly, LongList, ModelAdmin):
    list_display = ["__str__", "lane", "status", "claims", "created_at", "error"]
    list_filter = ["status", "lane", "created_at"]
    search_fields = ["name", "error"]

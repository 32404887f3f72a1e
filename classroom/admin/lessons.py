from django.contrib import admin
from unfold.admin import ModelAdmin

from classroom.admin.base import ReadOnly
from classroom.models import Lesson


@admin.register(Lesson)
class LessonAdmin(ReadOnly, ModelAdmin):
    list_display = ["__str__", "course", "version"]
    list_filter = ["course"]
    list_select_related = ["course"]
    search_fields = ["title_ko", "title_en", "task_ko", "task_en"]

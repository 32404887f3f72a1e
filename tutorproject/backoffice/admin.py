"""The list of jobs, and everything that a higher app adds to a lower app's admin pages."""

from django.contrib import admin
from unfold.admin import ModelAdmin

from agents.answers.admin import AnswerGuardInline
from agents.calls.admin.caps import DailyCapInline
from agents.calls.admin.profiles import ModelPinInline
from agents.feedback.admin import write_class_feedback, write_feedback
from classroom.gate.admin import AnswerAdmin
from classroom.people.admin.accounts import StudyAdmin
from classroom.people.admin.base import AdministratorsOnly, ReadOnly
from classroom.people.admin.classrooms import ClassroomAdmin
from classroom.people.admin.teams import LearnerAdmin
from core.jobs.models import Job
from core.web.paging import LongList
from knowledge.curricula.admin import ClassroomCurriculumInline
from research.consent.admin import record_consent
from tracing.mastery.admin import ThresholdsInline

AnswerAdmin.inlines = [AnswerGuardInline]
ClassroomAdmin.inlines = [DailyCapInline, ThresholdsInline, ClassroomCurriculumInline]
ClassroomAdmin.actions = [record_consent, write_class_feedback]
LearnerAdmin.actions = [*LearnerAdmin.actions, write_feedback]
StudyAdmin.inlines = [ModelPinInline]


@admin.register(Job)
class JobAdmin(ReadOnly, AdministratorsOnly, LongList, ModelAdmin):
    list_display = ["__str__", "lane", "status", "claims", "created_at", "error"]
    list_filter = ["status", "lane", "created_at"]
    search_fields = ["name", "error"]

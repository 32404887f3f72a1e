from unfold.admin import StackedInline

from agents.models import AnswerGuard
from classroom.people.admin.base import ReadOnly


class AnswerGuardInline(ReadOnly, StackedInline):
    model = AnswerGuard
    exclude = ["retry_fixed"]

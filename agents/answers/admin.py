from unfold.admin import StackedInline

from agents.models import AnswerGuard
from classroom.models import Answer
from classroom.people.admin.base import ReadOnly, add_inline


class AnswerGuardInline(ReadOnly, StackedInline):
    model = AnswerGuard
    exclude = ["retry_fixed"]


add_inline(Answer, AnswerGuardInline)

from unfold.admin import StackedInline

from agents.models import AnswerGuard
from classroom.admin.base import ReadOnly, add_inline
from classroom.models import Answer


class AnswerGuardInline(ReadOnly, StackedInline):
    model = AnswerGuard
    exclude = ["retry_fixed"]


add_inline(Answer, AnswerGuardInline)

from knowledge.admin import items  # noqa: F401
from knowledge.admin.graph import ClassroomCurriculumInline, CurriculumFilter

__all__ = ["ClassroomCurriculumInline", "CurriculumFilter"]

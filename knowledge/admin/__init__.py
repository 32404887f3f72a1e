from knowledge.admin import items  # noqa: F401
from knowledge.admin.graph import CurriculumFilter

__all__ = ["CurriculumFilter"]

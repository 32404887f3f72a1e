"""Each feature keeps its own tables; Django and other apps find them here."""

from knowledge.curricula.models import (
    DEFAULT_CURRICULUM,
    MAX_LABEL_LENGTH,
    MAX_NAME_LENGTH,
    STARTER_CURRICULUM,
    ClassroomCurriculum,
    Concept,
    Curriculum,
    FormerLabel,
    Prerequisite,
    local_name,
)
from knowledge.items.models import AnswerForm, Item, ItemKind

__all__ = [
    "DEFAULT_CURRICULUM",
    "MAX_LABEL_LENGTH",
    "MAX_NAME_LENGTH",
    "STARTER_CURRICULUM",
    "AnswerForm",
    "ClassroomCurriculum",
    "Concept",
    "Curriculum",
    "FormerLabel",
    "Item",
    "ItemKind",
    "Prerequisite",
    "local_name",
]

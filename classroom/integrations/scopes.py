"""A key's scopes: reading, or writing, in each area of the API."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Area(TextChoices):
    CLASSROOMS = "classrooms", _("Classrooms, teams and learners")
    LESSONS = "lessons", _("Lessons, prompts, reviews and answers")
    CONTENT = "content", _("Curricula, concepts and items")
    LEARNING = "learning", _("Attempts, mastery and feedback")
    LIBRARY = "library", _("Libraries and their questions")
    RESEARCH = "research", _("Fidelity and exports")
    EVENTS = "events", _("The event feed")
    TOOLS = "tools", _("Inference and calculators")

    def scope(self, *, write: bool) -> str:
        return f"{self.value}:{'write' if write else 'read'}"


_READ_ONLY = {Area.EVENTS, Area.TOOLS}

SCOPES = [
    area.scope(write=write) for area in Area for write in (False, True) if not (write and area in _READ_ONLY)
]

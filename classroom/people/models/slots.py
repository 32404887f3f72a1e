from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from classroom.lessons.models.lessons import Lesson
from classroom.people.models.classrooms import Study


class Activity(models.TextChoices):
    """What pupils can do besides the lesson itself."""

    PRACTICE = "practice", _("Practice and quizzes")
    FEEDBACK = "feedback", _("Feedback")
    LIBRARY = "library", _("Library")
    CALCULATORS = "calculators", _("Calculators")


class StudySlot(models.Model):
    """A lesson version that a frozen study may open or, with no lesson, the time between lessons.

    Freezing a protocol writes these rows. A study that has none restricts nothing.
    """

    study = models.ForeignKey(Study, models.PROTECT, "slots")
    lesson = models.ForeignKey(Lesson, models.PROTECT, "slots", null=True, blank=True)
    # For each arm, the activities that it may use.
    activities = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "lesson"], name="one_slot_per_lesson"),
            models.UniqueConstraint(fields=["study"], condition=Q(lesson=None), name="one_slot_between"),
        ]

    def __str__(self) -> str:
        return f"{self.study}: {self.lesson or '-'}"

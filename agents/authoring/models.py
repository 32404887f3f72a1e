"""What a teacher has asked of the model from the editor. It is no record of any class, and is kept a day."""

from typing import Any

from django.db import models
from django.forms.models import model_to_dict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classroom.models import Lesson, User


def settings_of(lesson: Lesson) -> dict[str, Any]:
    """As JSON, from which `Lesson(**settings)` makes an unsaved lesson."""
    return model_to_dict(lesson, exclude=["id", "course"]) | {"uses_documents": lesson.uses_documents}


class EditorRequest(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        FAILED = "failed"

    asked_by = models.ForeignKey(User, models.CASCADE, "+")
    # Chosen by her page, which asks for the result by it. The messages of one try share theirs.
    key = models.UUIDField()
    # The form as it stood, saved or not.
    settings = models.JSONField()
    text = models.TextField()
    language = models.CharField(max_length=2)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    failure = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.asked_by} · {self.settings['title_ko']}"

    @property
    def lesson(self) -> Lesson:
        return Lesson(**self.settings)

    @property
    def is_waiting(self) -> bool:
        return self.state == self.State.WAITING


class LessonTrial(EditorRequest):
    """One message that she sent as a pupil, with its answer."""

    class Stop(models.TextChoices):
        """Where the message would have waited in class."""

        NOWHERE = "nowhere", _("In class this would go straight to the AI.")
        GATE = "gate", _("In class this would wait at the gate until you passed it.")
        FLAGGED = "flagged", _("In class screening would flag this, and it would wait for you.")
        UNSCREENED = "unscreened", _("Screening could not read this, so in class it would wait for you.")

    document_ids = models.JSONField(default=list)
    stop = models.CharField(max_length=10, choices=Stop)
    # These are as on an `Answer`.
    options = models.JSONField(default=list)
    sources = models.JSONField(default=list)
    is_placeholder = models.BooleanField(default=False)
    is_harmful = models.BooleanField(default=False)
    is_held = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]


class LessonDraft(EditorRequest):
    """Her wish, and what the model wrote for it."""

    # By the name of the form's field.
    written = models.JSONField(default=dict)

from django.db import models

from classroom.models import User
from tracing.models.versions import ModelVersion


class Inference(models.Model):
    """A history on its way to the tracing worker and back. It names no learner, and lasts minutes."""

    user = models.ForeignKey(User, models.CASCADE, "+")
    version = models.ForeignKey(ModelVersion, models.CASCADE, "+")
    history = models.JSONField(null=True)  # Cleared when the result is stored.
    result = models.JSONField(null=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"#{self.pk}"

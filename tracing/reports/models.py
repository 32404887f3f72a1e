from django.db import models

from classroom.models import Learner
from tracing.versions.models import ModelVersion


class StoredCurves(models.Model):
    """A learner's mastery after each answer, as drawn by a version that only the tracing worker can run."""

    learner = models.OneToOneField(Learner, models.CASCADE, primary_key=True, related_name="stored_curves")
    version = models.ForeignKey(ModelVersion, models.CASCADE, "stored_curves")
    fingerprint = models.CharField(max_length=64)  # Of the answers that they were drawn from.
    # A list of `tracing.reports.curves.Step` by concept id, or null if the worker failed.
    steps = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"{self.learner} · {self.version}"

from django.db import models

from classroom.models import Learner
from tracing.versions.models import ModelVersion


class StoredCurves(models.Model):
    """Curves that an earlier release's worker drew. Nothing reads or writes these any more."""

    learner = models.OneToOneField(Learner, models.CASCADE, primary_key=True, related_name="stored_curves")
    version = models.ForeignKey(ModelVersion, models.CASCADE, "stored_curves")
    fingerprint = models.CharField(max_length=64)
    steps = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"{self.learner} · {self.version}"

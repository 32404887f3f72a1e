from pathlib import Path

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from classroom.models import Study, User


class Archive(models.Model):
    """One export of a study. The row outlives its file, so that it stays known what was handed out."""

    class Status(models.TextChoices):
        BUILDING = "building", pgettext_lazy("archive", "Being built")
        READY = "ready", pgettext_lazy("archive", "Ready")
        FAILED = "failed", pgettext_lazy("archive", "Failed")
        DISCARDED = "discarded", pgettext_lazy("archive", "Deleted after a withdrawal or an erasure")
        SAVED = "saved", pgettext_lazy("archive", "Saved by the command")

    study = models.ForeignKey(Study, models.PROTECT, "archives", verbose_name=_("study"))
    requested_by = models.ForeignKey(User, models.PROTECT, "+", null=True, blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.BUILDING)
    progress = models.FloatField(_("progress"), default=0)
    problem = models.TextField(_("problem"), blank=True)
    size = models.PositiveBigIntegerField(null=True, blank=True)
    sha256 = models.CharField(max_length=64, blank=True)
    # What the file holds: the ids of its learners, and each classroom's last event.
    learners = models.JSONField(default=list, blank=True)
    chain_heads = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(_("requested"), default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study"], condition=Q(status="building"), name="one_archive_building_per_study"
            )
        ]

    def __str__(self) -> str:
        return self.file_name

    @property
    def file_name(self) -> str:
        return f"study-{self.study_id}-export-{self.pk}.zip"

    @property
    def folder(self) -> Path:
        """Its own, so that whatever an interrupted build left behind goes with it."""
        return Path(settings.MEDIA_ROOT) / "exports" / str(self.pk)

    @property
    def path(self) -> Path:
        return self.folder / self.file_name


class ArchiveDownload(models.Model):
    archive = models.ForeignKey(Archive, models.PROTECT, "downloads")
    user = models.ForeignKey(User, models.PROTECT, "+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.archive} → {self.user}"

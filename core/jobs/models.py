from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class Lane(models.TextChoices):
    """Each lane has its own workers, so slow work in one cannot hold up another."""

    GATE = "gate", _("Reviews")
    ANSWERS = "answers", _("Lesson answers")
    MODEL = "model", _("Other model calls")
    MIRRORS = "mirrors", _("Copies to Neo4j and Langfuse")
    WEBHOOKS = "webhooks", _("Webhooks")
    TRACING = "tracing", _("Mastery updates")
    HEAVY = "heavy", _("Imports and training")


class Job(models.Model):
    """Slow work, written in the same transaction as the change that asked for it."""

    class Status(models.TextChoices):
        QUEUED = "queued", pgettext_lazy("job", "Queued")
        RUNNING = "running", pgettext_lazy("job", "Running")
        DONE = "done", pgettext_lazy("job", "Done")
        FAILED = "failed", pgettext_lazy("job", "Failed")

    name = models.CharField(_("name"), max_length=100)
    lane = models.CharField(_("lane"), max_length=20, choices=Lane)
    payload = models.JSONField(_("payload"), default=dict)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.QUEUED)
    # While a job runs, this is when its lease runs out, so one comparison finds all claimable work.
    not_before = models.DateTimeField(_("not before"), default=timezone.now)
    # What the clock read when `not_before` last changed. If it reads less now, it has been set back.
    timed_at = models.DateTimeField(null=True, editable=False)
    # Every claim raises the count, which makes it the lease's fencing token too.
    claims = models.PositiveIntegerField(_("claims"), default=0)
    # Claims also count crashes, which are not the job's fault. This counts only its own failures.
    failures = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    # The worker that claimed it last, by its name on the roster. A command has none.
    holder = models.CharField(max_length=16, blank=True, default="", db_default="", editable=False)
    error = models.TextField(_("error"), blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    finished_at = models.DateTimeField(_("finished"), null=True, blank=True)

    class Meta:
        verbose_name = _("job")
        verbose_name_plural = _("jobs")
        indexes = [models.Index(fields=["status", "lane", "not_before"])]

    def __str__(self) -> str:
        return f"{self.name} #{self.pk}"

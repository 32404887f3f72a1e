from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from agents.models import ModelProfile, SystemPrompt
from classroom.models import Study, User
from research.protocol.models import Protocol


class ProbeSet(models.Model):
    """One version of the probes, never changed. Those of no study are shipped or came from a command."""

    study = models.ForeignKey(Study, models.PROTECT, "probe_sets", null=True, blank=True)
    version = models.PositiveIntegerField(_("version"))
    # Empty for a shipped set.
    file_name = models.CharField(max_length=255, blank=True)
    probes = models.JSONField()
    sha256 = models.CharField(_("hash"), max_length=64)
    author = models.ForeignKey(User, models.PROTECT, "+", verbose_name=_("author"), null=True, blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="probe_set_version")]

    def __str__(self) -> str:
        return f"{self.file_name or gettext('Default probes')} v{self.version}"


class ModelCheck(models.Model):
    """One run of a set of probes against one model and one system prompt."""

    class Status(models.TextChoices):
        RUNNING = "running", pgettext_lazy("model check", "Running")
        PASSED = "passed", pgettext_lazy("model check", "Passed")
        FAILED = "failed", pgettext_lazy("model check", "Failed")
        STOPPED = "stopped", pgettext_lazy("model check", "Could not finish")

    study = models.ForeignKey(
        Study, models.PROTECT, "model_checks", verbose_name=_("study"), null=True, blank=True
    )
    protocol = models.ForeignKey(Protocol, models.PROTECT, "model_checks", null=True, blank=True)
    probe_set = models.ForeignKey(ProbeSet, models.PROTECT, "checks", verbose_name=_("probes"))
    profile = models.ForeignKey(ModelProfile, models.PROTECT, "+", verbose_name=_("model profile"))
    system_prompt = models.ForeignKey(SystemPrompt, models.PROTECT, "+", verbose_name=_("system prompt"))
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.RUNNING)
    # For each probe that has been answered, its entry in the report.
    results = models.JSONField(default=list)
    error = models.TextField(_("error"), blank=True)
    author = models.ForeignKey(User, models.PROTECT, "+", verbose_name=_("author"), null=True, blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    finished_at = models.DateTimeField(_("finished"), null=True, blank=True)

    class Meta:
        verbose_name = _("model check")
        verbose_name_plural = _("model checks")

    def __str__(self) -> str:
        return f"{self.profile} #{self.pk}"

    @property
    def is_running(self) -> bool:
        return self.status == self.Status.RUNNING

import uuid
from decimal import Decimal
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from classroom.models import Classroom, Redactable, User


class Delivery(models.TextChoices):
    """Whether a row has been sent to Langfuse. The waiting rows are the outbox."""

    LOCAL = "local", pgettext_lazy("delivery", "Kept here only")
    WAITING = "waiting", pgettext_lazy("delivery", "Waiting to be sent")
    SENT = "sent", pgettext_lazy("delivery", "Sent")
    REFUSED = "refused", pgettext_lazy("delivery", "Refused")


class Span(models.Model):
    """A timed piece of work. Without a latency it is still running, or was cut short by a crash."""

    name = models.CharField(_("name"), max_length=100)
    input = models.JSONField(_("input"), null=True, blank=True, encoder=DjangoJSONEncoder)
    output = models.JSONField(_("output"), null=True, blank=True, encoder=DjangoJSONEncoder)
    error = models.CharField(_("error"), max_length=200, blank=True)
    started_at = models.DateTimeField(_("time"), default=timezone.now)
    latency_ms = models.FloatField(_("latency (ms)"), null=True, blank=True)

    class Meta:
        abstract = True


class PipelineTrace(Span, Redactable):
    """One run of a pipeline."""

    text_field = "output"
    classroom_path = "classroom"

    uuid = models.UUIDField(_("trace id"), default=uuid.uuid4, unique=True, editable=False)
    classroom = models.ForeignKey(Classroom, models.PROTECT, "pipeline_traces", verbose_name=_("classroom"))
    delivery = models.CharField("Langfuse", max_length=10, choices=Delivery, default=Delivery.LOCAL)

    class Meta:
        verbose_name = _("pipeline trace")
        verbose_name_plural = _("pipeline traces")
        indexes = [models.Index(fields=["delivery"])]

    def __str__(self) -> str:
        return f"{self.name} #{self.pk}"

    @property
    def written(self) -> str:
        return "" if self.output is None else str(self.output)

    def erased_fields(self) -> dict[str, Any]:
        """The input holds only ids, so it is kept. An erased trace that is not yet sent is never sent."""
        return {
            "output": None,
            "delivery": self.delivery if self.delivery == Delivery.SENT else Delivery.LOCAL,
        }


class TraceStep(Span):
    trace = models.ForeignKey(PipelineTrace, models.CASCADE, "steps", verbose_name=_("pipeline trace"))
    position = models.PositiveSmallIntegerField(_("position"))

    class Meta:
        ordering = ["trace_id", "position"]
        constraints = [models.UniqueConstraint(fields=["trace", "position"], name="trace_step_position")]

    def __str__(self) -> str:
        return self.name

    @property
    def cost(self) -> Decimal | None:
        costs = [call.cost for call in self.calls.all() if call.cost is not None]
        return sum(costs, Decimal(0)) if costs else None


class TraceRating(models.Model):
    """One teacher's latest rating of what a run produced."""

    COMMENT_LIMIT = 2000

    trace = models.ForeignKey(PipelineTrace, models.CASCADE, "ratings", verbose_name=_("pipeline trace"))
    teacher = models.ForeignKey(User, models.PROTECT, "trace_ratings", verbose_name=_("teacher"))
    helpful = models.BooleanField(_("helpful"))
    comment = models.TextField(_("comment"), blank=True)
    rated_at = models.DateTimeField(_("time"), default=timezone.now)
    delivery = models.CharField("Langfuse", max_length=10, choices=Delivery, default=Delivery.LOCAL)

    class Meta:
        verbose_name = _("rating")
        verbose_name_plural = _("ratings")
        constraints = [models.UniqueConstraint(fields=["trace", "teacher"], name="one_rating_per_teacher")]

    def __str__(self) -> str:
        return f"{self.trace}: {self.teacher}"


class LangfuseContact(models.Model):
    """How the latest exchange with a Langfuse server went. Pages read this, and never ask the server."""

    class Problem(models.TextChoices):
        UNREACHABLE = "unreachable", _("Langfuse cannot be reached.")
        KEYS = "keys", _("Langfuse refuses the keys. Check LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY.")
        UNEXPECTED = "unexpected", _("The server does not answer as Langfuse does. Check LANGFUSE_BASE_URL.")

    address = models.TextField(unique=True)
    problem = models.CharField(max_length=20, choices=Problem, blank=True)

    def __str__(self) -> str:
        return self.address

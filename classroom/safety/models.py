from typing import Any

from django.contrib.contenttypes.fields import GenericForeignKey
from django.contrib.contenttypes.models import ContentType
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classroom.people.models.classrooms import Classroom, Learner, Team, User
from classroom.safety.redactable import Redactable


class Alert(models.Model):
    """Signs of distress in what a team or learner wrote. It stays before the teacher until she sees it."""

    classroom = models.ForeignKey(Classroom, models.PROTECT, "alerts", verbose_name=_("classroom"))
    team = models.ForeignKey(Team, models.PROTECT, "alerts", verbose_name=_("team"), null=True, blank=True)
    learner = models.ForeignKey(
        Learner, models.PROTECT, "alerts", verbose_name=_("learner"), null=True, blank=True
    )
    # A pointer rather than a copy, so that redacting the text leaves nothing behind here.
    source_type = models.ForeignKey(ContentType, models.PROTECT, editable=False)
    source_id = models.PositiveBigIntegerField(editable=False)
    source = GenericForeignKey("source_type", "source_id")
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    seen_at = models.DateTimeField(_("seen"), null=True, blank=True)
    mistaken_at = models.DateTimeField(_("marked as mistaken"), null=True, blank=True)
    mailed_at = models.DateTimeField(_("sent by e-mail"), null=True, blank=True)

    class Meta:
        verbose_name = _("distress alert")
        verbose_name_plural = _("distress alerts")

    def __str__(self) -> str:
        return str(self.writer)

    def save(self, *args: Any, **options: Any) -> None:
        self.classroom_id = self.writer.classroom_id
        super().save(*args, **options)

    @property
    def writer(self) -> Team | Learner:
        writer = self.team or self.learner
        assert writer is not None
        return writer


class AlertNote(Redactable):
    """What a teacher did about an alert. It is never printed or exported."""

    classroom_path = "alert__classroom"

    alert = models.ForeignKey(Alert, models.PROTECT, "notes", verbose_name=_("distress alert"))
    teacher = models.ForeignKey(User, models.PROTECT, "+", verbose_name=_("teacher"))
    text = models.TextField(_("text"))
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("note on an alert")
        verbose_name_plural = _("notes on alerts")
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.alert} · {self.teacher}"


class ErasedDraft(models.Model):
    """Tells the classroom's devices to drop any draft under this key that was begun before the erasure."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, "+")
    key = models.CharField(max_length=100)
    erased_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["classroom", "key"], name="one_erasure_per_draft")]

    def __str__(self) -> str:
        return self.key

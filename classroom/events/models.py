import hashlib
import json
from datetime import UTC

from django.db import models
from django.utils.translation import gettext_lazy as _

from classroom.people.models.classrooms import Classroom


class Event(models.Model):
    """One action in a classroom, chained to the one before. Triggers keep the table append-only."""

    classroom = models.ForeignKey(Classroom, models.PROTECT, "events", verbose_name=_("classroom"))
    serial = models.PositiveIntegerField(_("serial"))
    kind = models.CharField(_("kind"), max_length=60, db_index=True)
    actor = models.CharField(_("actor"), max_length=40)
    data = models.JSONField(_("data"), default=dict)
    created_at = models.DateTimeField(_("time"))
    previous_hash = models.CharField(_("previous hash"), max_length=64, blank=True)
    hash = models.CharField(_("hash"), max_length=64)

    class Meta:
        verbose_name = _("event")
        verbose_name_plural = _("events")
        constraints = [
            models.UniqueConstraint(fields=["classroom", "serial"], name="event_serial_in_classroom")
        ]

    def __str__(self) -> str:
        return f"{self.serial} {self.kind}"

    def compute_hash(self) -> str:
        time = self.created_at.astimezone(UTC).isoformat(timespec="microseconds")
        fields = [self.previous_hash, self.classroom_id, self.serial, self.kind, self.actor, time, self.data]
        return hashlib.sha256(json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()).hexdigest()

from django.contrib.contenttypes.fields import GenericForeignKey
from django.contrib.contenttypes.models import ContentType
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classroom.models.people import Team


class Alert(models.Model):
    """Signs of distress in something a team wrote. It stays in front of the teacher until she has seen it."""

    team = models.ForeignKey(Team, models.PROTECT, "alerts", verbose_name=_("team"))
    # A pointer rather than a copy, so that redacting the text leaves nothing behind here.
    source_type = models.ForeignKey(ContentType, models.PROTECT, editable=False)
    source_id = models.PositiveBigIntegerField(editable=False)
    source = GenericForeignKey("source_type", "source_id")
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    seen_at = models.DateTimeField(_("seen"), null=True, blank=True)

    class Meta:
        verbose_name = _("distress alert")
        verbose_name_plural = _("distress alerts")

    def __str__(self) -> str:
        return str(self.team)

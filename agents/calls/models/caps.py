from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classroom.models import Classroom


class DailyCap(models.Model):
    """How much of the model a classroom may use in one of its days. With no row, the defaults hold."""

    classroom = models.OneToOneField(
        Classroom, models.CASCADE, related_name="daily_cap", verbose_name=_("classroom")
    )
    calls = models.PositiveIntegerField(
        _("model calls a day"),
        default=1000,
        validators=[MaxValueValidator(1_000_000)],
        help_text=_("Failed calls count too; placeholder answers do not. 0 stops every call."),
    )
    cost = models.DecimalField(
        _("cost a day (USD)"),
        max_digits=8,
        decimal_places=2,
        default=Decimal("20.00"),
        validators=[MinValueValidator(0)],
        help_text=_("A call whose cost is unknown, because the model has no prices set, counts as no cost."),
    )

    class Meta:
        verbose_name = _("daily cap")
        verbose_name_plural = _("daily cap")

    def __str__(self) -> str:
        return gettext("%(calls)d calls and $%(cost)s a day") % {"calls": self.calls, "cost": self.cost}

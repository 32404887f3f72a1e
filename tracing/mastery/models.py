from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from classroom.models import Classroom, Learner, User
from knowledge.models import Concept
from tracing.versions.models import ModelVersion

PROBABILITY = [MinValueValidator(0), MaxValueValidator(1)]


class Mastery(models.Model):
    """What one model version believes after a learner's newest answer, with the parameters behind it.

    Derived from attempts and replaced freely: copy what you need from a row rather than pointing at it.
    """

    version = models.ForeignKey(
        ModelVersion, models.CASCADE, "masteries", verbose_name=_("model version"), db_index=False
    )
    learner = models.ForeignKey(Learner, models.CASCADE, "masteries", verbose_name=_("learner"))
    concept = models.ForeignKey(Concept, models.CASCADE, "masteries", verbose_name=_("concept"))
    attempts = models.PositiveIntegerField(_("attempts"))
    p_know = models.FloatField(_("P(know)"))
    p_learn = models.FloatField(_("P(learn)"))
    p_forget = models.FloatField(_("P(forget)"))
    p_guess = models.FloatField(_("P(guess)"))
    p_slip = models.FloatField(_("P(slip)"))

    class Meta:
        verbose_name = _("mastery")
        verbose_name_plural = _("mastery")
        constraints = [
            models.UniqueConstraint(fields=["version", "learner", "concept"], name="mastery_once_per_version")
        ]

    def __str__(self) -> str:
        return f"{self.learner} · {self.concept}"


class Level(models.TextChoices):
    UNKNOWN = "unknown", pgettext_lazy("level", "Unknown")
    LOW = "low", pgettext_lazy("level", "Low")
    MID = "mid", pgettext_lazy("level", "Mid")
    HIGH = "high", pgettext_lazy("level", "High")


class Thresholds(models.Model):
    """Where a classroom draws its levels. A classroom without this row uses the defaults."""

    classroom = models.OneToOneField(
        Classroom, models.CASCADE, related_name="thresholds", verbose_name=_("classroom")
    )
    min_attempts = models.PositiveSmallIntegerField(
        _("attempts needed for a level"), default=3, validators=[MinValueValidator(1)]
    )
    low_below = models.FloatField(_("low when P(know) is below"), default=0.4, validators=PROBABILITY)
    high_from = models.FloatField(_("high when P(know) is at least"), default=0.85, validators=PROBABILITY)

    class Meta:
        verbose_name = _("mastery levels")
        verbose_name_plural = _("mastery levels")
        constraints = [
            models.CheckConstraint(condition=Q(low_below__lte=F("high_from")), name="low_below_high")
        ]

    def __str__(self) -> str:
        return gettext("Low below %(low)s, high from %(high)s") % {
            "low": self.low_below,
            "high": self.high_from,
        }

    def clean(self) -> None:
        if None not in (self.low_below, self.high_from) and self.low_below > self.high_from:
            raise ValidationError({"low_below": _("The limit for low cannot be above the limit for high.")})

    def level(self, attempts: int, p_know: float) -> Level:
        if attempts < self.min_attempts:
            return Level.UNKNOWN
        if p_know < self.low_below:
            return Level.LOW
        return Level.HIGH if p_know >= self.high_from else Level.MID


class Inference(models.Model):
    """A history on its way to the tracing worker and back. It names no learner, and lasts minutes."""

    user = models.ForeignKey(User, models.CASCADE, "+")
    version = models.ForeignKey(ModelVersion, models.CASCADE, "+")
    history = models.JSONField(null=True)  # Cleared when the result is stored.
    result = models.JSONField(null=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"#{self.pk}"

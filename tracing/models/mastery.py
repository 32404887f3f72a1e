from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from classroom.models import Classroom, Learner
from knowledge.models import Concept, Curriculum

PROBABILITY = [MinValueValidator(0), MaxValueValidator(1)]


class ModelVersion(models.Model):
    """One fit to a curriculum's answers. Its skill list is its `parameters`."""

    class Kind(models.TextChoices):
        CLASSIC = "classic", _("Classic BKT")

    curriculum = models.ForeignKey(Curriculum, models.CASCADE, "model_versions", verbose_name=_("curriculum"))
    kind = models.CharField(_("kind"), max_length=20, choices=Kind, default=Kind.CLASSIC)
    attempts = models.PositiveIntegerField(_("attempts"), default=0)
    fingerprint = models.CharField(_("data fingerprint"), max_length=64, blank=True)
    seed = models.PositiveIntegerField(_("seed"), default=0)
    is_active = models.BooleanField(_("in use"), default=False)
    is_pinned = models.BooleanField(
        _("chosen by hand"),
        default=False,
        help_text=_("A version chosen by hand is not replaced by newer fits."),
    )
    # When its answers were read, so that of two racing fits the one that saw more wins.
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("model version")
        verbose_name_plural = _("model versions")
        constraints = [
            models.UniqueConstraint(
                fields=["curriculum"], condition=Q(is_active=True), name="one_active_version"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} #{self.pk}"


class ConceptParameters(models.Model):
    """A concept without this row runs on the default parameters."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, "parameters", db_index=False)
    concept = models.ForeignKey(Concept, models.CASCADE, "parameters", verbose_name=_("concept"))
    attempts = models.PositiveIntegerField(_("attempts"))
    prior = models.FloatField(_("P(prior)"))
    learn = models.FloatField(_("P(learn)"))
    forget = models.FloatField(_("P(forget)"))
    guess = models.FloatField(_("P(guess)"))
    slip = models.FloatField(_("P(slip)"))

    class Meta:
        verbose_name = _("concept parameters")
        verbose_name_plural = _("concept parameters")
        constraints = [
            models.UniqueConstraint(fields=["version", "concept"], name="parameters_once_per_concept"),
            models.CheckConstraint(
                condition=Q(guess__lt=0.5, slip__lt=0.5), name="guess_and_slip_below_half"
            ),
        ]

    def __str__(self) -> str:
        return str(self.concept)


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

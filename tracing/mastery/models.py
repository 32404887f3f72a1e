from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from classroom.models import Classroom, Learner, User
from knowledge.models import Concept
from tracing.bkt.levels import DEFAULT_MARKS, RUN, Marks, Track
from tracing.versions.models import ModelVersion

PROBABILITY = [MinValueValidator(0), MaxValueValidator(1)]
# In place of `Mastery.recent`, it says that the row must be worked out again from the answers.
STALE = ""


class Mastery(models.Model):
    """Where a learner stands on a concept after her newest answer: a stored `tracing.bkt.levels.Track`.

    Derived from attempts and replaced freely: copy what you need from a row rather than pointing at it.
    """

    version = models.ForeignKey(
        ModelVersion, models.CASCADE, "masteries", verbose_name=_("model version"), db_index=False
    )
    learner = models.ForeignKey(Learner, models.CASCADE, "masteries", verbose_name=_("learner"))
    concept = models.ForeignKey(Concept, models.CASCADE, "masteries", verbose_name=_("concept"))
    attempts = models.PositiveIntegerField(_("attempts"))
    p_know = models.FloatField(_("P(know)"))
    p_model = models.FloatField(_("the model's own P(know)"), db_default=0)
    is_proven = models.BooleanField(_("enough right answers for high"), db_default=False)
    recent = models.CharField(max_length=RUN, db_default=STALE, editable=False)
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

    @property
    def track(self) -> Track:
        return Track(*(getattr(self, name) for name in Track._fields))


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
        _("attempts needed for a level"),
        default=DEFAULT_MARKS.min_attempts,
        validators=[MinValueValidator(1)],
    )
    low_below = models.FloatField(
        _("low when P(know) is below"), default=DEFAULT_MARKS.low_below, validators=PROBABILITY
    )
    high_from = models.FloatField(
        _("high when P(know) is at least"), default=DEFAULT_MARKS.high_from, validators=PROBABILITY
    )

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

    def level(self, attempts: int, p_know: float, is_proven: bool) -> Level:
        marks = Marks(self.min_attempts, self.low_below, self.high_from)
        return Level(marks.level(attempts, p_know, is_proven))

    def awaits_proof(self, attempts: int, p_know: float, is_proven: bool) -> bool:
        """Whether only the want of right answers keeps the level from being high."""
        return not is_proven and self.level(attempts, p_know, True) == Level.HIGH


class Inference(models.Model):
    """A history that an earlier release handed to its worker. Nothing writes these any more."""

    user = models.ForeignKey(User, models.CASCADE, "+")
    version = models.ForeignKey(ModelVersion, models.CASCADE, "+")
    history = models.JSONField(null=True)  # Cleared when the result is stored.
    result = models.JSONField(null=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"#{self.pk}"

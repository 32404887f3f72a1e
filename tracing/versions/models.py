from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from classroom.models import Classroom
from knowledge.models import Concept, Curriculum


class ModelVersion(models.Model):
    """One fit to a curriculum's answers, or one release's pretrained weights. It never changes once ready.

    Its skill list is its `parameters`.
    """

    class Kind(models.TextChoices):
        CLASSIC = "classic", _("Classic BKT")
        TRANSFORMER = "transformer", _("BKTransformer")
        PRETRAINED = "pretrained", _("Pretrained BKTransformer")

    TRAINED_KINDS = [Kind.CLASSIC, Kind.TRANSFORMER]

    class Preset(models.TextChoices):
        SMALL = "small", _("Small, for a laptop")
        LARGE = "large", _("Large: 3 layers, 256 wide")

    class Status(models.TextChoices):
        TRAINING = "training", pgettext_lazy("model version", "Training")
        READY = "ready", pgettext_lazy("model version", "Ready")
        FAILED = "failed", pgettext_lazy("model version", "Failed")

    curriculum = models.ForeignKey(Curriculum, models.CASCADE, "model_versions", verbose_name=_("curriculum"))
    kind = models.CharField(_("kind"), max_length=20, choices=Kind, default=Kind.CLASSIC)
    preset = models.CharField(_("size"), max_length=10, choices=Preset, blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.READY)
    progress = models.FloatField(_("progress"), default=0)
    problem = models.TextField(_("problem"), blank=True)
    is_default = models.BooleanField(
        _("automatic"), default=False, help_text=_("The newest classic fit, made after an import.")
    )
    attempts = models.PositiveIntegerField(_("attempts"), default=0)
    fingerprint = models.CharField(_("data fingerprint"), max_length=64, blank=True)
    seed = models.PositiveIntegerField(_("seed"), default=0)
    parameter_count = models.PositiveIntegerField(_("numbers learnt"), default=0)
    held_out_auc = models.FloatField(_("held-out AUC"), null=True, blank=True)
    held_out_rmse = models.FloatField(_("held-out RMSE"), null=True, blank=True)
    # Curves, and other versions' scores on the same answers: see `tracing.versions.evaluation.Report`.
    report = models.JSONField(default=dict, blank=True)
    # When its answers were read, so that of two racing fits the one that saw more wins.
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("model version")
        verbose_name_plural = _("model versions")
        constraints = [
            models.UniqueConstraint(
                fields=["curriculum"], condition=Q(is_default=True), name="one_default_version"
            ),
            models.UniqueConstraint(
                fields=["curriculum"], condition=Q(status="training"), name="one_training_at_a_time"
            ),
            models.UniqueConstraint(
                fields=["curriculum", "fingerprint"], condition=Q(kind="pretrained"), name="same_weights_once"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} #{self.pk}"


class StoredModel(models.Model):
    """The version as fitted without the held-out learners, in a format that holds no code.

    A transformer runs on this. Classic BKT, which fits in a moment, is fitted again to everyone.
    """

    version = models.OneToOneField(ModelVersion, models.CASCADE, primary_key=True, related_name="stored")
    data = models.BinaryField()

    def __str__(self) -> str:
        return str(self.version)


class ConceptParameters(models.Model):
    """A concept's static parameters. One without this row runs on the defaults."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, "parameters", db_index=False)
    concept = models.ForeignKey(Concept, models.CASCADE, "parameters", verbose_name=_("concept"))
    # What the stored model calls the concept: its id at the time, which a graph import may change.
    skill = models.TextField()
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


class ModelChoice(models.Model):
    """The version that a classroom uses, from its first answer on. Only its teacher replaces it."""

    classroom = models.OneToOneField(Classroom, models.CASCADE, related_name="model_choice")
    version = models.ForeignKey(ModelVersion, models.PROTECT, "choices")
    previous = models.ForeignKey(ModelVersion, models.SET_NULL, "+", null=True, blank=True)
    # A version that predicts better, and how many levels it would have changed when they were last counted.
    offered = models.ForeignKey(ModelVersion, models.SET_NULL, "+", null=True, blank=True)
    levels_raised = models.PositiveIntegerField(db_default=0)
    levels_lowered = models.PositiveIntegerField(db_default=0)
    counted_at = models.DateTimeField(null=True, blank=True)
    # The last that the teacher turned down or left. Neither it nor a refit that is no better is offered.
    declined = models.ForeignKey(ModelVersion, models.SET_NULL, "+", null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.classroom}: {self.version}"

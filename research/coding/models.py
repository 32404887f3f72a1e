"""No table here holds a pupil's words: an item points at them, so redaction leaves nothing behind."""

import secrets

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classroom.models import PromptVersion, Review, Study, User
from research.outcomes.models import TestAnswer


class TextKind(models.TextChoices):
    PROMPT = "prompt", _("Teams' prompts")
    REASON = "reason", _("Teachers' reasons")
    TEST_WRITE = "test_write", _("Test answers: a prompt")
    TEST_CRITIQUE = "test_critique", _("Test answers: what a prompt lacks")


class Codebook(models.Model):
    """One version. Once a sample uses it, an edit makes the next version instead."""

    study = models.ForeignKey(Study, models.PROTECT, "codebooks", verbose_name=_("study"))
    version = models.PositiveSmallIntegerField()
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="codebook_version_in_study")]

    def __str__(self) -> str:
        return gettext("Codebook, version %(version)d") % {"version": self.version}

    @property
    def is_used(self) -> bool:
        return self.samples.exists()


class Dimension(models.Model):
    """One question that coders answer about one kind of text."""

    class Scale(models.TextChoices):
        NOMINAL = "nominal", _("Nominal: no order")
        ORDINAL = "ordinal", _("Ordinal: lowest first")

    codebook = models.ForeignKey(Codebook, models.CASCADE, "dimensions")
    text_kind = models.CharField(max_length=20, choices=TextKind)
    # Stays the same from version to version, and names the variable in exports.
    key = models.SlugField(max_length=30, db_index=False)
    name = models.CharField(_("name"), max_length=100)
    definition = models.TextField()
    scale = models.CharField(max_length=10, choices=Scale)
    # Each has a `label`, a `definition` and an `example`. A rating's value is a position here, from 0.
    categories = models.JSONField()
    # The category that means what the classifier calls narrative.
    narrative_value = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["codebook", "text_kind", "key"], name="dimension_key_in_codebook")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_ordinal(self) -> bool:
        return self.scale == self.Scale.ORDINAL


class Sample(models.Model):
    """Texts of one kind, drawn from a seed. Closing it fixes the ratings and begins adjudication."""

    codebook = models.ForeignKey(Codebook, models.PROTECT, "samples")
    text_kind = models.CharField(max_length=20, choices=TextKind)
    seed = models.PositiveIntegerField(_("seed"))
    # How many texts could have been drawn, and a SHA-256 of their ids.
    population = models.PositiveIntegerField()
    population_digest = models.CharField(max_length=64)
    first_coder = models.ForeignKey(User, models.PROTECT, "+")
    second_coder = models.ForeignKey(User, models.PROTECT, "+")
    drawn_by = models.ForeignKey(User, models.PROTECT, "+")
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(condition=~Q(first_coder=F("second_coder")), name="two_different_coders")
        ]

    def __str__(self) -> str:
        return f"{self.get_text_kind_display()} #{self.pk}"

    @property
    def dimensions(self) -> list[Dimension]:
        return list(self.codebook.dimensions.filter(text_kind=self.text_kind))


class SampleItem(models.Model):
    class Part(models.TextChoices):
        RANDOM = "random", _("Random part")
        PRIORITISED = "prioritised", _("Prioritised part")

    sample = models.ForeignKey(Sample, models.PROTECT, "items")
    prompt = models.ForeignKey(PromptVersion, models.PROTECT, "sample_items", null=True, blank=True)
    review = models.ForeignKey(Review, models.PROTECT, "sample_items", null=True, blank=True)
    test_answer = models.ForeignKey(TestAnswer, models.PROTECT, "sample_items", null=True, blank=True)
    part = models.CharField(max_length=12, choices=Part)
    # The classifier's narrative score when the sample was drawn.
    score = models.FloatField()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(prompt__isnull=False, review=None, test_answer=None)
                | Q(prompt=None, review__isnull=False, test_answer=None)
                | Q(prompt=None, review=None, test_answer__isnull=False),
                name="item_has_one_source",
            )
        ]

    def __str__(self) -> str:
        return str(self.source)

    @property
    def source(self) -> PromptVersion | Review | TestAnswer:
        source = self.prompt or self.review or self.test_answer
        assert source is not None
        return source

    @property
    def is_classed_narrative(self) -> bool:
        return self.score > 0.5


def new_token() -> str:
    return secrets.token_hex(12)


class CodingTask(models.Model):
    """One item before one coder. Its random token is both its address and its place in her queue."""

    class Role(models.TextChoices):
        FIRST = "first", _("First coder")
        SECOND = "second", _("Second coder")
        ADJUDICATOR = "adjudicator", _("Adjudicator")

    item = models.ForeignKey(SampleItem, models.PROTECT, "tasks")
    coder = models.ForeignKey(User, models.PROTECT, "coding_tasks")
    role = models.CharField(max_length=12, choices=Role)
    token = models.CharField(max_length=24, default=new_token, unique=True)
    rated_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "role"], name="one_task_per_role")]

    def __str__(self) -> str:
        return self.token


class Rating(models.Model):
    """An adjudicator's ratings are rows of their own, so the two coders' always remain."""

    task = models.ForeignKey(CodingTask, models.PROTECT, "ratings")
    dimension = models.ForeignKey(Dimension, models.PROTECT, "ratings")
    value = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "dimension"], name="one_rating_per_dimension")]

    def __str__(self) -> str:
        return f"{self.dimension}: {self.value}"

from django.db import models
from django.utils.translation import gettext_lazy as _

from knowledge.library.models import Library
from knowledge.library.savings.topics import CHOICES, Topic

MAX_RATE = 100


class Paper(models.Model):
    """Whether a document is savings terms. Every document that has been read has one."""

    document = models.OneToOneField(
        "library.Document", models.CASCADE, primary_key=True, related_name="paper", verbose_name=_("document")
    )
    is_savings = models.BooleanField(_("savings terms"), default=False)
    # Then reading the document again leaves `is_savings` alone.
    is_teachers_ruling = models.BooleanField(default=False, editable=False)
    reader_version = models.PositiveSmallIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = _("savings facts")
        verbose_name_plural = _("savings facts")

    def __str__(self) -> str:
        return self.document.name

    @property
    def library(self) -> Library:
        return self.document.library


class Origin(models.TextChoices):
    READ = "read", _("Read from the document")
    CORRECTED = "corrected", _("Corrected by the teacher")
    ADDED = "added", _("Added by the teacher")
    # The row stays, so that reading the document again does not bring the fact back.
    REMOVED = "removed", _("Removed by the teacher")


class Fact(models.Model):
    paper = models.ForeignKey(Paper, models.CASCADE, "facts")
    topic = models.CharField(max_length=12, choices=Topic)
    # Words, from which ages, months and limits are read whoever wrote them; or one of the topic's choices.
    text = models.TextField(blank=True)
    # Percent a year.
    rate = models.DecimalField(max_digits=6, decimal_places=3, null=True, blank=True)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.READ)
    # A digest of the fact as first extracted, so that a later extraction can match it after an edit.
    reading = models.CharField(max_length=64, blank=True)
    position = models.PositiveIntegerField(default=0)
    page = models.PositiveIntegerField(null=True, blank=True)
    heading = models.CharField(max_length=300, blank=True)
    paragraph = models.PositiveIntegerField(null=True, blank=True)
    quote = models.TextField(blank=True)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["paper", "reading"], condition=~models.Q(reading=""), name="fact_read_once"
            ),
            models.CheckConstraint(
                condition=~models.Q(origin="read") | ~models.Q(quote=""), name="fact_read_has_a_quote"
            ),
            models.CheckConstraint(
                condition=models.Q(rate=None) | models.Q(rate__range=(0, MAX_RATE)), name="fact_rate_in_range"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_topic_display()}: {self.words}"

    @property
    def words(self) -> str:
        return str(CHOICES[self.topic](self.text).label) if self.topic in CHOICES else self.text

    @property
    def percent(self) -> str:
        return "" if self.rate is None else f"{self.rate.normalize():f}%"

    @property
    def is_teachers(self) -> bool:
        return self.origin != Origin.READ

from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from classroom.models import Classroom, Learner, User
from classroom.people.name_columns import ROLL_WARNING
from knowledge.models import Concept

MAX_ITEM_LENGTH = 500
FEWEST_CHOICES, MAX_CHOICES = 2, 1000


class ImportBatch(models.Model):
    """One file of answers. It is written in many transactions, and its attempts count only once complete."""

    class Status(models.TextChoices):
        QUEUED = "queued", pgettext_lazy("import", "Waiting")
        WRITING = "writing", pgettext_lazy("import", "Importing")
        COMPLETE = "complete", pgettext_lazy("import", "Complete")
        FAILED = "failed", pgettext_lazy("import", "Failed")
        UNDONE = "undone", pgettext_lazy("import", "Undone")

    classroom = models.ForeignKey(Classroom, models.PROTECT, "import_batches", verbose_name=_("classroom"))
    file_name = models.CharField(_("file"), max_length=255, blank=True)
    created_by = models.ForeignKey(User, models.PROTECT, verbose_name=_("uploaded by"), null=True, blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.QUEUED)
    imported = models.PositiveIntegerField(_("imported"), default=0)
    duplicates = models.PositiveIntegerField(_("duplicates"), default=0)
    skipped = models.PositiveIntegerField(_("skipped"), default=0)
    problems = models.JSONField(_("problems"), default=list, blank=True)
    has_roll_numbers = models.BooleanField(default=False, editable=False)
    # An upload's rows, until its job has run. The file itself may hold names, so it is never kept.
    queued_rows = models.BinaryField(null=True)
    # The end of the sequence numbers set aside for this batch. A writer that finds another value
    # here has been replaced, and stops.
    last_sequence = models.PositiveBigIntegerField(default=0, editable=False)
    # Earlier imports that this one builds on, and that cannot be undone before it.
    continues = models.ManyToManyField("self", "continued_by", symmetrical=False, editable=False)
    # Ids, not a relation: a merge would repoint a relation, and undo might delete the learner who was kept.
    added_learners = models.JSONField(default=list, editable=False)
    # A file of marks changes a paper test's grid, which owns the attempts.
    paper_test = models.ForeignKey("tracing.Quiz", models.PROTECT, "imports", null=True, editable=False)
    grid_changes = models.JSONField(default=dict, editable=False)  # See `paper_files.GridChanges`.
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    touched_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("answer import")
        verbose_name_plural = _("answer imports")

    def __str__(self) -> str:
        return f"{self.file_name} #{self.pk}"

    def summary(self) -> str:
        return gettext(
            "Answers imported: %(imported)d. Duplicates: %(duplicates)d. Rows with no skill: %(skipped)d."
        ) % {"imported": self.imported, "duplicates": self.duplicates, "skipped": self.skipped}

    def warnings(self) -> list[str]:
        return [str(ROLL_WARNING)] if self.has_roll_numbers else []


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def counted(self) -> Self:
        # Filtering on complete batches instead makes SQLite fetch attempts by batch and then sort them all.
        unfinished = ImportBatch.objects.exclude(status=ImportBatch.Status.COMPLETE)
        return self.exclude(batch__in=unfinished)

    def as_histories(self) -> Self:
        """Learner by learner, oldest first."""
        return self.order_by("learner_id", "answered_at", "sequence")


class Attempt(models.Model):
    """One answer. Read them through `counted()`, which leaves out those of unfinished or undone imports."""

    classroom = models.ForeignKey(
        Classroom, models.PROTECT, "attempts", verbose_name=_("classroom"), db_index=False
    )
    sequence = models.PositiveBigIntegerField(_("sequence number"))
    learner = models.ForeignKey(
        Learner, models.PROTECT, "attempts", verbose_name=_("learner"), db_index=False
    )
    concept = models.ForeignKey(Concept, models.PROTECT, "attempts", verbose_name=_("concept"))
    item_label = models.CharField(_("item"), max_length=MAX_ITEM_LENGTH, blank=True)
    correct = models.BooleanField(_("correct"))
    # How many the learner had to pick from. Null if there were none, or if that is not known.
    choices = models.PositiveSmallIntegerField(_("number of choices"), null=True, blank=True)
    # An answer that came without a time takes its place in the history at the moment of its import.
    answered_at = models.DateTimeField(_("time"))
    has_time = models.BooleanField(_("time is known"), default=True)
    batch = models.ForeignKey(
        ImportBatch, models.PROTECT, "attempts", verbose_name=_("answer import"), null=True, blank=True
    )

    objects = AttemptQuerySet.as_manager()

    class Meta:
        verbose_name = _("attempt")
        verbose_name_plural = _("attempts")
        constraints = [
            models.UniqueConstraint(fields=["classroom", "sequence"], name="attempt_sequence_in_classroom")
        ]
        indexes = [models.Index(fields=["learner", "answered_at", "sequence"], name="attempt_history")]

    def __str__(self) -> str:
        return f"{self.learner} · {self.concept}"
